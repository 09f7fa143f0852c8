"""What is counted beside the payoff."""

from knocklab.kit import NOBODY, Curve, Record, Slots, count, inline, note, note_for_table

from .rules import MAX_TURNS, has_31, lives_lost, value

SLOTS = Slots()
LIVES = SLOTS.add("lives_lost", "Lives lost a round", "mean")
KNOCKED = SLOTS.add("knocked", "Rounds in which it knocked", "rate")
FAILED = SLOTS.add("failed_knock", "Knocks that cost two lives", "rate")
MADE_31 = SLOTS.add("made_31", "Rounds with a 31", "rate")
NO_KNOCK = SLOTS.add("no_knock", "Rounds without a knock", "rate", per_side=False)
VALUE_BY_TURN = SLOTS.add(
    "value_by_turn", "Points in hand", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)
CURVE = Curve(measure="value_by_turn")


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    """After each move of that seat's. Only a discard makes a new hand."""
    seen, hand = state.seen, state.hands[seat]
    if count(hand) == 3 and seat != seen.knocker:
        turn = seen.turn - (state.to_act != NOBODY)
        note(sheet, seat, VALUE_BY_TURN + (turn - 1) // seen.players + 1, value(seen, hand))


@inline
def measure_round(state: Record, sheet: Record) -> None:
    knocker = state.seen.knocker
    note_for_table(sheet, NO_KNOCK, int(knocker == NOBODY))
    for seat in range(state.seen.players):
        note(sheet, seat, LIVES, lives_lost(state, seat))
        note(sheet, seat, MADE_31, int(has_31(state, seat)))
        note(sheet, seat, KNOCKED, int(seat == knocker))
        if seat == knocker:
            note(sheet, seat, FAILED, int(lives_lost(state, seat) == 2))
