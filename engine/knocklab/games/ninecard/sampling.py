"""Plausible hidden cards, for advice.

Late in a round an opponent's hand is far better than a random one. So each is dealt afresh and
played through as many turns as its owner has had, and it is kept if the assumed strategy would
have knocked just when the owner did.
"""

import numpy as np

from knocklab.games.cards import EVERY_SUIT
from knocklab.games.ninecard.rules import KNOCK, observe
from knocklab.games.ninecard.strategies import presets
from knocklab.games.ninecard.strategies.presets import TAKE_MELDS
from knocklab.games.rummy.melds import deadwood, in_melds, neighbours, points
from knocklab.games.rummy.stock import restock, some_of, unseen_by
from knocklab.kernel.bits import count
from knocklab.kernel.jit import kernel
from knocklab.kernel.records import NOBODY, Array, Record
from knocklab.kernel.streams import any_of, below
from knocklab.model.game import Assumed
from knocklab.model.parameters import packed

FAIR_TRIES = 48  # after these, one more hand is steered to fit
MOST_TURNS = 30  # of one imagined hand: later ones change little
NO_FIT = 0
# With the dear cards in the pile, the free ones are better than those that were really drawn.
# Wasting a few draws makes up for it: the rate is fitted to real hands.
IDLE_ONE_IN = 6


@kernel
def _decision(past: Record, hand: int, has_drawn: bool, params: Record, stream: Record) -> int:
    past.hand, past.has_drawn, past.deadwood = hand, has_drawn, deadwood(hand, past.high_aces)
    return presets.choose(past, params, stream, None)


@kernel
def _with_partners(taken: int, free: int, hand_size: int, high_aces: int, stream: Record) -> int:
    """The taken cards, each with others that make a meld of it, where there are any."""
    hand = rest = taken
    while rest:
        index = any_of(stream, rest)
        card = 1 << index
        rest ^= card
        near = EVERY_SUIT << index % 16 | card << 1 | card >> 1 | card << 2 | card >> 2
        if high_aces:
            near |= neighbours(card | neighbours(card, high_aces), high_aces)
        for _ in range(12):
            if in_melds(hand, high_aces) & card:
                break
            partners = some_of(stream, near & free & ~hand, 1)
            if not in_melds(hand | partners, high_aces) & card:
                partners |= some_of(stream, near & free & ~hand & ~partners, 1)
            if in_melds(hand | partners, high_aces) & card and count(hand | partners) <= hand_size:
                hand |= partners
    return hand


@kernel
def _played_hand(
    world: Record, seat: int, free: int, steer: bool, past: Record, params: Record, stream: Record
) -> int:
    """A hand out of the free cards after this seat's turns, or NO_FIT. Steering always fits."""
    seen = world.seen
    taken = seen.taken[seat]
    if count(taken) > world.hand_size:
        taken &= taken - 1  # a whole hand from the pile, and a discard is due
    knocked = seat == seen.knocker
    draws = min(world.own_turns[seat] - knocked, MOST_TURNS)
    kept = taken
    if params.draw == TAKE_MELDS:
        kept = _with_partners(taken, free, world.hand_size, seen.high_aces, stream)
    # The taken cards arrive at random turns, and until then others hold their places.
    spare = count(free & ~kept) - (world.hand_size - count(kept))
    to_take = some_of(stream, taken, min(draws, spare))
    hand = kept ^ to_take
    hand |= some_of(stream, free & ~hand, world.hand_size - count(hand))
    free &= ~hand
    first_turn = (seat - world.first_seat) % seen.players + 1

    for turn in range(draws + MOST_TURNS):
        past.own_turn = min(turn, draws) + 1
        past.table_turn = first_turn + (past.own_turn - 1) * seen.players
        past.stock_left = max(seen.stock_dealt - past.table_turn + 1, seen.stock_left)
        free_to_knock = seen.knocker == NOBODY or past.table_turn <= world.knock_turn
        knocks = free_to_knock and _decision(past, hand, False, params, stream) == KNOCK
        if turn >= draws and (knocks or not knocked):
            return int(hand)
        if not steer and (knocks or turn >= draws):
            return NO_FIT
        if to_take and below(stream, draws - turn) < count(to_take):
            card = some_of(stream, to_take, 1)
            to_take ^= card
        else:
            card = some_of(stream, free, int(turn >= draws or below(stream, IDLE_ONE_IN) > 0))
        if not card:
            continue
        # What was taken stays, and so do the cards that wait for it.
        holding = hand | card | to_take
        discard = 1 << _decision(past, holding, True, params, stream)
        if discard & taken:
            others = holding & ~taken
            discard = 1 << _decision(past, others & ~kept or others, True, params, stream)
        after = (hand | card) ^ discard
        too_soon = steer and turn + 1 < draws and not card & taken
        if not (too_soon and _decision(past, after, False, params, stream) == KNOCK):
            hand = after
            free &= ~card
    return int(hand)


@kernel
def _forgotten(unseen: int, number: int, stream: Record) -> int:
    """Discards that a typed-in position leaves out. Like most discards, they are dear."""
    gone = 0
    for _ in range(number):
        one, other = some_of(stream, unseen & ~gone, 1), some_of(stream, unseen & ~gone, 1)
        gone |= one if points(one) > points(other) else other
    return gone


@kernel
def _imagine_world(world: Record, seat: int, pasts: Array, params: Array, stream: Record) -> None:
    seen = observe(world, seat)
    free = unseen_by(seen)
    hidden = seen.stock_left
    for other in range(seen.players):
        if other != seat:
            hidden += count(world.hands[other] & ~seen.taken[other])
    free ^= _forgotten(free, count(free) - hidden, stream)

    past = pasts[0].seen
    past.knocker = NOBODY
    first = below(stream, seen.players)  # whoever comes first has the pick of the low cards
    for step in range(seen.players):
        other = (first + step) % seen.players
        if other == seat:
            continue
        hand, tries = NO_FIT, 0
        while hand == NO_FIT:
            steer = tries == FAIR_TRIES
            hand = _played_hand(world, other, free, steer, past, params[other], stream)
            tries += 1
        world.deadwood[other] = world.dealt_deadwood[other] = deadwood(hand, seen.high_aces)
        hand |= seen.taken[other]  # in the middle of a turn it holds one card more
        hand |= some_of(stream, free & ~hand, count(world.hands[other]) - count(hand))
        world.hands[other] = hand
        free &= ~hand

    restock(world, free, stream)


@kernel
def _imagine_all(worlds: Array, seat: int, params: Array, stream: Record) -> None:
    pasts = worlds[:1].copy()  # lends its view to the imagined turns
    for index in range(len(worlds)):
        _imagine_world(worlds[index], seat, pasts, params, stream)


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    """A strategy that is no preset is taken to have played as `conservative` does."""
    params = [
        packed(strategy.parameters, values)
        if strategy.choose is presets.choose
        else packed(presets.PARAMETERS, {})
        for strategy, values in assumed
    ]
    _imagine_all(worlds, seat, np.concatenate(params), stream)
