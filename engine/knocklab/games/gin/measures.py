"""What gin rummy counts beside the payoff."""

from knocklab.games.gin.rules import DEAD_STOCK, MAX_DEAD_ROUNDS
from knocklab.games.gin.showdown import GIN, UNDERCUT
from knocklab.games.rummy import measures as shared
from knocklab.games.rummy.melds import points
from knocklab.kit import NOBODY, Record, Slots, inline, note, note_for_table

SLOTS = Slots()
KNOCKED = SLOTS.add("knocked", "Rounds in which it knocked, gin included", "share")
WENT_GIN = SLOTS.add("gin", "Rounds in which it went gin", "share")
FAILED_KNOCK = SLOTS.add("failed_knock", "Its knocks that were undercut", "rate")
KNOCK_TURN = shared.knock_turn(SLOTS)
LAID_OFF = SLOTS.add("laid_off", "Points that it laid off, as the defender", "mean")
DEAD = SLOTS.add("dead", "Dead rounds", "share", per_side=False)
TURN_LIMIT = shared.turn_limit(SLOTS)
ABANDONED = SLOTS.add(
    "abandoned",
    f"Rounds that ended a game unwon, after {MAX_DEAD_ROUNDS} dead ones",
    "share",
    per_side=False,
)
KNOCK_SPREAD = shared.knock_spread(SLOTS)
DEADWOOD_BY_TURN = shared.deadwood_by_turn(SLOTS)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    if not state.seen.has_drawn and state.own_turns[seat]:
        note(sheet, seat, DEADWOOD_BY_TURN + state.own_turns[seat], state.deadwood[seat])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    for seat in range(2):
        note(sheet, seat, DEADWOOD_BY_TURN, state.dealt_deadwood[seat])
    knocker, showdown = seen.knocker, seen.showdown
    if knocker == NOBODY:
        note_for_table(sheet, DEAD, 1)
        if seen.stock_left > DEAD_STOCK:
            note_for_table(sheet, TURN_LIMIT, 1)
        if state.dead_rounds == MAX_DEAD_ROUNDS:
            note_for_table(sheet, ABANDONED, 1)
        return
    note(sheet, knocker, KNOCKED, 1)
    note(sheet, knocker, FAILED_KNOCK, int(showdown.outcome == UNDERCUT))
    note(sheet, knocker, KNOCK_TURN, seen.table_turn)
    note(sheet, knocker, KNOCK_SPREAD + seen.table_turn, 1)
    if showdown.outcome == GIN:
        note(sheet, knocker, WENT_GIN, 1)
    else:
        note(sheet, 1 - knocker, LAID_OFF, points(showdown.laid_off))
