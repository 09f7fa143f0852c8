"""Nine Card as the play loop sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.games.ninecard import measures
from engine.games.ninecard.champion import champion_action
from engine.games.ninecard.decisions import decide
from engine.games.ninecard.imagining import imagine
from engine.games.ninecard.network import champion_kit
from engine.games.ninecard.options import (
    BY_DECISIONS,
    CHAMPION,
    DECISIONS,
    LEANINGS,
    MAX_TURNS,
    WARINESS,
)
from engine.games.ninecard.rules import (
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
from engine.games.ninecard.thumb import thumb_action
from engine.kernel.jit import inline
from engine.kernel.records import NO_MEMORY, NOBODY, Record
from engine.kernel.sheet import note, note_for_table
from engine.model.experiment import Side
from engine.model.parameters import record_of

PARAMS = record_of((*DECISIONS, *LEANINGS, WARINESS), code=np.int64)
MEMORY = NO_MEMORY


def make_kit(sides: Sequence[Side]) -> tuple[Record | None] | None:
    """Its type decides what is compiled: the presets alone, the thumb too, or the champion too."""
    names = {side.strategy for side in sides}
    if "champion" in names:
        return (champion_kit(),)
    return (None,) if "thumb" in names else None


@inline
def _stronger_action(view: Record, params: Record, stream: Record, networks: Record) -> int:
    if networks is not None:  # noqa: SIM102 (Numba drops the branch only if this test stands alone)
        if params.code == CHAMPION:
            return champion_action(view, params, stream, networks)
    return thumb_action(view, params)


@inline
def choose(view: Record, params: Record, memory: Record, stream: Record, kit: Any) -> int:
    if kit is not None:  # noqa: SIM102
        if params.code != BY_DECISIONS:
            return _stronger_action(view, params, stream, kit[0])
    return decide(view, params, stream)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    # A knock leaves the hand as it was, so the study's curve counts discards only.
    if not state.seen.has_drawn and seat != state.seen.knocker:
        note(sheet, seat, measures.DEADWOOD_BY_TURN + state.own_turns[seat], state.deadwood[seat])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    least = state.deadwood[0]
    for seat in range(seen.players):
        least = min(least, state.deadwood[seat])
        note(sheet, seat, measures.DEADWOOD_BY_TURN, state.dealt_deadwood[seat])
    if seen.table_turn == MAX_TURNS and seen.stock_left:
        note_for_table(sheet, measures.TURN_LIMIT, 1)
    knocker = seen.knocker
    if knocker == NOBODY:
        note_for_table(sheet, measures.NO_KNOCK, 1)
        return
    note(sheet, knocker, measures.KNOCKED, 1)
    note(sheet, knocker, measures.FAILED_KNOCK, int(least < state.deadwood[knocker]))
    note(sheet, knocker, measures.KNOCK_TURN, state.knock_turn)
    note(sheet, knocker, measures.KNOCK_SPREAD + state.knock_turn, 1)
