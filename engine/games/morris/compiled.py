"""Morris as the play loop sees it."""

from collections.abc import Sequence

import numpy as np

from engine.games.morris import measures
from engine.games.morris.moves import men_left
from engine.games.morris.options import (
    FEWEST_MEN,
    GREEDY,
    MEN,
    MINIMAX,
    PARAMETERS,
)
from engine.games.morris.rules import (
    MOVER_LOST,
    REPEATED,
    RULES,
    STATE,
    VIEW,
    apply,
    deal,
    game_over,
    legal,
    observe,
    payoff,
    start,
    to_act,
    turns,
    won_game,
)
from engine.games.morris.searchers import searched_turn
from engine.games.morris.simple import BY_CHANCE, simple_turn
from engine.games.morris.tables import endgame_tables
from engine.kernel.jit import inline
from engine.kernel.records import NO_MEMORY, Array, Record
from engine.kernel.sheet import note, note_for_table
from engine.model.experiment import Side
from engine.model.parameters import record_of

PARAMS = record_of(PARAMETERS, code=np.int64)
MEMORY = NO_MEMORY


def make_kit(sides: Sequence[Side]) -> Array | None:
    """The endgame tables. Each champion reads only those that it asks for."""
    if all(side.strategy in ("random", "greedy") for side in sides):
        return None
    asked = [men for side in sides if isinstance(men := side.parameters.get("tables"), int)]
    return endgame_tables(max(asked, default=0))


@inline
def choose(view: Record, params: Record, memory: Record, stream: Record, kit: Array | None) -> int:
    if kit is not None:  # noqa: SIM102 (Numba drops the branch only on this test alone)
        if params.code >= MINIMAX:
            return searched_turn(view, params, stream, kit)
    greedy = params.code == GREEDY
    return simple_turn(view, params.close if greedy else BY_CHANCE, greedy & params.block, stream)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    view = state.seen
    lead = men_left(view.other, view.played + 1) - men_left(view.own, view.played)
    note(sheet, seat, measures.LEAD_BY_TURN + (view.played + 1 >> 1), lead)


@inline
def measure_round(state: Record, sheet: Record) -> None:
    view = state.seen
    mover = view.played & 1
    movers_men = men_left(view.own, view.played)
    others_men = men_left(view.other, view.played + 1)
    for seat in range(2):
        result = payoff(state, seat)
        note(sheet, seat, measures.WINS, int(result > 0))
        note(sheet, seat, measures.DRAWS, int(result == 0))
        note(sheet, seat, measures.LOSSES, int(result < 0))
        note(sheet, seat, measures.MEN_TAKEN, MEN - (others_men if seat == mover else movers_men))
    if view.ending != MOVER_LOST:
        ending = measures.REPEATED if view.ending == REPEATED else measures.TURN_LIMIT
        note_for_table(sheet, ending, 1)
    elif movers_men >= FEWEST_MEN:
        note(sheet, 1 - mover, measures.WON_BY_BLOCKING, 1)
