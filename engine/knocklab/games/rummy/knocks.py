"""What the knock solver reads in a rummy's view."""

from knocklab.games.rummy.melds import loose_cards
from knocklab.kit import Record, count, inline
from knocklab.solver.strategy import GROUPS, Cell, place_of


@inline
def cell(view: Record) -> Cell:
    held = 0
    for seat in range(view.players):
        held |= view.taken[seat]
    group = min(count(held & ~view.taken[view.seat]), GROUPS - 1)
    return group, int(view.table_turn), int(view.deadwood)


@inline
def cell_by_hand(view: Record) -> Cell:
    group, turn, deadwood = cell(view)
    loose = count(loose_cards(view.hand ^ view.knock_discard))
    return group + GROUPS * (1 if loose == 2 else 2 if loose == 1 else 0), turn, deadwood


@inline
def situation(view: Record) -> int:
    return place_of(cell(view))


@inline
def situation_by_hand(view: Record) -> int:
    return place_of(cell_by_hand(view))
