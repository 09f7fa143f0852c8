"""Hold three cards, and collect one suit. An ace counts 11, a court card 10, any other its number.

Draw from the stock or the pile, and discard. Or knock, which gives the others one last turn.

The lowest hand loses a life, and a knocker who is lowest alone loses two. A hand of 31 ends the
round, and costs all other hands a life.
"""

import numpy as np

from knocklab.kit import (
    MAX_SEATS,
    NOBODY,
    STREAM,
    SUIT_BITS,
    Array,
    Decisions,
    Deck,
    Record,
    Switch,
    any_of,
    count,
    inline,
    lowest,
    members,
    record,
)

TITLE = "Thirty-One"
PLAYERS = range(2, 6)
MAX_TURNS = 200
BEST = 31

HOUSE_RULES = [
    Switch(
        name="three_of_a_kind",
        default=False,
        cases={"on": "three of a kind counts 30½", "off": "suits only"},
        help="Three cards of one rank are worth 30½.",
    )
]

DECK = Deck()
CARDS, ALL_CARDS = DECK.field, DECK.all  # a set of cards is a number, with a bit for each card
POINTS = np.array([11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10])  # by rank
TOTALS = np.array([sum(POINTS[rank] for rank in members(ranks)) for ranks in range(1 << 13)])

STOCK, PILE, KNOCK = 64, 65, 66
ACTIONS = {**DECK.actions, STOCK: "stock", PILE: "pile", KNOCK: "knock"}  # a card discards it

VIEW = record(  # what a player knows
    seat=int,
    hand=CARDS,
    hand_value=int,
    may_knock=bool,
    opponent_takes=int,  # how many of the others' cards are in `taken`
    players=int,
    three_of_a_kind=bool,
    turn=int,  # everybody's turns and the knock, counted from 1
    knocker=int,
    stock_left=int,
    pile=CARDS,
    top=CARDS,
    barred=CARDS,  # just taken from the pile
    taken=(CARDS, MAX_SEATS),  # by seat: from the pile, and still held
    refused=(CARDS, MAX_SEATS),  # by seat: discarded, or left on the pile
)
STATE = record(seen=VIEW, to_act=int, hands=(CARDS, MAX_SEATS), stock=CARDS, chance=STREAM)


@inline
def is_triple(view: Record, cards: int) -> bool:
    """Whether three cards are worth 30½."""
    ranks = (cards | cards >> SUIT_BITS | cards >> 2 * SUIT_BITS | cards >> 3 * SUIT_BITS) & 0xFFFF
    return bool(view.three_of_a_kind and count(ranks) == 1)


@inline
def value(view: Record, cards: int) -> int:
    """Of three cards. 30½ is 30 here: the half counts only when the hands are shown."""
    best = 30 if is_triple(view, cards) else 0
    for suit in range(4):
        best = max(best, TOTALS[cards >> suit * SUIT_BITS & 0xFFFF])
    return best


@inline
def best_discard(view: Record, cards: int, barred: int) -> int:
    """Of four cards, the one that leaves the highest hand. Of equals, the one of fewest points."""
    best, most, left = 0, 0, cards & ~barred
    while left:
        card = lowest(left)
        score = 100 * value(view, cards ^ 1 << card) - POINTS[card % SUIT_BITS]
        if score > most:
            best, most = card, score
        left ^= 1 << card
    return best


@inline
def value_with(view: Record, cards: int, new: int) -> int:
    """Of three cards, once a new one has replaced the worst of them."""
    return value(view, (cards | new) ^ 1 << best_discard(view, cards | new, new))


@inline
def _draw(state: Record) -> int:
    card = 1 << any_of(state.chance, state.stock)
    state.stock ^= card
    state.seen.stock_left = count(state.stock)
    return card


@inline
def has_31(state: Record, seat: int) -> bool:
    return value(state.seen, state.hands[seat]) == BEST


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    """A new game. Every field of the state is 0."""
    state.seen.players = seats
    state.seen.three_of_a_kind = rules.three_of_a_kind


@inline
def deal(state: Record, chance: Record) -> None:
    seen = state.seen
    state.stock, seen.knocker, seen.turn = ALL_CARDS, NOBODY, 1
    for seat in range(seen.players):
        for _ in range(3):
            state.hands[seat] |= _draw(state)
        if has_31(state, seat):
            state.to_act, seen.turn = NOBODY, 0
    seen.pile = seen.top = _draw(state)


@inline
def to_act(state: Record) -> int:
    return int(state.to_act)


@inline
def observe(state: Record, seat: int) -> Record:
    view, hand = state.seen, state.hands[seat]
    view.seat, view.hand = seat, hand
    view.may_knock = seat == state.to_act and view.knocker == NOBODY and count(hand) == 3
    if count(hand) == 4:
        hand ^= 1 << best_discard(view, hand, view.barred)
    view.hand_value, view.opponent_takes = value(view, hand), 0
    for other in range(view.players):
        view.opponent_takes += count(view.taken[other] & ~view.hand)
    return view


@inline
def legal(view: Record, actions: Array) -> int:
    """Fills the array with the legal actions, and returns how many there are."""
    if count(view.hand) == 3:
        actions[0], actions[1], actions[2] = STOCK, PILE, KNOCK
        return 3 if view.may_knock else 2
    found, cards = 0, view.hand & ~view.barred
    while cards:
        actions[found] = lowest(cards)
        found, cards = found + 1, cards & cards - 1
    return found


@inline
def decision(view: Record) -> int:
    """Its place among the names below."""
    return 0 if view.may_knock else 1 if count(view.hand) == 3 else 2


# A strategy can decline the knock and leave the draw to another, who sees `may_knock` turned off.
DECISIONS = Decisions(names=("knock", "draw", "discard"), at=decision, offers={"knock": KNOCK})


@inline
def _end_turn(state: Record) -> None:
    seen, following = state.seen, (state.to_act + 1) % state.seen.players
    is_last = following == seen.knocker or not state.stock or seen.turn == MAX_TURNS
    if is_last or has_31(state, state.to_act):
        state.to_act = NOBODY
    else:
        state.to_act, seen.turn = following, seen.turn + 1


@inline
def apply(state: Record, action: int) -> None:
    seen, seat = state.seen, state.to_act
    if action == STOCK:
        state.hands[seat] |= _draw(state)
        seen.refused[seat] |= seen.top
    elif action == PILE:
        state.hands[seat] |= seen.top
        seen.taken[seat] |= seen.top
        seen.pile ^= seen.top
        seen.barred, seen.top = seen.top, 0
    elif action == KNOCK:
        seen.knocker = seat
        _end_turn(state)
    else:
        card = 1 << action
        state.hands[seat] ^= card
        seen.taken[seat] &= ~card
        seen.refused[seat] |= card
        seen.pile |= card
        seen.barred, seen.top = 0, card
        _end_turn(state)


@inline
def lives_lost(state: Record, seat: int) -> int:
    seen, least, lowest_seats, most = state.seen, 2 * BEST, 0, 0
    for each in range(seen.players):
        halves = 2 * value(seen, state.hands[each]) + is_triple(seen, state.hands[each])
        if halves < least:
            least, lowest_seats = halves, 0
        lowest_seats |= (halves == least) << each
        most = max(most, halves)
    if most == 2 * BEST:
        return 0 if has_31(state, seat) else 1
    if seat == seen.knocker:
        return 2 if lowest_seats == 1 << seat else 0
    return lowest_seats >> seat & 1


@inline
def payoff(state: Record, seat: int) -> int:
    """Each life that is lost costs its player a point to every other player."""
    lost = 0
    for each in range(state.seen.players):
        lost += lives_lost(state, each)
    return int(lost - state.seen.players * lives_lost(state, seat))


@inline
def turns(state: Record) -> int:
    return int(state.seen.turn)
