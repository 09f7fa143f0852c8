"""Relative ranks: as cards leave, the lower ones of their suit move up to close the gap.

Endings that differ only in which cards have gone then look alike, and neighbours are adjacent bits.
"""

from knocklab.games.tricks.trick import from_up, suit_of
from knocklab.kit import SUIT_BITS, count, highest, inline, kernel, lowest


@inline
def relative(card: int, present: int) -> int:
    """Where the card lies once the present cards have closed up to the top of their suit."""
    return (card | SUIT_BITS - 1) - count(present & from_up(card))


@kernel
def closed_up(cards: int, present: int) -> int:
    moved = 0
    while cards:
        moved |= 1 << relative(lowest(cards), present)
        cards &= cards - 1
    return moved


@inline
def without(cards: int, gone: int) -> int:
    """The set after one card has left the deck. Take several out from the lowest up."""
    return (
        cards & ~(suit_of(gone) & (2 << gone) - 1) | (cards & suit_of(gone) & ~from_up(gone)) << 1
    )


@inline
def reopened(tops: int, trick: int) -> int:
    """A run from the top of each suit, as it lay before the trick's cards left."""
    while trick:
        card = highest(trick)
        trick ^= 1 << card
        tops |= (tops & suit_of(card)) >> (tops >> card & 1)
    return tops
