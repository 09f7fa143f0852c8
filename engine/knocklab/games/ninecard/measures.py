"""What Nine Card counts beside the payoff."""

from knocklab.games.rummy import measures as shared
from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.kit import NOBODY, Record, Slots, inline, note, note_for_table

SLOTS = Slots()
KNOCKED = SLOTS.add("knocked", "Rounds in which it knocked", "share")
FAILED_KNOCK = SLOTS.add("failed_knock", "Its knocks that failed", "rate")
KNOCK_TURN = shared.knock_turn(SLOTS)
NO_KNOCK = SLOTS.add("no_knock", "Rounds without a knock", "share", per_side=False)
TURN_LIMIT = shared.turn_limit(SLOTS)
KNOCK_SPREAD = shared.knock_spread(SLOTS)
DEADWOOD_BY_TURN = shared.deadwood_by_turn(SLOTS)


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    # A knock leaves the hand as it was, so the study's curve counts discards only.
    if not state.seen.has_drawn and seat != state.seen.knocker:
        note(sheet, seat, DEADWOOD_BY_TURN + state.own_turns[seat], state.deadwood[seat])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    least = state.deadwood[0]
    for seat in range(seen.players):
        least = min(least, state.deadwood[seat])
        note(sheet, seat, DEADWOOD_BY_TURN, state.dealt_deadwood[seat])
    if seen.table_turn == MAX_TURNS and seen.stock_left:
        note_for_table(sheet, TURN_LIMIT, 1)
    knocker = seen.knocker
    if knocker == NOBODY:
        note_for_table(sheet, NO_KNOCK, 1)
        return
    note(sheet, knocker, KNOCKED, 1)
    note(sheet, knocker, FAILED_KNOCK, int(least < state.deadwood[knocker]))
    note(sheet, knocker, KNOCK_TURN, state.knock_turn)
    note(sheet, knocker, KNOCK_SPREAD + state.knock_turn, 1)
