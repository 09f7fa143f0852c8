"""A STATE's stock: the first `stock_left` cards, in no order. `chance` picks each draw."""

import numpy as np

from knocklab.games.rummy.melds import ALL_CARDS
from knocklab.kernel.streams import fork, restart
from knocklab.kit import Record, any_of, below, count, inline, kernel, lowest, members

_NEW_DECK = np.array(members(ALL_CARDS), np.uint8)


@inline
def new_stock(state: Record, chance: Record) -> None:
    state.chance = chance
    for position in range(52):
        state.stock[position] = _NEW_DECK[position]
    state.seen.stock_left = 52


@inline
def draw_from_stock(state: Record) -> int:
    left = state.seen.stock_left
    position = np.uint64(below(state.chance, left))
    card = state.stock[position]
    state.stock[position] = state.stock[np.uint64(left - 1)]
    state.seen.stock_left = left - 1
    return 1 << int(card)


@kernel
def restock(world: Record, cards: int, stream: Record) -> None:
    """For an imagined world: these cards are the stock, in an order that nobody knows."""
    for position in range(len(world.stock)):
        world.stock[position] = lowest(cards) if cards else 0
        cards &= cards - 1
    restart(world.chance, fork(below(stream, 1 << 31), below(stream, 1 << 31)))


@kernel
def some_of(stream: Record, cards: int, wanted: int) -> int:
    picked = 0
    for _ in range(min(wanted, count(cards))):
        picked |= 1 << any_of(stream, cards & ~picked)
    return picked


@inline
def unseen_by(view: Record) -> int:
    """The cards that may be in the stock or hidden in another hand."""
    known = view.hand | view.pile
    for seat in range(view.players):
        known |= view.taken[seat]
    return int(ALL_CARDS & ~known)
