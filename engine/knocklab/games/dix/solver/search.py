"""The open-hand solver's core: null-window alpha-beta over the Bellman recursion.

    value(layout) = the best, for the side to play, of: the allies' gain + value(next layout)

A *layout* is the four hands between tricks, in relative ranks, and a *turn* is one card of a
trick. Each bound comes with its *decisive* cards: a run from the top of each suit, below which
the proof never asked which card is the higher. `layouts.py` brings the game's part:

    settled(search, layout) -> value, decisive      a bound that needs no search, or OPEN
    offer(search, layout, turn)                     sets `untried`, a card for each real choice
    promise(search, layout, turn, card) -> int      the most promising card is tried first
    rule_out(layout, turn, decisive) -> decisive    `turn.card` failed: drop those that must too
    close_trick(search, layout, winner, after)      sets `layout.gain`, and the layout after it

The stack is explicit because Numba cannot cache a recursive function.
"""

from knocklab.games.dix.solver import layouts
from knocklab.games.dix.solver.ranks import reopened
from knocklab.games.dix.solver.transpositions import (
    OPEN,
    UNBOUNDED,
    look_up,
    store,
)
from knocklab.games.tricks.trick import from_up, suit_of
from knocklab.games.tricks.turns import add_card, take_most_promising
from knocklab.kit import Record, inline, kernel, lowest


@inline
def gave_up(search: Record) -> bool:
    return bool(0 < search.trick_limit < search.tricks)


@kernel
def bound(search: Record, need: int) -> int:
    """At least `need`: the allies take that much or more. Below it: that much or less."""
    search.layouts[0].need = need
    ply = 0
    while True:
        layout, turn = search.layouts[ply >> 2], search.turns[ply]
        value, decisive = OPEN, 0
        if ply & 3 == 0:
            search.tricks += 1
            if gave_up(search):
                return 0
            turn.seat, layout.hint = layout.leader, OPEN
            turn.place = turn.trick = turn.led = 0
            value, decisive = layouts.settled(search, layout)
            if value == OPEN and ply >= search.forced:
                value, decisive = look_up(search.table, layout)

        if value == OPEN:
            layouts.offer(search, layout, turn)
            if ply < search.forced:
                turn.untried = 1 << search.opening[ply]
            rest = turn.untried if turn.untried & turn.untried - 1 else 0
            while rest:
                turn.promises[lowest(rest)] = layouts.promise(search, layout, turn, lowest(rest))
                rest &= rest - 1
            turn.value = 0 if search.allies >> turn.seat & 1 else UNBOUNDED
            turn.decisive = 0

        while value != OPEN:  # hand the bound up, until a turn has another card to try
            if ply == 0:
                return value
            ply -= 1
            layout, turn = search.layouts[ply >> 2], search.turns[ply]
            if ply & 3 == 3:
                value += layout.gain
                decisive = reopened(decisive, layout.trick) | layout.won_by_rank
            allied, lead = search.allies >> turn.seat & 1, turn.card
            if (value >= layout.need) != allied:
                turn.decisive |= layouts.rule_out(layout, turn, decisive)
                turn.value = max(turn.value, value) if allied else min(turn.value, value)
                if turn.untried:
                    break
                value, decisive, lead = turn.value, turn.decisive, OPEN
            if ply & 3 == 0 and ply >= search.forced:
                store(search.table, layout, value, decisive, lead)

        ply += 1
        after = search.turns[ply]
        add_card(turn, take_most_promising(turn), search.trump, after)
        if ply & 3 == 0:
            rivals = after.trick & suit_of(after.best) ^ 1 << after.best
            layout.trick, layout.won_by_rank = after.trick, from_up(after.best) if rivals else 0
            layouts.close_trick(search, layout, after.winner, search.layouts[ply >> 2])
            search.layouts[ply >> 2].need = layout.need - layout.gain
