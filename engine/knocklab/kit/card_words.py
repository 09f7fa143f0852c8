"""Cards as people read them. A card is its name, like `TH`."""

import re

from knocklab.kit.cards import SUIT_NAMES, SUITS, plainly

SUIT_NAME = dict(zip(SUITS, SUIT_NAMES, strict=True))
SUIT_SIGN = {"C": "♣\ufe0e", "D": "♦\ufe0e", "H": "♥\ufe0e", "S": "♠\ufe0e"}  # as text, not emoji
_RANK_NAME = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}


def rank_sign(card: str) -> str:
    return card[0].replace("T", "10")


def spoken(card: str) -> str:
    """`TH` as 10♥."""
    return rank_sign(card) + SUIT_SIGN[card[1]]


def with_suits(text: str) -> str:
    """With every card that it names as people read it."""
    return re.sub(rf"\b[2-9TJQKA][{SUITS}]\b", lambda card: spoken(card[0]), text)


def without_suits(text: str) -> str:
    """The reverse, for a link."""
    card = rf"(10|[2-9JQKA])[{''.join(sign[0] for sign in SUIT_SIGN.values())}]\ufe0e?"
    return re.sub(card, lambda found: plainly(found[0]).replace("10", "T"), text)


def in_words(card: str) -> str:
    return f"{_RANK_NAME.get(card[0], card[0])} of {SUIT_NAME[card[1]]}"
