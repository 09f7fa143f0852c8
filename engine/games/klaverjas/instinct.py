"""How `champion` expects its own team to play on: a small network that scores each legal card.

Each feature picks one row of weights, and the rows add up to the hidden units. The first half of
those speaks for the card and the second half against. Whole numbers make it the same anywhere.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from engine.games.cards import SUIT_BITS
from engine.games.klaverjas.club import holds_trick
from engine.games.klaverjas.deck import ACES, TENS, in_sequence, roem_of, worth
from engine.games.klaverjas.rules import legal_cards, may_hold, taken, unseen
from engine.games.tricks import SEATS
from engine.games.tricks.trick import beating, from_up, seat_after, suit_of
from engine.kernel.bits import count, highest, lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import Array, Record, record

OF_TURN, OF_CARD, ROWS, UNITS = 8, 10, 64, 32
SHAPE = (OF_TURN + OF_CARD, ROWS, UNITS)
FILE = "klaverjas/instinct.npy"

INSTINCT = record(weights=(np.int16, SHAPE), turn=(np.int16, UNITS), card=(np.int16, UNITS))


@cache
def trained_weights() -> Array:
    with (files("knocklab_data") / FILE).open("rb") as file:
        return np.asarray(np.load(file))


@inline
def _holders(view: Record, cards: int) -> int:
    """Three bits: which of the others may hold one of the cards."""
    left, partner = may_hold(view, 1) & cards != 0, may_hold(view, 2) & cards != 0
    return left + 2 * partner + 4 * (may_hold(view, 3) & cards != 0)


@inline
def _standing(view: Record, card: int) -> int:
    """How many unseen cards top it, up to 3."""
    return min(count(unseen(view) & from_up(card)), 3)


@inline
def turn_features(view: Record, erratic: bool) -> tuple[int, ...]:
    trump, team, place = view.trump, view.seat & 1, view.played % SEATS
    trumps, makes = view.hand & trump, team == view.maker & 1
    lead = min(max((taken(view, team) - taken(view, 1 - team)) // 20 + 7, 0), 15)
    trick = 0
    if place:
        trick = 1 + (view.led != trump) + (view.led >> view.best & 1 == 0)
        trick += 4 * (view.winner == seat_after(view.seat, 2))
    return (
        place + 4 * erratic + 8 * makes + 16 * view.amsterdam,
        view.played // SEATS + 8 * makes + 16 * (view.tricks[1 - (view.maker & 1)] == 0),
        min(count(trumps), 7) + 8 * min(count(unseen(view) & trump), 7),
        _holders(view, trump) + 8 * (1 + _standing(view, highest(trumps)) if trumps else 0),
        lead + 16 * makes,
        trick + 8 * place,
        min(worth(view.trick) // 4, 15),
        _holders(view, view.led) + 8 * min(count(unseen(view) & view.led), 7),
    )


@inline
def card_features(view: Record, card: int) -> tuple[int, ...]:
    trump, suit, place = view.trump, suit_of(card), view.played % SEATS
    held, out, trick = view.hand & suit, unseen(view) & suit, view.trick | 1 << card
    role = (suit == trump) + 2 * (place == 0)
    takes = place == 0 or beating(view.best, trump) >> card & 1 == 1
    holds = place != 0 and holds_trick(view, card, 0)
    threats = unseen(view) & beating(card if takes else view.best, trump)
    # The unseen cards that would make a run with two on the table, or that lie next to this one.
    run, others = in_sequence(trick), in_sequence(unseen(view))
    closing = others & (run << 1 & run << 2 | run << 1 & run >> 1 | run >> 1 & run >> 2)
    near = (others << 2) >> lowest(in_sequence(1 << card))
    tops = (
        (held & TENS != 0) + 2 * (held & ACES != 0) + 4 * (out & TENS != 0) + 8 * (out & ACES != 0)
    )
    return (
        card % SUIT_BITS + 16 * role,
        _standing(view, card) + 4 * min(count(held & from_up(card)) - 1, 3) + 16 * role,
        min(count(held), 4) - 1 + 4 * _standing(view, highest(held)) + 16 * role,
        min(count(out), 7) + 8 * role,
        _holders(view, suit) + 8 * role,
        tops + 16 * role,
        place + 4 * takes + 8 * holds + 16 * min(roem_of(trick, trump) // 20, 3),
        min(count(closing), 3) + 4 * place + 16 * holds,
        near & 3 | near >> 1 & 12 | 16 * place,
        _holders(view, threats & (view.led or suit)) + 8 * _holders(view, threats & trump),
    )


@kernel
def look_at_turn(instinct: Record, view: Record, erratic: bool) -> None:
    rows = turn_features(view, erratic)
    for unit in range(UNITS):
        total = 0
        for feature in range(OF_TURN):
            total += instinct.weights[feature, np.uint64(rows[feature]), unit]
        instinct.turn[unit] = total


@kernel
def score(instinct: Record, view: Record, card: int) -> int:
    rows = card_features(view, card)
    for unit in range(UNITS):
        total = int(instinct.turn[unit])
        for feature in range(OF_CARD):
            total += instinct.weights[OF_TURN + feature, np.uint64(rows[feature]), unit]
        instinct.card[unit] = total
    merit = 0
    for unit in range(UNITS // 2):
        merit += max(instinct.card[unit], 0) - max(instinct.card[unit + UNITS // 2], 0)
    return merit


@kernel
def best_card(instinct: Record, view: Record, erratic: bool) -> int:
    cards = legal_cards(view)
    best, most = lowest(cards), -(1 << 30)
    if count(cards) > 1:
        look_at_turn(instinct, view, erratic)
        while cards:
            merit = score(instinct, view, lowest(cards))
            if merit > most:
                best, most = lowest(cards), merit
            cards &= cards - 1
    return best
