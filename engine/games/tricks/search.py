"""The open-hand solver's core: null-window alpha-beta over the Bellman recursion.

    value(layout) = the best, for the side to play, of: the allies' gain + value(next layout)

A *layout* is the four hands between tricks, in relative ranks, and a *turn* is one card of a
trick. Each bound comes with its *decisive* cards: a run from the top of each suit, below which
the proof never asked which card is the higher. A game is a module with these names:

    settled(search, layout) -> value, decisive      a bound that needs no search, or OPEN
    offer(search, layout, turn)                     sets `untried`, a card for each real choice
    promise(search, layout, turn, card) -> int      the most promising card is tried first
    rule_out(layout, turn, decisive) -> decisive    `turn.card` failed: drop those that must too
    close_trick(search, layout, winner, after)      sets `layout.gain`, and the layout after it

The stack is explicit because Numba cannot cache a recursive function.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.games.tricks import MAX_HAND, SEATS
from engine.games.tricks.ranks import reopened
from engine.games.tricks.table import KEY_WORDS, OPEN, PLANES, TABLE, UNBOUNDED, look_up, store
from engine.games.tricks.trick import from_up, suit_of
from engine.games.tricks.turns import TURN, play, take_most_promising
from engine.kernel.bits import lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import Record, record


def search_record(own_layout: dict[str, Any], **own: Any) -> np.dtype[Any]:
    """All the memory of a solver, with the game's own fields."""
    layout = record(
        hands=(np.int64, SEATS),  # unchanged during the trick, in which each seat plays once
        leader=np.int64,
        need=np.int64,  # the question: do the allies take this much from here on?
        key=(np.int64, KEY_WORDS),
        planes=(np.int64, PLANES),
        terms=np.int64,  # the rest of the key: the leader, trump and the like
        bucket=np.int64,
        hint=np.int64,  # a lead that did well before
        trick=np.int64,
        gain=np.int64,
        won_by_rank=np.int64,
        **own_layout,
    )
    return record(
        table=TABLE,
        layouts=(layout, MAX_HAND + 1),
        turns=(TURN, SEATS * MAX_HAND + 1),
        trump=np.int64,
        allies=np.int64,  # a bit for each seat whose points count
        opening=(np.int64, SEATS),  # the first `forced` cards are given
        forced=np.int64,
        tricks=np.int64,  # searched so far
        trick_limit=np.int64,  # past this the search gives up; 0 for never
        **own,
    )


@inline
def gave_up(search: Record) -> bool:
    return bool(0 < search.trick_limit < search.tricks)


def bind(game: Any) -> Callable[[Record, int], int]:
    """The search for one game, bound like the play loop."""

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
                value, decisive = game.settled(search, layout)
                if value == OPEN and ply >= search.forced:
                    value, decisive = look_up(search.table, layout)

            if value == OPEN:
                game.offer(search, layout, turn)
                if ply < search.forced:
                    turn.untried = 1 << search.opening[ply]
                rest = turn.untried if turn.untried & turn.untried - 1 else 0
                while rest:
                    turn.promises[lowest(rest)] = game.promise(search, layout, turn, lowest(rest))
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
                    turn.decisive |= game.rule_out(layout, turn, decisive)
                    turn.value = max(turn.value, value) if allied else min(turn.value, value)
                    if turn.untried:
                        break
                    value, decisive, lead = turn.value, turn.decisive, OPEN
                if ply & 3 == 0 and ply >= search.forced:
                    store(search.table, layout, value, decisive, lead)

            ply += 1
            after = search.turns[ply]
            play(turn, take_most_promising(turn), search.trump, after)
            if ply & 3 == 0:
                rivals = after.trick & suit_of(after.best) ^ 1 << after.best
                layout.trick, layout.won_by_rank = after.trick, from_up(after.best) if rivals else 0
                game.close_trick(search, layout, after.winner, search.layouts[ply >> 2])
                search.layouts[ply >> 2].need = layout.need - layout.gain

    bound.__qualname__ = f"bound_{game.__name__.replace('.', '_')}"
    return kernel(bound)
