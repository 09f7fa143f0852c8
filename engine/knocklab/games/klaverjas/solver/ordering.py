"""Which card the solver tries first. This changes its speed and never its answer."""

from knocklab.games.klaverjas.deck import points_of, roem_of
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import beating, following, from_up, seat_after, strongest, suit_of
from knocklab.kit import SUIT_BITS, Record, count, inline


@inline
def _replies(search: Record, layout: Record, seat: int, led: int) -> int:
    hand = search.hands[seat & SEATS - 1] & layout.present
    return following(hand, led if hand & led else search.trump)


@inline
def _of_lead(search: Record, layout: Record, turn: Record, card: int) -> int:
    suit, trump, points = suit_of(card), search.trump, points_of(card)
    left = _replies(search, layout, turn.seat + 1, suit)
    partner = _replies(search, layout, turn.seat + 2, suit)
    right = _replies(search, layout, turn.seat + 3, suit)
    to_beat = strongest(left | right, card, trump)
    promise = 1000 * (card == layout.hint) - 54 * count(left | right)
    if suit == trump:
        promise += 10 if (left | right) & trump else -60
    if to_beat == card:
        return int(promise + 55 + 4 * points)
    if partner & beating(to_beat, trump):
        return int(promise + 90 + 4 * points)
    ruffed = suit != trump and trump >> to_beat & 1
    return int(promise - 3 * points + 10 * ruffed - 25 * (right >> to_beat & 1))


@inline
def promise(search: Record, layout: Record, turn: Record, card: int) -> int:
    """A guess at who takes the trick and at what cost. Weights are fitted to search little."""
    if turn.place == 0:
        return _of_lead(search, layout, turn, card)
    trump = search.trump
    takes = beating(turn.best, trump) >> card & 1
    best = card if takes else turn.best
    ours = takes == 1 or turn.winner == seat_after(turn.seat, 2)
    if turn.place < SEATS - 1:
        to_beat = strongest(_replies(search, layout, turn.seat + 1, turn.led), best, trump)
        ours = ours and to_beat == best
        if turn.place == 1:
            partner = _replies(search, layout, turn.seat + 2, turn.led)
            ours = ours or partner & beating(to_beat, trump) != 0
    stake = points_of(card) + (roem_of(turn.trick | 1 << card, trump) if layout.melding else 0)
    is_top = layout.present & ~turn.trick & from_up(card) == 1 << card
    promise = -6 * (trump >> card & 1) * (card % SUIT_BITS) - 10 * is_top
    if not turn.led >> card & 1:
        promise -= 5 * count(search.hands[turn.seat] & layout.present & suit_of(card))
        promise -= 20 * (trump >> card & 1)
    if ours:
        return int(promise + 80 + 4 * stake - 10 * takes)
    return int(promise - 3 * stake + 25 * takes)
