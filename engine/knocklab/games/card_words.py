"""Cards as people read them. A card is its name, like `TH`."""

from knocklab.games.cards import SUIT_NAMES, SUITS

SUIT_NAME = dict(zip(SUITS, SUIT_NAMES, strict=True))
SUIT_SIGN = {"C": "♣\ufe0e", "D": "♦\ufe0e", "H": "♥\ufe0e", "S": "♠\ufe0e"}  # as text, not emoji
_RANK_NAME = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}


def rank_sign(card: str) -> str:
    return card[0].replace("T", "10")


def spoken(card: str) -> str:
    """`TH` as 10♥."""
    return rank_sign(card) + SUIT_SIGN[card[1]]


def in_words(card: str) -> str:
    return f"{_RANK_NAME.get(card[0], card[0])} of {SUIT_NAME[card[1]]}"
