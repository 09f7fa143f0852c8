"""`knocklab check`: the contract that every game keeps, tried on a game of a user's."""
