"""What Pig counts beside the payoff."""

from knocklab.kernel.jit import inline
from knocklab.kernel.records import Record
from knocklab.kernel.sheet import note
from knocklab.model.measures import Slots

from .rules import MAX_TURNS

SLOTS = Slots()
SCORE_BY_TURN = SLOTS.add(
    "score_by_turn", "Score", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    seen = state.seen
    if seen.pot == 0:
        note(sheet, seat, SCORE_BY_TURN + (seen.turns + 1) // 2, seen.scores[seat])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    pass
