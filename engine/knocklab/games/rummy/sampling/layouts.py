"""Where the cards lie, as far as one player knows. Seats count from that player, who is 0."""

import numpy as np

from knocklab.games.rummy.melds import ALL_CARDS, deadwood, loose_cards
from knocklab.games.rummy.stock import restock, some_of
from knocklab.kit import MAX_SEATS, NOBODY, Array, Record, below, count, inline, kernel, record

# A place is a seat's hand, or THROWN + seat for its discards in the pile. The upcard counts as 0's.
THROWN, STOCK = MAX_SEATS, 2 * MAX_SEATS

LAYOUT = record(
    places=(np.int64, STOCK + 1),
    sizes=(np.int64, STOCK),  # that the places have once a guess has filled them
    fixed=np.int64,  # the cards whose place is known
    pile=np.int64,  # the cards that are known to be in the pile, whoever threw them
    taken=(np.int64, MAX_SEATS),
    last=np.int64,  # the previous player's last discard, if it is known
    players=np.int64,
    high_aces=np.int64,
    turn=np.int64,
    knocker=np.int64,  # 0 if nobody has knocked
    deadwood=np.int64,  # the player's own
    loose=np.int64,
)


@inline
def turns_had(turn: int, players: int, seat: int) -> int:
    return (turn - 1 + (players - seat) % players) // players


@kernel
def read_layouts(states: Array, lasts: Array, layouts: Array) -> None:
    """The true ones, from the seat that has to act. `hide` takes out what it cannot see."""
    for index in range(len(states)):
        state, layout = states[index], layouts[index]
        seen, thrown = state.seen, 0
        layout.players, layout.high_aces = seen.players, seen.high_aces
        layout.turn, layout.pile, layout.fixed = seen.table_turn, seen.pile, 0
        layout.knocker = 0 if seen.knocker == NOBODY else (seen.knocker - state.seat) % seen.players
        layout.deadwood = state.deadwood[state.seat]
        layout.loose = loose_cards(state.hands[state.seat], seen.high_aces)
        layout.last = lasts[index] & seen.discarded[(state.seat - 1) % seen.players]
        for steps in range(seen.players - 1, -1, -1):
            seat = (state.seat + steps) % seen.players
            own = seen.pile & ~thrown & (seen.discarded[seat] if steps else ALL_CARDS)
            thrown |= own
            layout.places[steps], layout.places[THROWN + steps] = state.hands[seat], own
            layout.sizes[steps], layout.sizes[THROWN + steps] = count(state.hands[seat]), count(own)
            layout.taken[steps] = seen.taken[seat]
            layout.fixed |= seen.taken[seat] | (own if steps or not state.recalled else 0)
        layout.fixed |= layout.places[0]


@inline
def hide(layout: Record) -> None:
    for place in range(STOCK + 1):
        layout.places[place] &= layout.fixed


@kernel
def size_pile(layout: Record, cards: int, own_takes: int, stream: Record) -> None:
    """Share out a pile of so many cards among those who threw them."""
    players, too_many = layout.players, -cards
    for seat in range(players):
        threw = turns_had(layout.turn, players, seat) - (0 < seat == layout.knocker)
        threw -= count(layout.taken[(seat + 1) % players]) + own_takes * (seat == players - 1)
        layout.sizes[THROWN + seat] = max(threw, count(layout.places[THROWN + seat]))
        too_many += layout.sizes[THROWN + seat]
    layout.sizes[THROWN] -= min(too_many, 0)
    while too_many > 0:
        place = THROWN + below(stream, players)
        if layout.sizes[place] > count(layout.places[place]):
            layout.sizes[place] -= 1
            too_many -= 1


@kernel
def pick_own_takes(layout: Record, takes: int, stream: Record) -> None:
    """A typed position does not say which cards the player took. Mostly they lie in melds."""
    hand = layout.places[0] & ~layout.taken[0]
    picked = some_of(stream, hand & ~layout.loose, takes)
    layout.taken[0] |= picked | some_of(stream, hand & ~picked, takes - count(picked))


@kernel
def lay_out(layout: Record, world: Record, stream: Record) -> None:
    """Make a copy of the real state into the world of this guess."""
    seen, players = world.seen, layout.players
    for steps in range(players):
        seat, hand = (world.seat + steps) % players, layout.places[steps]
        if steps:
            world.hands[seat] = hand
            world.deadwood[seat] = world.dealt_deadwood[seat] = deadwood(hand, seen.high_aces)
        if world.recalled:
            seen.pile |= layout.places[THROWN + steps]
            seen.taken[seat] = layout.taken[steps]
            world.own_turns[seat] = turns_had(layout.turn, players, steps)
            if world.own_turns[seat]:
                given = layout.places[THROWN + steps] | layout.taken[(steps + 1) % players]
                seen.discarded[seat] |= given
    seen.table_turn, seen.stock_left = layout.turn, count(layout.places[STOCK])
    restock(world, layout.places[STOCK], stream)
