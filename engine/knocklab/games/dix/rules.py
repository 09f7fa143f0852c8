"""The rules of Dix: an auction, ten tricks, and the score. A seat's team is `seat & 1`."""

import numpy as np

from knocklab.games.dix.house_rules import ALL_POINTS, BID_STEP, GAME_BID, HOUSE_RULES, LOWEST_BID
from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.games.tricks.hands import deal_out, list_cards
from knocklab.games.tricks.trick import beating, following, seat_after, suit_of
from knocklab.kit import NOBODY, Array, Deck, Record, count, inline, kernel, record
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.parameters import record_of

DECK = Deck("56789TJQKA")
ALL_CARDS = DECK.all
FIVES, TENS, QUEENS, KINGS, ACES = (EVERY_SUIT << DECK.ranks.index(rank) for rank in "5TQKA")
TEN_POINTERS = TENS | ACES
COUNTERS = TEN_POINTERS | FIVES
CARDS = SEATS * MAX_HAND
GAME_BID_PRIZE = 500
MAX_CALLS = (GAME_BID - LOWEST_BID) // BID_STEP + SEATS  # every bid, and three passes
MAX_DEALS = 200  # two teams that always overbid would never reach the target

PASS = 64  # an action below this plays that card, and PASS + n bids n
DECISIONS = ("bid", "play")

RULES = record_of(HOUSE_RULES)

VIEW = record(
    # What everybody knows.
    target=np.int64,
    deal=np.int64,  # from 0
    totals=(np.int64, 2),  # by team, before this deal
    bidding=np.bool_,
    called=np.int64,
    calls=(np.uint8, MAX_CALLS),  # 0 is a pass
    callers=(np.uint8, MAX_CALLS),
    passed=np.int64,  # a bit a seat
    bidders=np.int64,
    declarer=np.int64,  # so far, while the bidding lasts
    contract=np.int64,
    trump=np.int64,
    played=np.int64,
    cards=(np.uint8, CARDS),
    players=(np.uint8, CARDS),
    gone=np.int64,  # the trick on the table included
    lacks=(np.int64, SEATS),  # the suits that a seat failed to follow
    points=(np.int64, 2),  # by team, in finished tricks
    trick=np.int64,
    led=np.int64,
    best=np.int64,
    winner=np.int64,
    # The observer's own.
    seat=np.int64,
    hand=np.int64,
)

STATE = record(seen=VIEW, hands=(np.int64, SEATS), gains=(np.int64, 2), seat=np.int64)


@inline
def worth(cards: int) -> int:
    return 10 * count(cards & TEN_POINTERS) + 5 * count(cards & FIVES)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    state.seen.target = rules.target
    state.seen.deal = -1
    for team in range(2):
        state.seen.totals[team] = state.gains[team] = 0


@kernel
def open_deal(state: Record) -> None:
    """All of a new deal but its hands."""
    seen = state.seen
    seen.deal += 1
    for team in range(2):
        seen.totals[team] += state.gains[team]
        seen.points[team] = state.gains[team] = 0
    for seat in range(SEATS):
        seen.lacks[seat] = state.hands[seat] = 0
    seen.bidding = True
    seen.declarer = NOBODY
    seen.called = seen.passed = seen.bidders = seen.contract = 0
    seen.trump = seen.played = seen.gone = seen.trick = seen.led = 0
    state.seat = seen.deal % SEATS


@kernel
def deal(state: Record, chance: Record) -> None:
    open_deal(state)
    deal_out(state.hands, ALL_CARDS, MAX_HAND, chance)


@inline
def to_act(state: Record) -> int:
    return int(state.seat)


@inline
def observe(state: Record, seat: int) -> Record:
    state.seen.seat = seat
    state.seen.hand = state.hands[seat]
    return state.seen


@inline
def decision(view: Record) -> int:
    return 0 if view.bidding else 1


@inline
def least_bid(view: Record) -> int:
    """Above GAME_BID when only a pass is left."""
    return int(max(view.contract + BID_STEP, LOWEST_BID))


@inline
def legal_cards(view: Record) -> int:
    return following(view.hand, view.led)


@inline
def unseen(view: Record) -> int:
    return int(ALL_CARDS & ~view.gone & ~view.hand)


@kernel
def legal(view: Record, actions: Array) -> int:
    if not view.bidding:
        return list_cards(legal_cards(view), actions)
    actions[0], found = PASS, 1
    for bid in range(least_bid(view), GAME_BID + 1, BID_STEP):
        actions[found] = PASS + bid
        found += 1
    return found


@inline
def points_needed(contract: int) -> int:
    return min(contract, ALL_POINTS)


@inline
def may_score_in_defence(view: Record, team: int) -> bool:
    return bool(view.totals[team] < view.target - ALL_POINTS)


@kernel
def gain(view: Record, team: int, points: int) -> int:
    """What the deal adds to the total of a team that ends it with these points."""
    declares = view.declarer & 1 == team
    made = (points if declares else ALL_POINTS - points) >= points_needed(view.contract)
    if view.contract == GAME_BID:
        return GAME_BID_PRIZE if made == declares else 0
    if declares:
        return points if made else -view.contract
    return points if may_score_in_defence(view, team) else 0


@kernel
def _call(state: Record, bid: int) -> None:
    seen, seat = state.seen, state.seat
    seen.calls[seen.called], seen.callers[seen.called] = bid, seat
    seen.called += 1
    if bid:
        seen.contract, seen.declarer = bid, seat
        seen.bidders |= 1 << seat
    else:
        seen.passed |= 1 << seat
    seat = seat_after(seat, 1)
    while seen.passed >> seat & 1:
        seat = seat_after(seat, 1)
    state.seat = seat
    if count(seen.passed) == SEATS - 1:
        seen.bidding = False
        seen.contract, seen.declarer = max(seen.contract, LOWEST_BID), seat


@inline
def _play(state: Record, card: int) -> None:
    seen, seat, bit = state.seen, state.seat, 1 << card
    seen.cards[seen.played], seen.players[seen.played] = card, seat
    seen.played += 1
    state.hands[seat] &= ~bit
    seen.gone |= bit
    seen.trick |= bit
    if not seen.led:
        seen.led, seen.best, seen.winner = suit_of(card), card, seat
        seen.trump = seen.trump or seen.led
    if not seen.led & bit:
        seen.lacks[seat] |= seen.led
    if beating(seen.best, seen.trump) & bit:
        seen.best, seen.winner = card, seat
    if seen.played % SEATS:
        state.seat = seat_after(seat, 1)
        return
    seen.points[seen.winner & 1] += worth(seen.trick)
    seen.trick = seen.led = 0
    state.seat = seen.winner
    if seen.played == CARDS:
        state.seat = NOBODY
        for team in range(2):
            state.gains[team] = gain(seen, team, seen.points[team])


@kernel
def apply(state: Record, action: int) -> None:
    if action >= PASS:
        _call(state, action - PASS)
    else:
        _play(state, action)


@inline
def payoff(state: Record, seat: int) -> int:
    return int(state.gains[seat & 1] - state.gains[~seat & 1])


@inline
def turns(state: Record) -> int:
    return int(state.seen.called + state.seen.played)


@inline
def _total(state: Record, seat: int) -> int:
    return int(state.seen.totals[seat & 1] + state.gains[seat & 1])


@inline
def game_over(state: Record) -> bool:
    reached = max(_total(state, 0), _total(state, 1)) >= state.seen.target
    return bool(reached or state.seen.deal + 1 >= MAX_DEALS)


@inline
def won_game(state: Record, seat: int) -> bool:
    return game_over(state) and _total(state, seat) > _total(state, seat + 1)
