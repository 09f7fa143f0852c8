"""The rules of Nine Card. A turn is a knock, or a draw and then a discard."""

import numpy as np

from engine.games.cards import members
from engine.games.ninecard.melds import ALL_CARDS, deadwood
from engine.games.ninecard.options import HOUSE_RULES, MAX_TURNS
from engine.kernel.bits import lowest
from engine.kernel.jit import inline
from engine.kernel.records import MAX_SEATS, NOBODY, STREAM, Array, Record, record
from engine.kernel.streams import below
from engine.model.parameters import record_of

# An action below these discards that card.
DRAW_STOCK, DRAW_PILE, KNOCK = 64, 65, 66

_NEW_DECK = np.array(members(ALL_CARDS), np.uint8)

RULES = record_of(HOUSE_RULES)

VIEW = record(
    # What everybody knows. The rules keep it up to date here, so that observing copies little.
    players=np.int64,
    knocking=np.bool_,
    penalty=np.int64,
    target=np.int64,
    totals=(np.int64, MAX_SEATS),  # before this round
    taken=(np.int64, MAX_SEATS),  # cards that a player took from the pile and still holds
    discarded=(np.int64, MAX_SEATS),  # by each player, wherever those cards are now
    pile=np.int64,
    top=np.int64,  # the pile's top card as a set, which is empty if none can be taken
    stock_dealt=np.int64,
    stock_left=np.int64,
    table_turn=np.int64,
    has_drawn=np.bool_,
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
    stock=(np.uint8, 52),  # the first `stock_left`, in no order: `chance` picks each draw
    chance=STREAM,
    hand_size=np.int64,
    upcard=np.bool_,
    first_seat=np.int64,
    seat=np.int64,
    knock_turn=np.int64,
)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    seen = state.seen
    seen.players = seats
    seen.knocking = rules.knocking
    seen.penalty = rules.penalty
    seen.target = rules.target
    state.hand_size = rules.hand_size
    state.upcard = rules.upcard
    state.first_seat = NOBODY
    for seat in range(MAX_SEATS):
        seen.totals[seat] = state.payoffs[seat] = 0


@inline
def _draw_from_stock(state: Record) -> int:
    left = state.seen.stock_left
    position = np.uint64(below(state.chance, left))
    card = state.stock[position]
    state.stock[position] = state.stock[np.uint64(left - 1)]
    state.seen.stock_left = left - 1
    return 1 << int(card)


@inline
def _next_seat(state: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < state.seen.players else 0


@inline
def deal(state: Record, chance: Record) -> None:
    seen = state.seen
    state.chance = chance
    for position in range(52):
        state.stock[position] = _NEW_DECK[position]
    seen.stock_left = 52
    for seat in range(seen.players):
        hand = 0
        for _ in range(state.hand_size):
            hand |= _draw_from_stock(state)
        state.hands[seat] = hand
        state.deadwood[seat] = state.dealt_deadwood[seat] = deadwood(hand)
        seen.totals[seat] += state.payoffs[seat]
        seen.taken[seat] = seen.discarded[seat] = 0
        state.own_turns[seat] = state.payoffs[seat] = 0
    seen.pile = seen.top = _draw_from_stock(state) if state.upcard else 0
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
    return bool(view.knocker == NOBODY and view.knocking)


@inline
def unseen_by(view: Record) -> int:
    """The cards that may be in the stock or hidden in another hand."""
    known = view.hand | view.pile
    for seat in range(view.players):
        known |= view.taken[seat]
    return int(ALL_CARDS & ~known)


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
    for seat in range(state.seen.players):
        gain = state.deadwood[seat] - state.deadwood[knocker]
        gain -= state.seen.penalty * (gain < 0)
        state.payoffs[knocker] += gain
        state.payoffs[seat] -= gain


@inline
def _end_turn(state: Record, seat: int) -> None:
    seen = state.seen
    state.own_turns[np.uint64(seat)] += 1
    following = _next_seat(state, seat)
    if following == seen.knocker or seen.stock_left == 0 or seen.table_turn == MAX_TURNS:
        _settle(state, seat if seen.knocker == NOBODY else seen.knocker)
        state.seat = NOBODY
    else:
        state.seat = following
        seen.table_turn += 1


@inline
def apply(state: Record, action: int) -> None:
    seen, seat = state.seen, np.uint64(state.seat)
    if action == DRAW_STOCK:
        state.hands[seat] |= _draw_from_stock(state)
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
        state.deadwood[seat] = deadwood(hand)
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
