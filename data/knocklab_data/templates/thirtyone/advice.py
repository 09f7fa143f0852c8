"""For advice: a guess at the hidden cards, and a position that a person has typed."""

from knocklab.kit import Record, any_of, count, inline, lowest

from .rules import BEST, value, value_with
from .strategies import USUAL_KNOCK

TRIES = 500


@inline
def _doubts(view: Record, seat: int, hand: int) -> int:
    """How much speaks against this hand, if that seat plays like `greedy`."""
    worth, refused = value(view, hand), view.refused[seat] & ~hand
    doubts = 100 * (worth == BEST) + 10 * (seat == view.knocker and worth < USUAL_KNOCK)
    while refused:
        doubts += value_with(view, hand, 1 << lowest(refused)) > worth
        refused &= refused - 1
    return int(doubts)


@inline
def imagine(state: Record, seat: int, stream: Record) -> None:
    """Deals anew the cards that this seat has not seen. Each hand is the least doubtful of many."""
    seen = state.seen
    for other in range(seen.players):
        if other != seat:
            state.stock |= state.hands[other] & ~seen.taken[other]
    for other in range(seen.players):
        if other != seat:
            least = 1000
            for _ in range(TRIES):
                hand = seen.taken[other]
                while count(hand) < 3:
                    hand |= 1 << any_of(stream, state.stock)
                doubts = _doubts(seen, other, hand)
                if doubts < least:
                    least, state.hands[other] = doubts, hand
                if least == 0:
                    break
            state.stock &= ~state.hands[other]
