"""The rules of Nine Card. A turn is a knock, or a draw and then a discard."""

import numpy as np

from knocklab.games.ninecard.house_rules import ACE_RULE, HOUSE_RULES
from knocklab.games.rummy.actions import (
    DECISIONS as DECISIONS,
    DRAW_PILE as DRAW_PILE,
    DRAW_STOCK as DRAW_STOCK,
    KNOCK as KNOCK,
    MAX_TURNS,
    TO_DISCARD,
    TO_DRAW,
    TO_KNOCK,
)
from knocklab.games.rummy.melds import ACES, deadwood
from knocklab.games.rummy.stock import draw_from_stock, new_stock
from knocklab.kit import MAX_SEATS, NOBODY, STREAM, Array, Record, inline, lowest, record
from knocklab.model.parameters import record_of

ACES_BOTH = ACE_RULE.code("both")

RULES = record_of(HOUSE_RULES)

VIEW = record(
    # What everybody knows. The rules keep it up to date here, so that observing copies little.
    players=np.int64,
    knocking=np.bool_,
    declined=np.bool_,  # in a hybrid's copy: `knocking` is off for this move only
    last_turn=np.bool_,
    high_aces=np.int64,  # as a set
    limit=np.int64,
    bonus=np.int64,
    penalty=np.int64,
    target=np.int64,
    totals=(np.int64, MAX_SEATS),  # before this round
    taken=(np.int64, MAX_SEATS),  # cards that a player took from the pile and still holds
    discarded=(np.int64, MAX_SEATS),  # by each player, wherever those cards are now
    upcard=np.int64,  # as a set: the card that the deal turned, if any
    pile=np.int64,
    top=np.int64,  # the pile's top card as a set, which is empty if none can be taken
    stock_dealt=np.int64,
    stock_left=np.int64,
    table_turn=np.int64,
    has_drawn=np.bool_,
    barred=np.int64,  # cards that may not be discarded: none in this rummy
    knocker=np.int64,
    # The observer's own.
    seat=np.int64,
    hand=np.int64,
    deadwood=np.int64,  # before this turn's draw
    own_turn=np.int64,
)

STATE = record(
    seen=VIEW,
    hands=(np.int64, MAX_SEATS),
    deadwood=(np.int16, MAX_SEATS),  # of each hand between turns
    dealt_deadwood=(np.int16, MAX_SEATS),
    own_turns=(np.int16, MAX_SEATS),  # finished
    payoffs=(np.int16, MAX_SEATS),
    stock=(np.uint8, 52),
    chance=STREAM,
    hand_size=np.int64,
    upcard=np.bool_,
    recalled=np.bool_,  # a typed position, which may leave out much of the round
    any_turn=np.bool_,  # and even its turn, of which `table_turn` is then the earliest
    first_seat=np.int64,
    seat=np.int64,
    knock_turn=np.int64,
)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    seen = state.seen
    seen.players = seats
    seen.knocking = rules.knocking
    seen.last_turn = rules.last_turn
    seen.high_aces = ACES if rules.aces == ACES_BOTH else 0
    seen.limit = rules.limit
    seen.bonus = rules.bonus
    seen.penalty = rules.penalty
    seen.target = rules.target
    state.hand_size = rules.hand_size
    state.upcard = rules.upcard
    state.first_seat = NOBODY
    for seat in range(MAX_SEATS):
        seen.totals[seat] = state.payoffs[seat] = 0


@inline
def _next_seat(state: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < state.seen.players else 0


@inline
def deal(state: Record, chance: Record) -> None:
    seen = state.seen
    new_stock(state, chance)
    for seat in range(seen.players):
        hand = 0
        for _ in range(state.hand_size):
            hand |= draw_from_stock(state)
        state.hands[seat] = hand
        state.deadwood[seat] = state.dealt_deadwood[seat] = deadwood(hand, seen.high_aces)
        seen.totals[seat] += state.payoffs[seat]
        seen.taken[seat] = seen.discarded[seat] = 0
        state.own_turns[seat] = state.payoffs[seat] = 0
    seen.upcard = seen.pile = seen.top = draw_from_stock(state) if state.upcard else 0
    seen.stock_dealt = seen.stock_left
    seen.table_turn = 1
    seen.has_drawn = False
    seen.knocker = NOBODY
    state.seat = state.first_seat = _next_seat(state, state.first_seat)


@inline
def to_act(state: Record) -> int:
    return int(state.seat)


@inline
def observe(state: Record, seat: int) -> Record:
    view, index = state.seen, np.uint64(seat)  # an unsigned index needs no check for negatives
    view.seat = seat
    view.hand = state.hands[index]
    view.deadwood = state.deadwood[index]
    view.own_turn = state.own_turns[index] + 1
    return view


@inline
def may_knock(view: Record) -> bool:
    return bool(view.knocker == NOBODY and view.knocking and view.deadwood <= view.limit)


@inline
def decision(view: Record) -> int:
    return TO_DISCARD if view.has_drawn else TO_KNOCK if may_knock(view) else TO_DRAW


@inline
def decline(view: Record, action: int) -> bool:
    """Whoever decides the draw is shown a move in which it may not knock."""
    declines = decision(view) == TO_KNOCK and action != KNOCK
    view.knocking &= not declines
    view.declined |= declines
    return declines


@inline
def offer_again(view: Record) -> None:
    view.knocking, view.declined = True, False


@inline
def legal(view: Record, actions: Array) -> int:
    found = 0
    if view.has_drawn:
        cards = view.hand
        while cards:
            actions[found] = lowest(cards)
            found += 1
            cards &= cards - 1
        return found
    for action, allowed in (
        (DRAW_STOCK, True),
        (DRAW_PILE, view.top != 0),
        (KNOCK, may_knock(view)),
    ):
        actions[found] = action
        found += allowed
    return found


@inline
def _settle(state: Record, knocker: int) -> None:
    seen = state.seen
    bonus = seen.bonus if knocker == seen.knocker and state.deadwood[knocker] == 0 else 0
    for seat in range(seen.players):
        gain = state.deadwood[seat] - state.deadwood[knocker]
        gain += bonus - seen.penalty * (gain < 0)
        state.payoffs[knocker] += gain
        state.payoffs[seat] -= gain


@inline
def _end_turn(state: Record, seat: int) -> None:
    seen = state.seen
    state.own_turns[np.uint64(seat)] += 1
    following = _next_seat(state, seat)
    closed = seen.knocker == (following if seen.last_turn else seat)
    if closed or seen.stock_left == 0 or seen.table_turn == MAX_TURNS:
        _settle(state, seat if seen.knocker == NOBODY else seen.knocker)
        state.seat = NOBODY
    else:
        state.seat = following
        seen.table_turn += 1


@inline
def apply(state: Record, action: int) -> None:
    seen, seat = state.seen, np.uint64(state.seat)
    if action == DRAW_STOCK:
        state.hands[seat] |= draw_from_stock(state)
        seen.has_drawn = True
        return
    if action == DRAW_PILE:
        state.hands[seat] |= seen.top
        seen.taken[seat] |= seen.top
        seen.pile ^= seen.top
        seen.top = 0
        seen.has_drawn = True
        return
    if action == KNOCK:
        seen.knocker = state.seat
        state.knock_turn = seen.table_turn
    else:
        card = 1 << action
        hand = state.hands[seat] ^ card
        state.hands[seat] = hand
        state.deadwood[seat] = deadwood(hand, seen.high_aces)
        seen.taken[seat] &= ~card
        seen.discarded[seat] |= card
        seen.pile |= card
        seen.top = card
        seen.has_drawn = False
    _end_turn(state, state.seat)


@inline
def payoff(state: Record, seat: int) -> int:
    return int(np.int64(state.payoffs[seat]))


@inline
def turns(state: Record) -> int:
    return int(state.seen.table_turn)


@inline
def won_game(state: Record, seat: int) -> bool:
    """At the target and alone in the lead: a tie plays on."""
    seen = state.seen
    total = seen.totals[seat] + state.payoffs[seat]
    for other in range(seen.players):
        if other != seat and seen.totals[other] + state.payoffs[other] >= total:
            return False
    return bool(total >= seen.target)


@inline
def game_over(state: Record) -> bool:
    over = False
    for seat in range(state.seen.players):
        over |= won_game(state, seat)
    return over
