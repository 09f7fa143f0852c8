"""What trick-taking games for two teams of two share. Legality and scoring stay with each game.

A card is 16 * suit + rank, with ranks in the order in which they win tricks. A suit, trump among
them, is the set of all its cards, and no trump is the empty set.
"""

SEATS = 4
SEAT_NAMES = ("South", "West", "North", "East")
MAX_HAND = 10
