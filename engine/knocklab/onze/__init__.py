"""The Dix bot contest, in the protocol of its referee Onze (github.com/matteodelabre/onze)."""

COMPILE_SECONDS = 600
START_SECONDS = 10
MOVE_MILLISECONDS = 100
GAMES = 20  # ten, and the same ten with the seats swapped


def flipped(card: str) -> str:
    """To the wire and back: Onze writes the suit first."""
    return card[::-1]
