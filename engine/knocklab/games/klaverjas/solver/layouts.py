"""What the solver knows of a *layout*, the cards still held between tricks, without searching.

Values are *margins*: what the makers still take, less what the defenders still take.
"""

import numpy as np

from knocklab.games.klaverjas.deck import (
    FOUR_IN_A_ROW,
    FOUR_OF_A_KIND,
    JACKS,
    KINGS,
    LAST_TRICK,
    PIT,
    QUEENS,
    STUK,
    THREE_IN_A_ROW,
    demoted,
    in_all_suits,
    in_sequence,
    runs_of_three,
    worth,
)
from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.klaverjas.rules import CARDS
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import ranks_of
from knocklab.games.tricks.turns import TURN
from knocklab.kernel.streams import fork
from knocklab.kit import Record, count, highest, inline, kernel, record
from knocklab.kit.cards import EVERY_SUIT

TABLE_BITS = 19
STAMPS = 1 << 20
OPEN = -(1 << 14)  # in place of a value: not settled yet
UNBOUNDED = 1 << 13
EXCUSED = 1 << 12  # the value of a line that keeps within the allowance
NO_ALLOWANCE = -10
UNLIMITED = 1 << 60  # as a budget

ENTRY = record(key=np.int64, low=np.int16, high=np.int16, lead=np.int16)
LAYOUT = record(
    present=np.int64,
    need=np.int64,  # the question: is the margin this much or more?
    allowance=np.int64,  # the answer is also yes if no more roem than this falls from here on
    pit=np.int64,  # what the makers add if they take all the rest
    melding=np.int64,  # the cards that may yet make roem, in sequence
    gain=np.int64,  # of the trick that is being searched
    key=np.int64,
    slot=np.int64,
    hint=np.int64,  # a lead that did well before
)
SEARCH = record(
    table=(ENTRY, 1 << TABLE_BITS),
    layouts=(LAYOUT, TRICKS + 1),
    turns=(TURN, CARDS + 1),
    # The deal. An entry of the table counts only under the stamp that it was stored with.
    stamp=np.int64,
    slots=np.int64,
    hands=(np.int64, SEATS),
    trump=np.int64,
    amsterdam=np.bool_,
    makers=np.int64,
    bare=np.bool_,  # card points alone: no roem, nat or pit
    # The roem that these hands can make: one trick takes one card from each.
    runs=np.int64,
    kinds=np.int64,
    stuk=np.int64,
    budget=np.int64,  # tricks left to search. Below 0 the search has given up
    halted=np.bool_,  # from another thread
)


@kernel
def lay_out(search: Record, state: Record, tricks: int, bare: bool) -> None:
    """Take up a deal, to solve positions that follow from this one with so many tricks left."""
    seen = state.seen
    search.stamp = search.stamp % (STAMPS - 1) + 1
    if search.stamp == STAMPS - 1:
        for slot in range(len(search.table)):
            search.table[slot].key = 0
    search.slots = 1 << min(3 * tricks, TABLE_BITS)  # no more than it needs stays in the cache
    search.trump, search.amsterdam = seen.trump, seen.amsterdam
    search.makers, search.bare = seen.maker & 1, bare
    for seat in range(SEATS):
        search.hands[seat] = state.hands[seat]
    for index in range(seen.played - seen.played % SEATS, seen.played):
        search.hands[seen.players[index]] |= 1 << int(seen.cards[index])
    search.runs = search.kinds = 0 if bare else -1
    search.stuk = 0 if bare else seen.trump & (KINGS | QUEENS)
    for seat in range(SEATS):
        held = in_sequence(search.hands[seat])
        search.runs &= ~(held & held >> 1 | held & held >> 2 | held >> 1 & held >> 2)
        search.kinds &= ranks_of(held)
        if search.hands[seat] & search.stuk == search.stuk:
            search.stuk = 0


@inline
def gave_up(search: Record) -> bool:
    return bool(search.budget < 0 or search.halted)


@inline
def survey_roem(search: Record, layout: Record) -> int:
    """Set `melding`, and return the most roem that can still fall."""
    sequence = in_sequence(layout.present)
    runs, kinds = runs_of_three(sequence) & search.runs, in_all_suits(sequence) & search.kinds
    stuk = search.stuk * (layout.present & search.stuk == search.stuk)
    layout.melding = runs | runs << 1 | runs << 2 | kinds * EVERY_SUIT | in_sequence(stuk)
    most = THREE_IN_A_ROW * count(runs) + STUK * (stuk != 0)
    most += (FOUR_IN_A_ROW - 2 * THREE_IN_A_ROW) * count(runs & runs >> 1)
    return int(most + FOUR_OF_A_KIND * (count(kinds) + count(kinds & in_sequence(JACKS))))


@inline
def settled(search: Record, layout: Record) -> int:
    """A bound that answers the layout's question, or OPEN."""
    present, roem = layout.present, survey_roem(search, layout)
    if roem <= layout.allowance:
        return EXCUSED
    if not present:
        return int(layout.pit)
    trumps = present & search.trump
    ours = (search.hands[search.makers] | search.hands[search.makers + 2]) & trumps
    theirs = trumps ^ ours
    left = worth(present) + LAST_TRICK + roem
    # A trump that the other team cannot beat is sure to come home.
    least = 2 * worth(ours & -(1 << highest(theirs | 1))) - left
    if least >= layout.need:
        return int(least)
    lost = theirs & -(1 << highest(ours | 1))
    if lost:
        layout.pit = 0
    most = left - 2 * worth(lost) + layout.pit
    return int(most) if most < layout.need and layout.allowance < 0 else OPEN


@inline
def look_up(search: Record, layout: Record, leader: int) -> int:
    cards = demoted(layout.present)
    key = (cards | cards >> 24) & 0xFFFF_FFFF | leader << 32 | (layout.pit == PIT) << 34
    key |= (layout.allowance - NO_ALLOWANCE) >> 3 << 35
    layout.key, layout.slot = key | search.stamp << 43, fork(key, 0) & search.slots - 1
    layout.hint = OPEN
    entry = search.table[layout.slot]
    if entry.key != layout.key:
        return OPEN
    layout.hint = entry.lead
    if entry.low >= layout.need:
        return int(entry.low)
    return int(entry.high) if entry.high < layout.need else OPEN


@inline
def store(search: Record, layout: Record, value: int, lead: int) -> None:
    entry = search.table[layout.slot]
    if entry.key != layout.key:
        entry.key, entry.low, entry.high = layout.key, -UNBOUNDED, UNBOUNDED
    if value >= layout.need:
        entry.low = value
    else:
        entry.high = value
    entry.lead = lead
