"""One guess: deal the unknown cards at random, and then exchange them for a while.

An exchange is kept as in Metropolis's method, by a score of weighted traits. The chain is short and
leans towards melds. That leaves no bias, because the weights are fitted to this very chain.
All sums are integers, so that every machine guesses alike.
"""

import numpy as np

from knocklab.games.cards import EVERY_SUIT
from knocklab.games.rummy.melds import (
    ALL_CARDS,
    ONE_SUIT,
    TEN_POINTERS,
    dearest,
    in_sets,
    loose_cards,
    neighbours,
    outs,
    points,
    ranks_of,
    with_company,
)
from knocklab.games.rummy.sampling.layouts import STOCK, THROWN, turns_had
from knocklab.kernel.bits import count, lowest, quick_nth
from knocklab.kernel.jit import inline, kernel
from knocklab.kernel.records import MAX_SEATS, Array, Record
from knocklab.kernel.streams import below

STEPS_A_TURN, MOST_STEPS = 40, 240  # for each opponent
UNIT = 4096  # a weight of 1
_LEEWAYS = (-UNIT * np.log((np.arange(4096) + 0.5) / 4096)).astype(np.int64)
_LEVELS = np.array([0, 2, 4, 7, 10, 14, 19, 24, 29, 34, 39, 49])  # of deadwood
_NAMED = 31
TRAITS = _NAMED + len(_LEVELS)
LOW_CARDS = 0x7 * EVERY_SUIT


@inline
def _above(card: int) -> int:
    """The cards of more points than the cheapest of these."""
    rank = lowest(ranks_of(card) | 1 << 9)
    return (ONE_SUIT >> rank + 1 << rank + 1) * EVERY_SUIT * (rank < 9)


@inline
def _near(cards: int) -> int:
    return ranks_of(cards) * EVERY_SUIT | neighbours(cards)


@kernel
def note_traits(layout: Record, seat: int, stage: int, traits: Array) -> None:
    """Of a seat's hand and discards. `stage` is the number of turns that the weights are for."""
    hand, thrown, taken = layout.places[seat], layout.places[THROWN + seat], layout.taken[seat]
    mine, aces = layout.places[0], layout.high_aces
    loose = loose_cards(hand, aces)
    left, awaited = points(loose), outs(hand, aces)
    passed = layout.places[THROWN + (seat - 1) % layout.players] & layout.fixed
    later = turns_had(layout.turn, layout.players, seat) - stage

    traits[0], traits[1], traits[2] = left, count(loose), points(hand)
    traits[3], traits[4] = left * later, left * count(taken)
    traits[5] = left * count(layout.taken[0])
    traits[6], traits[7] = count(loose) <= 2, count(in_sets(hand))
    traits[8], traits[9] = points(dearest(loose)), count(with_company(loose, aces))
    traits[10], traits[11] = count(loose & LOW_CARDS), count(loose & taken)
    traits[12] = count(outs(loose, aces) & ~hand & ~layout.pile)
    traits[13], traits[14] = count(awaited & thrown), count(awaited & passed)
    traits[15], traits[16] = count(awaited & layout.pile), count(awaited & mine)
    traits[17] = count(loose & _above(thrown))
    traits[18] = count(loose & _above(layout.last)) * (seat == layout.players - 1)
    traits[19] = count(hand & ranks_of(thrown) * EVERY_SUIT)
    traits[20] = count(hand & neighbours(thrown))
    traits[21] = left * points(layout.last)
    traits[22], traits[23] = points(thrown), count(thrown & TEN_POINTERS)
    traits[24], traits[25] = count(thrown & LOW_CARDS), count(thrown & outs(mine, aces))
    traits[26], traits[27] = count(with_company(thrown, aces)), count(thrown & _near(mine))
    traits[28], traits[29] = left * layout.deadwood // 8, left * count(mine & LOW_CARDS)
    traits[30] = count(loose & outs(mine, aces))
    for index in range(len(_LEVELS)):
        traits[_NAMED + index] = left <= _LEVELS[index]


@inline
def _score(layout: Record, seat: int, stage: int, weights: Array, traits: Array) -> int:
    note_traits(layout, seat, stage, traits)
    score = 0
    for index in range(TRAITS):
        score += weights[seat, index] * traits[index]
    return score


@inline
def _one_of(stream: Record, cards: int) -> int:
    return 1 << quick_nth(cards, below(stream, count(cards))) if cards else 0


@inline
def _deal(layout: Record, stream: Record) -> None:
    free = ALL_CARDS & ~layout.fixed
    room = 0
    for seat in range(layout.players):
        room += layout.sizes[THROWN + seat] - count(layout.places[THROWN + seat])
    pile = free & layout.pile
    while count(pile) < room:
        pile |= _one_of(stream, free & ~pile)
    for place in range(STOCK):
        while count(layout.places[place]) < layout.sizes[place]:
            card = _one_of(stream, free & (pile if place >= THROWN else ~pile))
            layout.places[place] |= card
            free ^= card
    layout.places[STOCK] = free


@inline
def _propose(layout: Record, stream: Record) -> tuple[int, int, int]:
    """A place, a card of it, and a card from elsewhere. Either may be none."""
    place, way = 1 + below(stream, layout.players - 1), below(stream, 6)
    if way == 0:
        place = THROWN + below(stream, layout.players)
    going, coming = layout.places[place] & ~layout.fixed, ALL_CARDS & ~layout.fixed
    if way >= 4:
        going &= loose_cards(layout.places[place], layout.high_aces)
    card = _one_of(stream, going)
    if way == 5:
        coming &= outs(layout.places[place] ^ card, layout.high_aces)
    if place < THROWN:
        coming &= ~layout.pile
    elif card & layout.pile:
        coming &= layout.pile
    return place, card, _one_of(stream, coming & ~layout.places[place])


@kernel
def guess(layout: Record, stage: int, weights: Array, stream: Record, scratch: Array) -> None:
    """Fill a layout that holds only what is known. `scratch` has room for traits and scores."""
    _deal(layout, stream)
    scores = scratch[TRAITS:]
    for seat in range(layout.players):
        scores[seat] = _score(layout, seat, stage, weights, scratch)
    for _ in range(min(STEPS_A_TURN * stage, MOST_STEPS) * (layout.players - 1)):
        place, going, coming = _propose(layout, stream)
        if not (going and coming):
            continue
        source = STOCK
        while not layout.places[source] & coming:
            source -= 1
        if coming & layout.pile and not going & layout.pile:
            continue
        layout.places[place] ^= going | coming
        layout.places[source] ^= going | coming
        seat = place % MAX_SEATS
        other = seat if source == STOCK else source % MAX_SEATS
        score = other_score = _score(layout, seat, stage, weights, scratch)
        gain = score - scores[seat]
        if other != seat:
            other_score = _score(layout, other, stage, weights, scratch)
            gain += other_score - scores[other]
        if gain + _LEEWAYS[below(stream, len(_LEEWAYS))] > 0:
            scores[seat], scores[other] = score, other_score
        else:
            layout.places[place] ^= going | coming
            layout.places[source] ^= going | coming


def new_scratch() -> Array:
    return np.zeros(TRAITS + MAX_SEATS, np.int64)
