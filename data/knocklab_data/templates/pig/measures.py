"""What is counted beside the payoff."""

from knocklab.kit import Curve, Record, Slots, inline, note

from .rules import MAX_TURNS

SLOTS = Slots()
SCORE_BY_TURN = SLOTS.add(
    "score_by_turn", "Score", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)
CURVE = Curve(measure="score_by_turn")


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    """After each move of that seat's."""
    seen = state.seen
    if seen.pot == 0:
        note(sheet, seat, SCORE_BY_TURN + (seen.turns + 1) // 2, seen.scores[seat])
