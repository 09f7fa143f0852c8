"""Plausible hidden cards, for advice.

A guess names every card that the opponent got unseen, and when: a place for each card of the deal,
and one for each draw from the stock. It is likely if a sensible player with those cards would have
taken, passed, discarded and played on as this one did. Each guess is the end of a Metropolis chain
of its own, so guesses are independent, as the intervals of advice assume.
"""

import numpy as np

from knocklab.games.cards import EVERY_SUIT
from knocklab.games.gin.rules import observe
from knocklab.games.rummy.melds import (
    deadwood,
    dearest,
    neighbours,
    outs,
    points,
    ranks_of,
    weigh_discards,
)
from knocklab.games.rummy.stock import restock, some_of, unseen_by
from knocklab.kernel.bits import count
from knocklab.kernel.jit import kernel
from knocklab.kernel.records import Array, Record, record
from knocklab.kernel.streams import any_of, below
from knocklab.model.game import Assumed
from knocklab.model.parameters import with_defaults

STEPS_A_TURN = 90  # of the chain, for each turn that the opponent has had
MOST_TURNS = 12  # that lengthen the chain
# How unlikely each departure from sensible play is, as minus the logarithm of its odds.
# They are set so that imagined hands hold as much deadwood as real ones.
PASSED_A_MELD, TOOK_NO_MELD, KEPT_MORE, A_POINT_KEPT = 6.0, 8.0, 4.0, 0.8
DID_NOT_KNOCK, DID_NOT_GO_GIN, IMPOSSIBLE = 4.0, 20.0, 1e9
LOT_AMONG = np.log(np.maximum(np.arange(12), 1))  # so many equal discards

# One turn of the opponent's. Its cards are sets, and `offered` is empty if the pile was not.
PAST_TURN = record(offered=np.int64, took=np.bool_, discard=np.int64)


@kernel
def _past_turns(view: Record, past: Array) -> int:
    found = 0
    for index in range(view.table_turn - 1):
        turn = view.turns[index]
        if turn.seat != view.seat:
            before = 1 << int(view.turns[index - 1].discard) if index else view.upcard
            past[found].offered, past[found].took = before, turn.took
            past[found].discard = 1 << int(turn.discard)
            found += 1
    return found


@kernel
def _surprise(places: Array, size: int, past: Array, knocks_at: int, most: float) -> float:
    """How unlikely the opponent's play is with these cards. It stops counting above `most`."""
    hand, surprise = 0, 0.0
    for place in range(size):
        hand |= places[place]
    for turn in past:
        melds = outs(hand) & turn.offered != 0
        if turn.took:
            surprise += 0 if melds else TOOK_NO_MELD * min(points(turn.offered) / 5, 1)
            hand |= turn.offered
        else:
            surprise += PASSED_A_MELD * melds
            hand |= places[size]
            size += 1
        if not hand & turn.discard:
            return IMPOSSIBLE
        best, left = weigh_discards(hand, hand & ~turn.offered)
        hand ^= turn.discard
        if best & turn.discard:
            surprise += LOT_AMONG[count(best)]
        else:
            more = deadwood(hand) - left
            surprise += KEPT_MORE + A_POINT_KEPT * more
            left += more
        if left <= knocks_at:
            surprise += DID_NOT_KNOCK if left else DID_NOT_GO_GIN
        if surprise > most:
            break
    return surprise


@kernel
def _partners(past: Array, free: int, stream: Record) -> int:
    """Cards that make melds of those that were taken. The chain would be slow to find them."""
    held = 0
    for turn in past:
        if not turn.took:
            continue
        card = turn.offered
        near = ranks_of(card) * EVERY_SUIT | neighbours(card | neighbours(card))
        for _ in range(12):
            pair = some_of(stream, near & (free | held), 2)
            if outs(held) & card or outs(pair) & card:
                held |= card if outs(held) & card else card | pair
                break
    return held & free


@kernel
def _first_guess(places: Array, size: int, past: Array, free: int, stream: Record) -> int:
    """Each discard arrives as late as it can. Returns the number of places."""
    places[:] = 0
    known = 0
    for turn in past:
        known |= turn.offered * turn.took
        size += not turn.took
        if not known & turn.discard:
            place = size - 1
            while places[place]:
                place -= 1
            places[place] = turn.discard
        known &= ~turn.discard
    partners = _partners(past, free, stream)
    for place in range(size):
        if not places[place]:
            places[place] = 1 << any_of(stream, partners & free or free)
            free ^= places[place]
    return size


@kernel
def _hidden_cards(
    places: Array, size: int, past: Array, unseen: int, knocks_at: int, stream: Record
) -> int:
    used, held = _first_guess(places, size, past, unseen, stream), 0
    for place in range(used):
        held |= places[place] & unseen
    surprise = _surprise(places, size, past, knocks_at, IMPOSSIBLE)
    for _ in range(STEPS_A_TURN * min(len(past), MOST_TURNS)):
        one, other = below(stream, used), used  # the place after the last stands for the stock
        if places[one] & unseen and below(stream, 4):
            places[other] = 1 << any_of(stream, unseen ^ held)
        else:
            other = below(stream, used)
            if not (places[one] ^ places[other]) or max(one, other) < size:
                continue
        places[one], places[other] = places[other], places[one]
        most = surprise - np.log((below(stream, 1 << 30) + 1) / (1 << 30))
        trial = _surprise(places, size, past, knocks_at, most)
        if trial > most:
            places[one], places[other] = places[other], places[one]
            continue
        surprise = trial
        if other == used:
            held ^= places[one] | places[other]
    return held


@kernel
def _imagine_all(
    worlds: Array, seat: int, telling: bool, knock: int, past: Array, stream: Record
) -> None:
    view, other = observe(worlds[0], seat), 1 - seat
    past = past[: _past_turns(view, past)]
    unseen, size = unseen_by(view), worlds[0].rules.hand_size
    knocks_at = min(knock, view.limit) if view.knocking else -1
    places = np.zeros(53, np.int64)
    for index in range(len(worlds)):
        world = worlds[index]
        observe(world, seat)
        hand = view.taken[other]
        if telling:
            hand |= _hidden_cards(places, size, past, unseen, knocks_at, stream)
        hand |= some_of(stream, unseen & ~hand, count(world.hands[other]) - count(hand))
        world.hands[other] = hand
        world.deadwood[other] = world.dealt_deadwood[other] = deadwood(hand)
        if count(hand) > size:
            best, world.deadwood[other] = weigh_discards(hand, hand & ~view.barred)
            world.knock_discard[other] = dearest(best)
        for turn in range(view.table_turn - 1):
            if view.turns[turn].seat == other and not view.turns[turn].took:
                world.drawn[turn] = view.turns[turn].discard  # which card it was is hidden too
        restock(world, unseen & ~hand, stream)


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    """A strategy without a `knock` is taken to wait for gin when it likes."""
    strategy, values = assumed[1 - seat]
    knock = with_defaults(strategy.parameters, values).get("knock", 0)
    knock = knock if isinstance(knock, int) else 0
    past = np.zeros(len(worlds[0]["drawn"]), PAST_TURN)
    _imagine_all(worlds, seat, strategy.telling, knock, past, stream)
