"""How `champion` expects its own team to play on: a small network that scores each legal card.

Each feature picks one row of weights, and the rows add up to the hidden units. The first half of
those speaks for the card and the second half against. Whole numbers make it the same anywhere.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from knocklab.games.klaverjas.deck import ACES, TENS, in_sequence, roem_of, unseen, worth
from knocklab.games.klaverjas.rules import legal_cards, may_hold, taken
from knocklab.games.klaverjas.strategies.club import holds_trick
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.trick import beating, from_up, seat_after, suit_of
from knocklab.kit import SUIT_BITS, Array, Record, count, highest, inline, kernel, lowest, record


class TurnFeatures(NamedTuple):
    """Each is a row number, into which a few small facts are packed."""

    setting: int  # place in the trick, erratic opponents, being the makers, the variant
    progress: int  # tricks played, and whether a pit is still possible
    trump_counts: int  # its own, and those unseen
    trump_control: int  # who may hold trumps, and how high its best one stands
    lead: int  # in points
    trick_so_far: int  # plain, trump or ruffed, and whether the partner holds it
    stake: int  # the points on the table
    suit_led: int  # who may follow it, and how many are unseen


class CardFeatures(NamedTuple):
    """The first six also hold the card's role: trump or plain, leading or following."""

    rank: int
    standing: int  # unseen cards and its own above it
    holding: int  # its length in the suit, and how high its best card there stands
    suit_unseen: int
    suit_holders: int
    ten_and_ace: int  # of the suit: held or unseen
    outcome: int  # it takes the trick, its team should keep that, and the roem that falls
    roem_risk: int  # unseen cards that would complete a run
    neighbours: int  # unseen cards up to two ranks away
    threats: int  # who may beat it, by suit and by trump


OF_TURN, OF_CARD = len(TurnFeatures._fields), len(CardFeatures._fields)
ROWS, UNITS = 64, 32
SHAPE = (OF_TURN + OF_CARD, ROWS, UNITS)
FILE = "klaverjas/policy_network.npy"

POLICY_NETWORK = record(weights=(np.int16, SHAPE), turn=(np.int16, UNITS), card=(np.int16, UNITS))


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
def turn_features(view: Record, erratic: bool) -> TurnFeatures:
    trump, team, place = view.trump, view.seat & 1, view.played % SEATS
    trumps, makes = view.hand & trump, team == view.maker & 1
    lead = min(max((taken(view, team) - taken(view, 1 - team)) // 20 + 7, 0), 15)
    trick = 0
    if place:
        trick = 1 + (view.led != trump) + (view.led >> view.best & 1 == 0)
        trick += 4 * (view.winner == seat_after(view.seat, 2))
    return TurnFeatures(
        setting=place + 4 * erratic + 8 * makes + 16 * view.amsterdam,
        progress=view.played // SEATS + 8 * makes + 16 * (view.tricks[1 - (view.maker & 1)] == 0),
        trump_counts=min(count(trumps), 7) + 8 * min(count(unseen(view) & trump), 7),
        trump_control=_holders(view, trump)
        + 8 * (1 + _standing(view, highest(trumps)) if trumps else 0),
        lead=lead + 16 * makes,
        trick_so_far=trick + 8 * place,
        stake=min(worth(view.trick) // 4, 15),
        suit_led=_holders(view, view.led) + 8 * min(count(unseen(view) & view.led), 7),
    )


@inline
def card_features(view: Record, card: int) -> CardFeatures:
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
    return CardFeatures(
        rank=card % SUIT_BITS + 16 * role,
        standing=_standing(view, card) + 4 * min(count(held & from_up(card)) - 1, 3) + 16 * role,
        holding=min(count(held), 4) - 1 + 4 * _standing(view, highest(held)) + 16 * role,
        suit_unseen=min(count(out), 7) + 8 * role,
        suit_holders=_holders(view, suit) + 8 * role,
        ten_and_ace=tops + 16 * role,
        outcome=place + 4 * takes + 8 * holds + 16 * min(roem_of(trick, trump) // 20, 3),
        roem_risk=min(count(closing), 3) + 4 * place + 16 * holds,
        neighbours=near & 3 | near >> 1 & 12 | 16 * place,
        threats=_holders(view, threats & (view.led or suit)) + 8 * _holders(view, threats & trump),
    )


@kernel
def look_at_turn(policy: Record, view: Record, erratic: bool) -> None:
    rows = turn_features(view, erratic)
    for unit in range(UNITS):
        total = 0
        for feature in range(OF_TURN):
            total += policy.weights[feature, np.uint64(rows[feature]), unit]
        policy.turn[unit] = total


@kernel
def score(policy: Record, view: Record, card: int) -> int:
    rows = card_features(view, card)
    for unit in range(UNITS):
        total = int(policy.turn[unit])
        for feature in range(OF_CARD):
            total += policy.weights[OF_TURN + feature, np.uint64(rows[feature]), unit]
        policy.card[unit] = total
    merit = 0
    for unit in range(UNITS // 2):
        merit += max(policy.card[unit], 0) - max(policy.card[unit + UNITS // 2], 0)
    return merit


@kernel
def best_card(policy: Record, view: Record, erratic: bool) -> int:
    cards = legal_cards(view)
    best, most = lowest(cards), -(1 << 30)
    if count(cards) > 1:
        look_at_turn(policy, view, erratic)
        while cards:
            merit = score(policy, view, lowest(cards))
            if merit > most:
                best, most = lowest(cards), merit
            cards &= cards - 1
    return best
