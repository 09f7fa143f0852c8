"""The rules of gin rummy. A turn is a draw, and then a discard or a knock.

A knock includes its discard. A move of its own for not knocking would tell the opponent that a
knock was possible.
"""

import numpy as np

from knocklab.games.gin.house_rules import HOUSE_RULES
from knocklab.games.gin.showdown import GIN, SHOWDOWN, lay_down, settle
from knocklab.games.rummy.actions import (
    DRAW_PILE,
    DRAW_STOCK,
    KNOCK,
    MAX_TURNS,
    PASS,
    TO_DISCARD,
    TO_DRAW,
    TO_KNOCK,
)
from knocklab.games.rummy.melds import ACES, deadwood, dearest, points, weigh_discards
from knocklab.games.rummy.stock import draw_from_stock, new_stock
from knocklab.kit import NOBODY, STREAM, Array, Record, inline, kernel, lowest, record
from knocklab.model.parameters import record_of

# KNOCK discards the view's `knock_discard`. KNOCK_WITH + card knocks on another discard.
KNOCK_WITH = 128
DEAD_STOCK = 2  # a turn that leaves so few cards ends the round
MAX_DEAD_ROUNDS = 200  # in a row: players who never knock would never finish a game

RULES = record_of(HOUSE_RULES)

TURN = record(seat=np.uint8, took=np.bool_, discard=np.uint8)
# What the showdowns of this game have shown of a player.
HABITS = record(
    knocks=np.int32,  # with deadwood
    gins=np.int32,
    waits=np.int32,  # defended with a hand that could have knocked
)

VIEW = record(
    # What everybody knows. The rules keep it up to date here, so that observing copies little.
    players=np.int64,
    knocking=np.bool_,
    declined=np.bool_,  # in a hybrid's copy: `knocking` is off for this move only
    layoffs=np.bool_,
    high_aces=np.int64,  # none in this rummy
    limit=np.int64,  # of this round
    gin_bonus=np.int64,
    undercut_bonus=np.int64,
    target=np.int64,
    totals=(np.int64, 2),  # before this round
    habits=(HABITS, 2),
    taken=(np.int64, 2),  # cards that a player took from the pile and still holds
    discarded=(np.int64, 2),  # by each player, wherever those cards are now
    passed=(np.int64, 2),  # cards that a player could have taken from the pile, and did not
    upcard=np.int64,  # as a set
    offering=np.bool_,  # the upcard, before the first turn
    pile=np.int64,
    top=np.int64,  # the pile's top card as a set, which is empty if none can be taken
    barred=np.int64,  # the card just taken from the pile, which may not be discarded
    stock_dealt=np.int64,
    stock_left=np.int64,
    table_turn=np.int64,  # passing the upcard is no turn
    has_drawn=np.bool_,
    knocker=np.int64,
    showdown=SHOWDOWN,  # once there is a knocker
    # The observer's own.
    seat=np.int64,
    hand=np.int64,
    deadwood=np.int64,  # with a drawn card: after the best discard
    knock_discard=np.int64,  # with a drawn card: the highest of the best discards
    swapped=np.int64,  # with a drawn card: those exchanged for it earlier in the round, either way
    own_turn=np.int64,
    turns=(TURN, MAX_TURNS),  # public: those before `table_turn`
)

STATE = record(
    seen=VIEW,
    rules=RULES,
    hands=(np.int64, 2),
    deadwood=(np.int64, 2),
    knock_discard=(np.int64, 2),
    swapped=(np.int64, 2),
    dealt_deadwood=(np.int16, 2),
    own_turns=(np.int16, 2),  # finished
    payoffs=(np.int16, 2),
    drawn=(np.uint8, MAX_TURNS),  # in each turn
    stock=(np.uint8, 52),
    chance=STREAM,
    recalled=np.bool_,  # a typed position, which may leave out much of the round
    any_turn=np.bool_,  # and even its turn, of which `table_turn` is then the earliest
    first_seat=np.int64,
    dead_rounds=np.int64,  # in a row
    seat=np.int64,
)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    seen = state.seen
    state.rules = rules
    seen.players, seen.target, seen.knocking = seats, rules.target, rules.knocking
    seen.gin_bonus, seen.undercut_bonus = rules.gin_bonus, rules.undercut_bonus
    seen.layoffs = rules.layoffs
    seen.knocker = NOBODY
    state.first_seat = state.dead_rounds = 0
    for seat in range(2):
        seen.totals[seat] = state.payoffs[seat] = 0
        seen.habits[seat].knocks = seen.habits[seat].gins = seen.habits[seat].waits = 0


@inline
def limit_under(rules: Record, upcard: int) -> int:
    if rules.oklahoma:
        return 0 if upcard & ACES else points(upcard)
    return int(rules.limit)


@inline
def deal(state: Record, chance: Record) -> None:
    seen = state.seen
    new_stock(state, chance)
    for seat in range(2):
        hand = 0
        for _ in range(state.rules.hand_size):
            hand |= draw_from_stock(state)
        state.hands[seat] = hand
        state.deadwood[seat] = state.dealt_deadwood[seat] = deadwood(hand)
        seen.totals[seat] += max(state.payoffs[seat], 0)
        seen.taken[seat] = seen.discarded[seat] = seen.passed[seat] = 0
        state.knock_discard[seat] = state.swapped[seat] = 0
        state.own_turns[seat] = state.payoffs[seat] = 0
    seen.upcard = seen.pile = seen.top = draw_from_stock(state)
    seen.limit = limit_under(state.rules, seen.upcard)
    seen.stock_dealt = seen.stock_left
    seen.table_turn, seen.barred = 1, 0
    seen.offering, seen.has_drawn = True, False
    state.first_seat ^= seen.knocker != NOBODY  # after a dead round the same player starts
    state.seat, seen.knocker = state.first_seat, NOBODY


@inline
def to_act(state: Record) -> int:
    return int(state.seat)


@inline
def observe(state: Record, seat: int) -> Record:
    view, index = state.seen, np.uint64(seat)  # an unsigned index needs no check for negatives
    view.seat = seat
    view.hand = state.hands[index]
    view.deadwood = state.deadwood[index]
    view.knock_discard = state.knock_discard[index]
    view.swapped = state.swapped[index]
    view.own_turn = state.own_turns[index] + 1
    return view


@inline
def may_knock(view: Record) -> bool:
    return bool(view.has_drawn and view.knocking and view.deadwood <= view.limit)


@inline
def decision(view: Record) -> int:
    return TO_KNOCK if may_knock(view) else TO_DISCARD if view.has_drawn else TO_DRAW


@inline
def decline(view: Record, action: int) -> bool:
    """Whoever decides the discard is shown a table at which nobody may knock."""
    declines = may_knock(view) and action != KNOCK and action < KNOCK_WITH
    view.knocking &= not declines
    view.declined |= declines
    return declines


@inline
def offer_again(view: Record) -> None:
    view.knocking, view.declined = True, False


@inline
def draw_action(view: Record, takes: bool) -> int:
    return DRAW_PILE if takes and view.top else PASS if view.offering else DRAW_STOCK


@inline
def knock_action(view: Record, discard: int) -> int:
    return KNOCK if discard == view.knock_discard else KNOCK_WITH + lowest(discard)


@inline
def legal(view: Record, actions: Array) -> int:
    if not view.has_drawn:
        actions[0], actions[1] = draw_action(view, False), DRAW_PILE
        return 2 if view.top else 1
    found, cards = 0, view.hand & ~view.barred
    while cards:
        card = cards & -cards
        cards ^= card
        actions[found] = lowest(card)
        found += 1
        if may_knock(view) and deadwood(view.hand ^ card) <= view.limit:
            actions[found] = knock_action(view, card)
            found += 1
    return found


@inline
def pick_up(state: Record, card: int) -> None:
    seen, seat = state.seen, np.uint64(state.seat)
    hand = state.hands[seat] | card
    best, state.deadwood[seat] = weigh_discards(hand, hand & ~seen.barred)
    state.hands[seat], state.knock_discard[seat] = hand, dearest(best)
    state.drawn[np.uint64(seen.table_turn - 1)] = lowest(card)
    seen.has_drawn, seen.offering = True, False


@inline
def _take(state: Record) -> int:
    seen, seat = state.seen, np.uint64(state.seat)
    card = seen.barred = seen.top
    seen.taken[seat] |= card
    seen.pile ^= card
    if card & seen.discarded[seat]:  # no other card on the pile has been in this hand
        for turn in range(seen.table_turn - 3, -1, -2):
            pair = 1 << int(state.drawn[turn]) | 1 << int(seen.turns[turn].discard)
            if pair & card:
                state.swapped[seat] |= pair ^ card
    return int(card)


@inline
def _put_down(state: Record, card: int) -> None:
    seen, seat = state.seen, np.uint64(state.seat)
    turn = seen.turns[np.uint64(seen.table_turn - 1)]
    turn.seat, turn.took, turn.discard = seat, seen.barred != 0, lowest(card)
    state.hands[seat] ^= card
    if card != state.knock_discard[seat]:
        state.deadwood[seat] = deadwood(state.hands[seat])
    state.own_turns[seat] += 1
    state.knock_discard[seat] = state.swapped[seat] = seen.barred = 0
    seen.taken[seat] &= ~card
    seen.discarded[seat] |= card
    seen.pile |= card
    seen.top, seen.has_drawn = card, False


@kernel
def _knock(state: Record, knocker: int) -> None:
    seen, defender = state.seen, 1 - knocker
    lay_down(seen.showdown, state.hands[knocker], state.chance)
    settle(seen.showdown, state.hands[defender], state.rules)
    state.payoffs[knocker], state.payoffs[defender] = seen.showdown.score, -seen.showdown.score
    seen.habits[knocker].gins += seen.showdown.outcome == GIN
    seen.habits[knocker].knocks += seen.showdown.outcome != GIN
    seen.habits[defender].waits += (
        state.own_turns[defender] > 0 and state.deadwood[defender] <= seen.limit
    )
    seen.knocker, state.seat, state.dead_rounds = knocker, NOBODY, 0


@inline
def apply(state: Record, action: int) -> None:
    seen, seat = state.seen, state.seat
    if action == PASS:
        seen.passed[seat] |= seen.top
        if seat != state.first_seat:
            seen.offering, seen.top = False, 0
        state.seat = 1 - seat
    elif DRAW_STOCK <= action <= DRAW_PILE:
        if action == DRAW_PILE:
            card = _take(state)
        else:
            seen.passed[seat] |= seen.top
            card = draw_from_stock(state)
        seen.top = 0
        pick_up(state, card)
    else:
        _put_down(state, state.knock_discard[seat] if action == KNOCK else 1 << action % KNOCK_WITH)
        if action >= KNOCK:
            _knock(state, seat)
        elif seen.stock_left <= DEAD_STOCK or seen.table_turn == MAX_TURNS:
            state.seat = NOBODY
            state.dead_rounds += 1
        else:
            state.seat = 1 - seat
            seen.table_turn += 1


@inline
def payoff(state: Record, seat: int) -> int:
    return int(np.int64(state.payoffs[seat]))


@inline
def turns(state: Record) -> int:
    return int(state.seen.table_turn)


@inline
def won_game(state: Record, seat: int) -> bool:
    return bool(state.seen.totals[seat] + max(state.payoffs[seat], 0) >= state.seen.target)


@inline
def game_over(state: Record) -> bool:
    return won_game(state, 0) or won_game(state, 1) or bool(state.dead_rounds >= MAX_DEAD_ROUNDS)
