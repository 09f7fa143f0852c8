"""The 32 cards, their points, and roem.

Ranks lie in the order in which they win tricks. Once trump is known its nine (the *nel*) and its
jack (the *jas*) are *promoted* to the two places above the ace. An action is never promoted.
"""

import numpy as np

from knocklab.games.tricks.trick import ONE_SUIT
from knocklab.kit import SUIT_BITS, Deck, Record, inline, lowest
from knocklab.kit.cards import EVERY_SUIT

DECK = Deck("789JQKTA")
RANKED = Deck(DECK.ranks + "9J")  # names promoted cards too
TRUMP_RANKS = "78QKTA9J"
ALL_CARDS = DECK.all
SEVENS, EIGHTS, NINES, JACKS, QUEENS, KINGS, TENS, ACES, NEL, JAS = (
    EVERY_SUIT << rank for rank in range(len(RANKED.ranks))
)
SMALL, COURTS = SEVENS | EIGHTS | NINES, JACKS | QUEENS | KINGS
PROMOTION = 6

POINTS = np.array([0, 0, 0, 2, 3, 4, 10, 11, 14, 20])
LAST_TRICK, ALL_POINTS, PIT = 10, 162, 100
THREE_IN_A_ROW, FOUR_IN_A_ROW, STUK, FOUR_OF_A_KIND = 20, 50, 20, 100

_HOLDINGS = 1 << len(POINTS)
_WORTH = ((np.arange(_HOLDINGS)[:, None] >> np.arange(len(POINTS)) & 1) @ POINTS).astype(np.int16)


@inline
def promoted(cards: int, trump: int) -> int:
    rising = cards & trump & (NINES | JACKS)
    return cards ^ rising | rising << PROMOTION


@inline
def demoted(cards: int) -> int:
    return cards & ALL_CARDS | (cards & (NEL | JAS)) >> PROMOTION


@inline
def action_of(card: int) -> int:
    return lowest(demoted(1 << card))


@inline
def points_of(card: int) -> int:
    return int(POINTS[card & SUIT_BITS - 1])


@inline
def worth(cards: int) -> int:
    points = 0
    for suit in range(4):
        points += _WORTH[cards >> SUIT_BITS * suit & _HOLDINGS - 1]
    return points


@inline
def in_sequence(cards: int) -> int:
    """The cards moved to the order of roem, 7 8 9 T J Q K A, in which a run is a shift."""
    cards = demoted(cards)
    return cards & (SMALL | ACES) | (cards & COURTS) << 1 | (cards & TENS) >> 3


@inline
def runs_of_three(sequence: int) -> int:
    """The lowest card of each."""
    return sequence & sequence >> 1 & sequence >> 2


@inline
def in_all_suits(sequence: int) -> int:
    """The ranks of which all four are there."""
    sequence &= sequence >> 2 * SUIT_BITS
    return sequence & sequence >> SUIT_BITS & ONE_SUIT


@inline
def roem_of(trick: int, trump: int) -> int:
    sequence, stuk = in_sequence(trick), trump & (KINGS | QUEENS)
    if in_all_suits(sequence):
        return FOUR_OF_A_KIND * (2 if trick & JACKS else 1)
    runs = runs_of_three(sequence)
    roem = FOUR_IN_A_ROW if runs & runs >> 1 else THREE_IN_A_ROW * (runs != 0)
    return roem + STUK * (trick & stuk == stuk)


@inline
def unseen(view: Record) -> int:
    return int(promoted(ALL_CARDS, view.trump) & ~view.gone & ~view.hand)
