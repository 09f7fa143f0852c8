"""With this, Knocklab solves when to knock and prints a card for the table."""

from knocklab.kit import Knock

from .rules import BEST

KNOCK = Knock(
    number="hand_value",
    best=BEST,
    worst=2,
    turn="turn",
    taken="opponent_takes",
    meaning="A hand is worth its highest total in one suit: an ace counts 11, a court card 10. "
    "Where three of a kind counts, it is worth 30½. A limit of 31 means that you never knock.",
)
