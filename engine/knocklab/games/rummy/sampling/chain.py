"""One guess: deal the unknown cards at random, and then exchange them for a while.

An exchange is kept as in Metropolis's method, by a score of weighted traits. The chain is short and
leans towards melds. That leaves no bias, because the weights are fitted to this very chain.
All sums are integers, so that every machine guesses alike.
"""

import numpy as np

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
from knocklab.kernel.bits import quick_nth
from knocklab.kit import MAX_SEATS, Array, Record, below, count, inline, kernel, lowest
from knocklab.kit.cards import EVERY_SUIT

STEPS_A_TURN, MOST_STEPS = 40, 240  # for each opponent
STEPS_A_DISCARD = 10  # whose place is not known
MELD_TRIES = 20
UNIT = 4096  # a weight of 1
_LEEWAYS = (-UNIT * np.log((np.arange(4096) + 0.5) / 4096)).astype(np.int64)
_LEVELS = np.array([0, 2, 4, 7, 10, 14, 19, 24, 29, 34, 39, 49])  # of deadwood
_NAMED = 40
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


@inline
def _winners(hand: int, loose: int, aces: int) -> int:
    """The cards that would leave no deadwood."""
    winners, rest = 0, outs(hand if count(loose) == 1 else loose, aces) & ~hand
    while rest and count(loose) <= 3:
        card = rest & -rest
        rest ^= card
        winners |= card * (count(loose_cards(hand | card, aces)) <= 1)
    return winners


@kernel
def note_traits(layout: Record, seat: int, stage: int, traits: Array) -> None:
    """Of a seat's hand and discards. `stage` is the number of turns that the weights are for."""
    hand, thrown, taken = layout.places[seat], layout.places[THROWN + seat], layout.taken[seat]
    mine, aces = layout.places[0], layout.high_aces
    loose = loose_cards(hand, aces)
    left, awaited = points(loose), outs(hand, aces)
    passed = layout.places[THROWN + (seat - 1) % layout.players] if seat else 0
    wanted, live = outs(mine, aces), ~(hand | mine | layout.pile | thrown | passed)
    later = turns_had(layout.turn, layout.players, seat) - stage

    traits[0], traits[1], traits[2] = left, count(loose), points(hand)
    traits[3], traits[4] = left * later, left * count(taken)
    traits[5] = left * count(layout.taken[0])
    traits[6], traits[7] = count(loose) <= 2, count(in_sets(hand))
    traits[8], traits[9] = points(dearest(loose)), count(with_company(loose, aces))
    traits[10], traits[11] = count(loose & LOW_CARDS), count(loose & taken)
    traits[12] = count(outs(loose, aces) & live)
    traits[13], traits[14] = count(awaited & thrown), count(awaited & passed)
    traits[15], traits[16] = count(awaited & layout.pile), count(awaited & mine)
    traits[17] = count(loose & _above(thrown))
    traits[18] = count(loose & _above(layout.last)) * (seat == layout.players - 1)
    traits[19] = count(hand & ranks_of(thrown) * EVERY_SUIT)
    traits[20] = count(hand & neighbours(thrown))
    traits[21] = left * points(layout.last)
    traits[22], traits[23] = points(thrown), count(thrown & TEN_POINTERS)
    traits[24], traits[25] = count(thrown & LOW_CARDS), count(thrown & wanted)
    traits[26], traits[27] = count(with_company(thrown, aces)), count(thrown & _near(mine))
    traits[28], traits[29] = left * layout.deadwood // 8, left * count(mine & LOW_CARDS)
    traits[30], traits[31] = count(loose & wanted), count(hand & wanted)
    traits[32], traits[33] = count(loose) == 1, count(loose) == 3
    traits[34] = count(awaited & live)
    winners = _winners(hand, loose, aces) if seat else 0
    traits[35], traits[36] = count(winners & live), count(winners & mine)
    traits[38], traits[39] = count(winners & layout.loose), winners & live != 0
    traits[37] = (count(loose) <= 2) * later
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
def _meld_takes(layout: Record, seat: int, free: int, stream: Record) -> int:
    """Gives a seat partners for the cards that it took, which exchanges are slow to find."""
    rest, aces = layout.taken[seat], layout.high_aces
    while rest:
        card = rest & -rest
        rest ^= card
        near = _near(card) | neighbours(neighbours(card, aces), aces)
        for _ in range(MELD_TRIES):
            hand = layout.places[seat]
            if not loose_cards(hand, aces) & card:
                break
            pair = _one_of(stream, near & (free | hand)) | _one_of(stream, near & (free | hand))
            if (
                count(hand | pair) <= layout.sizes[seat]
                and not loose_cards(hand | pair, aces) & card
            ):
                layout.places[seat] |= pair
                free &= ~pair
    return free


@inline
def _deal(layout: Record, stream: Record) -> int:
    """Returns how many cards of the pile it had to place."""
    free, room = ALL_CARDS & ~layout.fixed & ~layout.pile, 0
    for seat in range(layout.players):
        free = _meld_takes(layout, seat, free, stream) if seat else free
        room += layout.sizes[THROWN + seat] - count(layout.places[THROWN + seat])
    pile = layout.pile & ~layout.fixed
    free |= pile
    while count(pile) < room:
        one, other = _one_of(stream, free & ~pile), _one_of(stream, free & ~pile)
        pile |= one if points(one) >= points(other) else other  # most discards are dear
    for place in range(STOCK):
        while count(layout.places[place]) < layout.sizes[place]:
            card = _one_of(stream, free & (pile if place >= THROWN else ~pile))
            layout.places[place] |= card
            free ^= card
    layout.places[STOCK] = free
    return room


@inline
def _propose(layout: Record, in_pile: bool, stream: Record) -> tuple[int, int, int]:
    """A place, a card of it, and a card from elsewhere. Either may be none."""
    place, way = 1 + below(stream, layout.players - 1), below(stream, 6)
    if in_pile:
        place, way = THROWN + below(stream, layout.players), 0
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


@inline
def _concerned(place: int) -> int:
    """The set of seats whose traits depend on a place. A discard was offered to the next seat."""
    if place < THROWN:
        return 1 << place
    return 0 if place == STOCK else 3 << place - THROWN


@kernel
def guess(layout: Record, stage: int, weights: Array, stream: Record, scratch: Array) -> None:
    """Fill a layout that holds only what is known. `scratch` has room for traits and scores."""
    for_pile = STEPS_A_DISCARD * _deal(layout, stream)
    steps = for_pile + min(STEPS_A_TURN * stage, MOST_STEPS) * (layout.players - 1)
    scores, trials = scratch[TRAITS:], scratch[TRAITS + MAX_SEATS :]
    for seat in range(layout.players):
        scores[seat] = _score(layout, seat, stage, weights, scratch)
    for _ in range(steps):
        place, going, coming = _propose(layout, below(stream, steps) < for_pile, stream)
        if not (going and coming):
            continue
        source = STOCK
        while not layout.places[source] & coming:
            source -= 1
        if coming & layout.pile and not going & layout.pile:
            continue
        layout.places[place] ^= going | coming
        layout.places[source] ^= going | coming
        changed, gain = _concerned(place) | _concerned(source), 0
        for seat in range(layout.players):
            is_new = changed >> seat & 1
            trials[seat] = _score(layout, seat, stage, weights, scratch) if is_new else scores[seat]
            gain += trials[seat] - scores[seat]
        if gain + _LEEWAYS[below(stream, len(_LEEWAYS))] > 0:
            scores, trials = trials, scores
        else:
            layout.places[place] ^= going | coming
            layout.places[source] ^= going | coming


def new_scratch() -> Array:
    return np.zeros(TRAITS + 2 * MAX_SEATS, np.int64)
