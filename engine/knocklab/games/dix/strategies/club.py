"""The `rules` strategy: a club player's habits, from its own hand and the cards that have gone."""

from knocklab.games.dix.counting import count_hand
from knocklab.games.dix.house_rules import ALL_POINTS
from knocklab.games.dix.rules import (
    COUNTERS,
    FIVES,
    PASS,
    TEN_POINTERS,
    least_bid,
    legal_cards,
    may_score_in_defence,
    unseen,
)
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.hands import masters_of, ruffed_by
from knocklab.games.tricks.trick import (
    beating,
    highest_ranked,
    lowest_ranked,
    seat_after,
    strongest,
)
from knocklab.kit import Integer, Record, Strategy, count, highest, inline, kernel

DARING = Integer(
    name="daring", default=0, low=-50, high=50, help="Points added to the most that it would bid."
)


@inline
def _bid(view: Record, daring: int) -> int:
    partner = seat_after(view.seat, 2)
    limit = count_hand(view.hand)[0] + daring
    if view.declarer == partner:
        limit -= 15
    elif view.bidders >> partner & 1:
        limit += 5
    if not may_score_in_defence(view, view.seat & 1):
        limit += 10  # only a contract can win the game now
    return PASS + least_bid(view) if least_bid(view) <= min(limit, ALL_POINTS) else PASS


@kernel
def _cheapest(cards: int, trump: int, masters: int) -> int:
    plain = cards & ~trump
    return lowest_ranked(
        plain & ~COUNTERS & ~masters
        or plain & ~COUNTERS
        or plain & FIVES
        or cards & ~COUNTERS
        or cards & FIVES
        or plain
        or cards
    )


@inline
def _may_hold(view: Record, steps: int) -> int:
    return int(unseen(view) & ~view.lacks[seat_after(view.seat, steps)])


@kernel
def _lead(view: Record) -> int:
    hand, trump = view.hand, view.trump or count_hand(view.hand)[1]
    left, partner, right = _may_hold(view, 1), _may_hold(view, 2), _may_hold(view, 3)
    masters, trumps = masters_of(hand, left | right), hand & trump
    against = (left | right) & trump
    if against and view.declarer & 1 == view.seat & 1:
        if trumps & masters:
            return highest(trumps)
        if trumps & ~COUNTERS and 2 * count(trumps) > count(against):
            return highest(trumps & ~COUNTERS)
    if not view.trump:
        return _cheapest(trumps, 0, masters)
    safe = hand & ~trump & ~ruffed_by(left, trump) & ~ruffed_by(right, trump)
    if safe & masters:
        return highest_ranked(safe & masters)
    for_a_ruff = safe & ruffed_by(partner, trump)
    if for_a_ruff:
        return lowest_ranked(for_a_ruff & COUNTERS or for_a_ruff)
    return _cheapest(safe & ~COUNTERS or hand, trump, masters)


@kernel
def _follow(view: Record) -> int:
    cards, trump, place = legal_cards(view), view.trump, view.played % SEATS
    masters = masters_of(view.hand, unseen(view))
    # An opponent still to play is expected to follow suit, unless it is known not to.
    threats = 0 if place == SEATS - 1 else _may_hold(view, 1)
    to_beat = strongest(threats & view.led or threats, view.best, trump)
    partner_holds = view.winner == seat_after(view.seat, 2)
    if partner_holds and to_beat == view.best:
        gifts = cards & COUNTERS & ~masters
        gifts = gifts & ~trump or gifts & view.led
        if gifts:
            return highest_ranked(gifts)
        return _cheapest(cards, trump, masters)
    sure = cards & beating(to_beat, trump)
    if sure:
        return lowest_ranked(sure & COUNTERS & ~(masters & trump) or sure)
    hopeful = cards & beating(view.best, trump) & ~TEN_POINTERS
    if hopeful and not partner_holds and (place == 2 or view.trick & COUNTERS):
        return highest(hopeful)
    return _cheapest(cards, trump, masters)


@kernel
def decide(view: Record, daring: int) -> int:
    if view.bidding:
        return _bid(view, daring)
    return _follow(view) if view.led else _lead(view)


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return decide(view, params.daring)


STRATEGY = Strategy(
    name="rules",
    title="Club player",
    summary="A club player: counts its hand, draws trumps, cashes winners, feeds its partner.",
    version="1",
    parameters=(DARING,),
    choose=choose,
)
