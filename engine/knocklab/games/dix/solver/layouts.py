"""Dix as the solver's core sees it.

A layout's key has four bits for each suit of each hand: one word for its length, one for its
ten-pointers and its five. The planes say who holds each card, and which are worth ten.
"""

import numpy as np

from knocklab.games.dix.solver.ranks import without
from knocklab.games.dix.solver.transpositions import KEY_WORDS, OPEN, PLANES, TABLE
from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.games.tricks.trick import (
    beating,
    following,
    from_up,
    seat_after,
    strongest,
    suit_of,
)
from knocklab.games.tricks.turns import TURN
from knocklab.kit import NOBODY, SUIT_BITS, Record, count, highest, inline, lowest, record

LENGTHS, COUNTERS = range(2)
ODD_SEATS, FAR_SEATS, TENS = range(3)

LAYOUT = record(
    hands=(np.int64, SEATS),  # unchanged during the trick, in which each seat plays once
    leader=np.int64,
    need=np.int64,  # the question: do the allies take this much from here on?
    key=(np.int64, KEY_WORDS),
    planes=(np.int64, PLANES),
    terms=np.int64,  # the rest of the key: the leader, trump and the like
    bucket=np.int64,
    hint=np.int64,  # a lead that did well before
    trick=np.int64,
    gain=np.int64,
    won_by_rank=np.int64,
    fives=np.int64,
)
SEARCH = record(
    table=TABLE,
    layouts=(LAYOUT, MAX_HAND + 1),
    turns=(TURN, SEATS * MAX_HAND + 1),
    trump=np.int64,
    allies=np.int64,  # a bit for each seat whose points count
    opening=(np.int64, SEATS),  # the first `forced` cards are given
    forced=np.int64,
    tricks=np.int64,  # searched so far
    trick_limit=np.int64,  # past this the search gives up; 0 for never
    soloist=np.int64,  # who leads every trick in the simple model, or NOBODY
    terms=np.int64,
    present=np.int64,  # the cards of the first layout, by their real ranks
)


@inline
def worth(layout: Record, cards: int) -> int:
    return 10 * count(cards & layout.planes[TENS]) + 5 * count(cards & layout.fives)


@inline
def recount(layout: Record, card: int, change: int) -> None:
    """Add a card to the key, or take it out."""
    seat = (layout.planes[ODD_SEATS] >> card & 1) + 2 * (layout.planes[FAR_SEATS] >> card & 1)
    unit = change << (card & -SUIT_BITS) + 4 * seat
    layout.key[LENGTHS] += unit
    layout.key[COUNTERS] += unit * (
        (layout.planes[TENS] >> card & 1) + 4 * (layout.fives >> card & 1)
    )


@inline
def _safe_trumps(layout: Record, own: int, theirs: int) -> tuple[int, int]:
    """The points in trumps that the other team cannot beat, and the ranks that this rests on."""
    safe = own & (layout.planes[TENS] | layout.fives) & -(1 << highest(theirs | 1))
    return worth(layout, safe), from_up(lowest(safe)) if safe and theirs else 0


@inline
def settled(search: Record, layout: Record) -> tuple[int, int]:
    left = worth(layout, -1)
    if layout.need <= 0:
        return 0, 0
    if layout.need > left:
        return left, 0
    # Wherever there is a trump, the allies are seats 0 and 2.
    allied = (layout.hands[0] | layout.hands[2]) & search.trump
    opposed = layout.planes[ODD_SEATS] & search.trump
    points, decisive = _safe_trumps(layout, allied, opposed)
    if points >= layout.need:
        return points, decisive
    points, decisive = _safe_trumps(layout, opposed, allied)
    if left - points < layout.need:
        return left - points, decisive
    return OPEN, 0


@inline
def _seconds(layout: Record, hand: int) -> int:
    """The cards that lie just below a card of the same hand and the same worth."""
    tens, fives = layout.planes[TENS], layout.fives
    return int(hand & hand >> 1 & ~(tens ^ tens >> 1) & ~(fives ^ fives >> 1))


@inline
def offer(search: Record, layout: Record, turn: Record) -> None:
    hand = layout.hands[turn.seat]
    turn.untried = following(hand, turn.led) & ~_seconds(layout, hand)


@inline
def rule_out(layout: Record, turn: Record, decisive: int) -> int:
    card = turn.card
    if decisive >> card & 1:
        # It stood for the equal cards below it, which holds only while they stay its neighbours.
        seconds = _seconds(layout, layout.hands[turn.seat])
        while seconds >> card - 1 & 1:
            card -= 1
        return decisive | from_up(card)
    # Its rank never mattered, so any other small card of its suit and worth fails alike.
    tens, fives = layout.planes[TENS], layout.fives
    unlike = (tens ^ -(tens >> card & 1)) | (fives ^ -(fives >> card & 1))
    turn.untried &= ~suit_of(card) | decisive | unlike
    return decisive


@inline
def _replies(layout: Record, turn: Record, steps: int, led: int) -> int:
    return following(layout.hands[seat_after(turn.seat, steps)], led)


@inline
def _promise_of_lead(layout: Record, turn: Record, card: int, trump: int) -> int:
    suit, points, rank = suit_of(card), worth(layout, 1 << card), card % SUIT_BITS
    against = _replies(layout, turn, 1, suit) | _replies(layout, turn, 3, suit)
    partner = _replies(layout, turn, 2, suit)
    to_beat = strongest(against, card, trump)
    promise = 200 * (card == layout.hint) - 20 * count(against)
    if to_beat == card:
        draws_nothing = suit == trump and not against & trump
        return int(
            promise + 55 + 4 * points + 20 * (worth(layout, partner) > 0) - 80 * draws_nothing
        )
    if partner & beating(to_beat, trump):
        return int(promise + 90 + 4 * points - 2 * rank)
    return int(
        promise
        - 3 * points
        + 2 * rank
        - 25 * (layout.hands[seat_after(turn.seat, 3)] >> to_beat & 1)
    )


@inline
def promise(search: Record, layout: Record, turn: Record, card: int) -> int:
    """A guess at who takes the trick and at what cost. Weights are fitted to search little."""
    trump = search.trump
    if turn.place == 0:
        return _promise_of_lead(layout, turn, card, trump)
    takes = beating(turn.best, trump) >> card & 1
    best = card if takes else turn.best
    ours = takes == 1 or turn.winner == seat_after(turn.seat, 2)
    if turn.place < SEATS - 1:
        to_beat = strongest(_replies(layout, turn, 1, turn.led), best, trump)
        ours = ours and to_beat == best
        if turn.place == 1 and _replies(layout, turn, 2, turn.led) & beating(to_beat, trump):
            ours = True
    hand, points, rank = layout.hands[turn.seat], worth(layout, 1 << card), card % SUIT_BITS
    promise = -2 * rank - 10 * (from_up(card) == 1 << card)
    if not turn.led >> card & 1:
        promise -= (8 if hand & trump else 4) * count(hand & suit_of(card))
        promise += (5 if takes else -60) * (trump >> card & 1)
    if ours:
        return int(promise + 60 + 4 * points + 3 * worth(layout, turn.trick) - 15 * takes)
    return int(promise - 6 * points + 25 * takes)


@inline
def close_trick(search: Record, layout: Record, winner: int, after: Record) -> None:
    layout.gain = worth(layout, layout.trick) * (search.allies >> winner & 1)
    after.leader = winner if search.soloist == NOBODY else search.soloist
    after.terms = search.terms + after.leader
    for word in range(2):
        after.key[word] = layout.key[word]
    for plane in range(3):
        after.planes[plane] = layout.planes[plane]
    after.fives = layout.fives
    present = layout.hands[0] | layout.planes[ODD_SEATS] | layout.planes[FAR_SEATS]
    trick = layout.trick
    while trick:
        card = lowest(trick)
        trick &= trick - 1
        recount(after, card, -1)
        for plane in range(3):
            after.planes[plane] = without(after.planes[plane], card)
        after.fives, present = without(after.fives, card), without(present, card)
    odd, far = after.planes[ODD_SEATS], after.planes[FAR_SEATS]
    after.hands[0], after.hands[1] = present & ~odd & ~far, odd & ~far
    after.hands[2], after.hands[3] = far & ~odd, far & odd
