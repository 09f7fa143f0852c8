"""Playing cards as bits: card = 16 * suit + rank, so that a run is a shift."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from knocklab.kernel.records import set_of
from knocklab.model.errors import InputError, quoted

SUITS = "CDHS"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
SUIT_BITS = 16
EVERY_SUIT = 0x0001_0001_0001_0001  # times a set of ranks: those ranks in all four suits
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f ")


def plainly(text: object) -> str:
    """In capitals, with letters for the signs of the suits."""
    return str(text).strip().upper().translate(_SYMBOLS)


@dataclass(frozen=True)
class Deck:
    ranks: str = "A23456789TJQK"  # low to high

    @property
    def all(self) -> int:
        return ((1 << len(self.ranks)) - 1) * EVERY_SUIT

    @property
    def actions(self) -> dict[int, str]:
        """The name of each card, by its number."""
        return {card: self.name(card) for card in members(self.all)}

    @property
    def field(self) -> np.dtype[Any]:
        """For a record: a set of these cards."""
        return set_of(self.actions)

    def card(self, text: object) -> int:
        """From rank then suit, as people type it: `TH`, `10h` or `T♥`."""
        plain = plainly(text).replace("10", "T")
        if len(plain) != 2 or plain[0] not in self.ranks or plain[1] not in SUITS:
            raise InputError(
                f"{quoted(text)} is not a card. Write a rank ({self.ranks}) "
                f"and then a suit ({SUITS}), like TH."
            )
        return SUIT_BITS * SUITS.index(plain[1]) + self.ranks.index(plain[0])

    def cards(self, texts: Iterable[object] | str) -> int:
        """The set of a list of cards, or of one text with spaces or commas between them."""
        cards = 0
        is_text = isinstance(texts, str) or not isinstance(texts, Iterable)
        for text in str(texts).replace(",", " ").split() if is_text else texts:
            card = self.card(text)
            if cards >> card & 1:
                raise InputError(f"Duplicate card: {self.name(card)} appears twice.")
            cards |= 1 << card
        return cards

    def name(self, card: int) -> str:
        suit, rank = divmod(card, SUIT_BITS)
        return self.ranks[rank] + SUITS[suit]

    def names(self, cards: int) -> tuple[str, ...]:
        by_suit = self._suit_names
        return (
            by_suit(cards & 0xFFFF)
            + by_suit(cards & 0xFFFF << 16)
            + by_suit(cards & 0xFFFF << 32)
            + by_suit(cards & 0xFFFF << 48)
        )

    @cached_property
    def _suit_names(self) -> Callable[[int], tuple[str, ...]]:
        """Strategies in Python spend most of their time on names, so those are kept."""
        return cache(lambda cards: tuple(map(self.name, members(cards))))


def members(bits: int) -> list[int]:
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found
