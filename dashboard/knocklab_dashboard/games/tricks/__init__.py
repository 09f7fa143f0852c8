"""What the tables of the trick games share."""
