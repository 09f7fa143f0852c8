"""What Morris counts beside the payoff."""

from knocklab.games.morris import rules
from knocklab.games.morris.house_rules import FEWEST_MEN, MAX_TURNS, MEN
from knocklab.games.morris.moves import men_left
from knocklab.games.morris.rules import MOVER_LOST, payoff
from knocklab.kit import Record, Slots, inline, note, note_for_table

SLOTS = Slots()
WINS = SLOTS.add("wins", "Wins", "rate")
DRAWS = SLOTS.add("draws", "Draws", "rate")
LOSSES = SLOTS.add("losses", "Losses", "rate")
WON_BY_BLOCKING = SLOTS.add("won_by_blocking", "Wins by leaving no move", "share")
REPEATED = SLOTS.add("repeated", "Draws by repetition", "share", per_side=False)
TURN_LIMIT = SLOTS.add("turn_limit", f"Draws at {MAX_TURNS} turns", "share", per_side=False)
MEN_TAKEN = SLOTS.add("men_taken", "Men taken", "mean")
# Men in hand count too.
LEAD_BY_TURN = SLOTS.add(
    "lead_by_turn", "Men ahead", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    view = state.seen
    lead = men_left(view.other, view.played + 1) - men_left(view.own, view.played)
    note(sheet, seat, LEAD_BY_TURN + (view.played + 1 >> 1), lead)


@inline
def measure_round(state: Record, sheet: Record) -> None:
    view = state.seen
    mover = view.played & 1
    movers_men = men_left(view.own, view.played)
    others_men = men_left(view.other, view.played + 1)
    for seat in range(2):
        result = payoff(state, seat)
        note(sheet, seat, WINS, int(result > 0))
        note(sheet, seat, DRAWS, int(result == 0))
        note(sheet, seat, LOSSES, int(result < 0))
        note(sheet, seat, MEN_TAKEN, MEN - (others_men if seat == mover else movers_men))
    if view.ending != MOVER_LOST:
        ending = REPEATED if view.ending == rules.REPEATED else TURN_LIMIT
        note_for_table(sheet, ending, 1)
    elif movers_men >= FEWEST_MEN:
        note(sheet, 1 - mover, WON_BY_BLOCKING, 1)
