"""One seat's belief about the other three hands: counted, sampled and summed up exactly.

A world deals the unseen cards to the other seats, each up to its hand size. Its weight is the
product of `weights[seat, card]` over those cards, so a weight of 0 is hard evidence.
"""

import numpy as np

from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.games.tricks.trick import seat_after
from knocklab.kit import Array, Record, below, inline, kernel, lowest, record

CARD_SLOTS = 64
_MAX_UNSEEN = (SEATS - 1) * MAX_HAND
_GRAIN = 1 << 32

BELIEF = record(
    seat=np.int64,
    room=(np.int64, SEATS),  # how many cards each seat holds
    weights=(np.float64, (SEATS, CARD_SLOTS)),
    unseen=(np.int64, _MAX_UNSEEN),
    unseen_count=np.int64,
    # ways[n, a, b]: the weight of all deals of the first n unseen cards that give a to the
    # left-hand opponent, b to the partner and the rest to the right-hand opponent.
    ways=(np.float64, (_MAX_UNSEEN + 1, MAX_HAND + 1, MAX_HAND + 1)),
)


@inline
def fraction(stream: Record) -> float:
    """From 0 up to 1, which it never reaches."""
    return below(stream, _GRAIN) / _GRAIN


@inline
def know_nothing(belief: Record, seat: int, unseen: int) -> None:
    """Every deal of the unseen cards is as likely as any other. The caller sets `room`."""
    belief.seat = seat
    belief.unseen_count = 0
    while unseen:
        card = lowest(unseen)
        unseen &= unseen - 1
        belief.unseen[belief.unseen_count] = card
        belief.unseen_count += 1
        for other in range(SEATS):
            belief.weights[other, card] = other != seat


@kernel
def scale(belief: Record, seat: int, cards: int, factor: float) -> None:
    """Multiply the odds that the seat holds each of these cards. 0 rules them out."""
    while cards:
        belief.weights[seat, lowest(cards)] *= factor
        cards &= cards - 1


@inline
def _branches(belief: Record, dealt: int, left: int, partner: int) -> tuple[float, float, float]:
    """`ways[dealt, left, partner]`, split by who gets the last of those cards."""
    card, before, seat = belief.unseen[dealt - 1], dealt - 1, belief.seat
    to_left = to_partner = to_right = 0.0
    if left:
        to_left = belief.ways[before, left - 1, partner] * belief.weights[seat_after(seat, 1), card]
    if partner:
        to_partner = (
            belief.ways[before, left, partner - 1] * belief.weights[seat_after(seat, 2), card]
        )
    if left + partner < dealt:
        to_right = belief.ways[before, left, partner] * belief.weights[seat_after(seat, 3), card]
    return to_left, to_partner, to_right


@kernel
def tally(belief: Record) -> float:
    """The weight of all worlds: their number, if all evidence is hard. `draw` needs this first."""
    lefts, partners = (
        belief.room[seat_after(belief.seat, 1)],
        belief.room[seat_after(belief.seat, 2)],
    )
    belief.ways[0, 0, 0] = 1.0
    for dealt in range(1, belief.unseen_count + 1):
        for left in range(min(dealt, lefts) + 1):
            for partner in range(min(dealt - left, partners) + 1):
                to_left, to_partner, to_right = _branches(belief, dealt, left, partner)
                belief.ways[dealt, left, partner] = to_left + to_partner + to_right
    return float(belief.ways[belief.unseen_count, lefts, partners])


@kernel
def draw(belief: Record, stream: Record, hands: Array) -> None:
    """Fill the other three hands with one world, drawn in proportion to its weight."""
    seat = belief.seat
    left, partner = belief.room[seat_after(seat, 1)], belief.room[seat_after(seat, 2)]
    for steps in range(1, SEATS):
        hands[seat_after(seat, steps)] = 0
    for dealt in range(belief.unseen_count, 0, -1):
        to_left, to_partner, to_right = _branches(belief, dealt, left, partner)
        point = fraction(stream) * (to_left + to_partner + to_right)
        steps = 1 + (point >= to_left) + (point >= to_left + to_partner)
        hands[seat_after(seat, steps)] |= 1 << belief.unseen[dealt - 1]
        left -= steps == 1
        partner -= steps == 2


def chances(belief: Record) -> Array:
    """By seat and card: the share of the worlds' weight in which that seat holds that card."""
    weights, found = belief["weights"], np.zeros((SEATS, CARD_SLOTS))
    for card in belief["unseen"][: belief["unseen_count"]]:
        column = weights[:, card].copy()
        for seat in np.flatnonzero(column):
            weights[:, card] = column * (np.arange(SEATS) == seat)
            found[seat, card] = tally(belief)
        weights[:, card] = column
    return found / tally(belief)
