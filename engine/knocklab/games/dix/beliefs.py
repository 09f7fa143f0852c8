"""What a seat can tell of the other hands from the bids and the cards."""

import numpy as np

from knocklab.games.dix.counting import count_for, count_hand
from knocklab.games.dix.house_rules import BID_STEP, LOWEST_BID
from knocklab.games.dix.rules import (
    ACES,
    COUNTERS,
    FIVES,
    KINGS,
    QUEENS,
    TEN_POINTERS,
    observe,
    unseen,
)
from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.games.tricks.trick import beating, from_up, suit_of
from knocklab.games.tricks.worlds import BELIEF, draw, fraction, know_nothing, scale, tally
from knocklab.kit import Array, Real, Record, Switch, inline, kernel
from knocklab.model.parameters import Values, packed

CANDIDATES = 12  # worlds from which one is picked for its fit to the auction


def evidence_weight(name: str, evidence: str, default: float = 1.0) -> Real:
    text = f"How far it trusts that {evidence}. 0 ignores it."
    return Real(name=name, default=default, low=0, high=4, step=0.25, help=text)


EVIDENCE = (
    Switch(
        name="voids",
        label="Remembers voids",
        cases={"on": "remembers voids", "off": "forgets voids"},
        default=True,
        help="Rule out a suit that a player failed to follow.",
    ),
    evidence_weight("low_play", "a player who plays low cannot win, and has nothing cheaper"),
    evidence_weight("bid_strength", "a bid promises high cards, and a pass denies them", 0.5),
    evidence_weight("trump_length", "the declarer names its longest and strongest suit"),
)


@inline
def _hear_bids(view: Record, weight: float, belief: Record) -> None:
    for seat in range(SEATS):
        promise, to_beat = 0.0, 0
        for turn in range(view.called):
            bid = int(view.calls[turn])
            if view.callers[turn] == seat and bid:
                promise = 0.4 + (bid - LOWEST_BID) / 20
            elif view.callers[turn] == seat and not promise and to_beat <= LOWEST_BID + 5:
                promise = -0.8
            to_beat = max(to_beat, bid)
        for cards, share in ((ACES, 1.0), (KINGS, 0.3)):
            odds = 1 + weight * share * abs(promise)
            scale(belief, seat, cards, odds if promise > 0 else 1 / odds)


@inline
def _see_trump(view: Record, weight: float, belief: Record) -> None:
    length = 2.0 + (view.contract - LOWEST_BID) / 15
    scale(belief, view.declarer, view.trump, 1 + weight * length)
    scale(belief, view.declarer, view.trump & (ACES | KINGS | QUEENS), 1 + weight * 0.3)


@inline
def _cheaper(card: int) -> int:
    """The cards of its suit that a player would sooner give up."""
    suit = suit_of(card)
    if TEN_POINTERS >> card & 1:
        return suit & ~TEN_POINTERS
    return suit & ~COUNTERS & (-1 if FIVES >> card & 1 else ~from_up(card))


@inline
def _watch_play(view: Record, weight: float, belief: Record) -> None:
    best = winner = led = 0
    for turn in range(view.played):
        card, seat, place = int(view.cards[turn]), int(view.players[turn]), turn % SEATS
        if place == 0:
            best, winner, led = card, seat, suit_of(card)
        elif beating(best, view.trump) >> card & 1:
            best, winner = card, seat
        elif (winner ^ seat) & 1:  # it leaves the trick to an opponent
            scale(belief, seat, _cheaper(card), 1 / (1 + 6 * weight))
            winners = beating(best, view.trump) & (led if led >> card & 1 else view.trump)
            scale(belief, seat, winners, 1 / (1 + weight * (0.5, 3.0, 6.0)[place - 1]))


@kernel
def believe(view: Record, evidence: Record, belief: Record) -> float:
    """Make the belief ready to draw from, and return the weight of its worlds."""
    know_nothing(belief, view.seat, unseen(view))
    for seat in range(SEATS):
        belief.room[seat] = MAX_HAND
        if evidence.voids:
            scale(belief, seat, view.lacks[seat], 0.0)
    for turn in range(view.played):
        belief.room[view.players[turn]] -= 1
    _hear_bids(view, evidence.bid_strength, belief)
    if view.trump:
        _see_trump(view, evidence.trump_length, belief)
    _watch_play(view, evidence.low_play, belief)
    return tally(belief)


@kernel
def _fit(view: Record, dealt: Array, weight: float) -> float:
    """1 if club players would call like this with these hands, and less the more they miss."""
    fit = 1.0
    for seat in range(SEATS):
        points, miss, standing, holder = count_hand(dealt[seat])[0], 0, 0, seat
        for turn in range(view.called):
            bid, caller = int(np.int64(view.calls[turn])), int(np.int64(view.callers[turn]))
            least = max(standing + BID_STEP, LOWEST_BID)
            if caller == seat and bid:
                miss = max(miss, least - points - 2)
            elif caller == seat and holder != seat ^ 2:  # a pass to a partner denies nothing
                miss = max(miss, points - least)
            standing, holder = max(standing, bid), caller if bid else holder
        if view.trump and seat == view.declarer:
            miss += points - count_for(dealt[seat], view.trump)
        fit /= 1 + weight * miss * miss / 8 * (seat != view.seat)
    return fit


@kernel
def draw_fitting(
    view: Record, weight: float, belief: Record, stream: Record, hands: Array, dealt: Array
) -> None:
    """Draw a few worlds, and keep one by lot in proportion to its fit. `dealt` is scratch space.

    A bid promises some long suit, which no weight on single cards can say.
    """
    total = 0.0
    for _ in range(CANDIDATES if weight else 1):
        draw(belief, stream, dealt)
        for turn in range(view.played):
            dealt[view.players[turn]] |= 1 << int(view.cards[turn])
        fit = _fit(view, dealt, weight)
        total += fit
        if fraction(stream) * total < fit:
            for seat in range(SEATS):
                hands[seat] = view.hand if seat == view.seat else dealt[seat] & ~view.gone


def belief_of(state: Record, seat: int, evidence: Values) -> Record:
    """Evidence that is left out weighs as it does for `champion`."""
    belief = np.zeros(1, BELIEF)[0]
    believe(observe(state, seat), packed(EVIDENCE, evidence)[0], belief)
    return belief
