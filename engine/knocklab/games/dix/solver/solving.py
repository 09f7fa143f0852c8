"""Exact values with all four hands open: the points that seats 0 and 2 still take."""

import numpy as np

from knocklab.games.dix.rules import FIVES, TEN_POINTERS, worth
from knocklab.games.dix.solver import layouts
from knocklab.games.dix.solver.layouts import COUNTERS, FAR_SEATS, LENGTHS, ODD_SEATS, SEARCH, TENS
from knocklab.games.dix.solver.ranks import closed_up, relative
from knocklab.games.dix.solver.search import bound, gave_up
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import seat_after
from knocklab.kit import NOBODY, SUIT_BITS, Array, Record, inline, kernel, lowest

TEAM_0 = 0b0101
STEP = 5  # every value is a multiple of this


def new_searches() -> Array:
    """One search, in an array: Numba copies a bare record at each call from Python."""
    return np.zeros(1, SEARCH)


@kernel
def lay_out(search: Record, hands: Array, leader: int, trump: int, soloist: int) -> None:
    """Start from these hands, between tricks. A soloist's points count in place of team 0's."""
    present = hands[0] | hands[1] | hands[2] | hands[3]
    search.present, search.trump, search.soloist, search.forced = present, trump, soloist, 0
    search.allies = TEAM_0 if soloist == NOBODY else 1 << soloist
    search.terms = SEATS * (search.allies + 16 * (lowest(trump) // SUIT_BITS + 1 if trump else 0))
    layout = search.layouts[0]
    layout.leader, layout.terms = leader, search.terms + leader
    for seat in range(SEATS):
        layout.hands[seat] = closed_up(hands[seat], present)
    layout.planes[ODD_SEATS] = layout.hands[1] | layout.hands[3]
    layout.planes[FAR_SEATS] = layout.hands[2] | layout.hands[3]
    layout.planes[TENS] = closed_up(present & TEN_POINTERS, present)
    layout.fives = closed_up(present & FIVES, present)
    layout.key[LENGTHS] = layout.key[COUNTERS] = 0
    cards = closed_up(present, present)
    while cards:
        layouts.recount(layout, lowest(cards), 1)
        cards &= cards - 1


@inline
def force(search: Record, card: int) -> None:
    """Fix the next card of the first trick."""
    search.opening[search.forced] = relative(card, search.present)
    search.forced += 1


@kernel
def lay_out_state(search: Record, state: Record) -> None:
    """Start from a deal in play, with the cards of an unfinished trick back in their hands."""
    seen = state.seen
    first = seen.played - seen.played % SEATS
    hands = search.layouts[1].hands  # scratch until the search starts
    for seat in range(SEATS):
        hands[seat] = state.hands[seat]
    for place in range(first, seen.played):
        hands[seen.players[place]] |= 1 << int(seen.cards[place])
    lay_out(search, hands, seat_after(state.seat, first - seen.played), seen.trump, NOBODY)
    for place in range(first, seen.played):
        force(search, int(np.int64(seen.cards[place])))


@kernel
def solve(search: Record, guess: int) -> int:
    """The exact value, by null-window searches that close in from a guess (Plaat's MTD(f))."""
    low, high = 0, worth(search.present)
    while low < high and not gave_up(search):
        need = min(max(guess, low + STEP), high)
        guess = bound(search, need)
        if guess >= need:
            low = guess
        else:
            high = guess
    return low


@kernel
def value_after(
    searches: Array, hands: Array, leader: int, trump: int, soloist: int, cards: Array, guess: int
) -> int:
    """The exact value if the first trick opens with these cards, which are still in the hands."""
    search = searches[0]
    lay_out(search, hands, leader, trump, soloist)
    for card in cards:
        force(search, card)
    return solve(search, guess)


def halt(tables: Array) -> None:
    """For a strategy whose tables hold a `search`."""
    tables["search"]["trick_limit"] = 1
