"""Dealing four hands, and small questions about one."""

from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import SUITS
from knocklab.kit import Array, Record, below, highest, inline, lowest


@inline
def deal_out(hands: Array, cards: int, size: int, chance: Record) -> None:
    """Into hands that are empty."""
    # Each card takes one of the free places, which lie in a row. Seat 0's end at `first`.
    first, second, third = size, 2 * size, 3 * size
    for free in range(SEATS * size, 0, -1):
        place = below(chance, free)
        hands[(place >= first) + (place >= second) + (place >= third)] |= cards & -cards
        cards &= cards - 1
        first -= place < first
        second -= place < second
        third -= place < third


@inline
def list_cards(cards: int, actions: Array) -> int:
    found = 0
    while cards:
        actions[found] = lowest(cards)
        found += 1
        cards &= cards - 1
    return found


@inline
def masters_of(hand: int, others: int) -> int:
    """The cards that none of the others tops in its suit."""
    masters = 0
    for suit in SUITS:
        masters |= hand & suit & -(1 << highest(others & suit | 1))
    return masters


@inline
def ruffed_by(cards: int, trump: int) -> int:
    """The plain suits in which a player who can hold only these cards may trump."""
    ruffed = 0
    for suit in SUITS:
        if cards & trump and not cards & suit:
            ruffed |= suit
    return ruffed
