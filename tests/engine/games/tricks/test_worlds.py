from collections import Counter
from itertools import permutations
from math import prod

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import chisquare

from knocklab.games.tricks.worlds import BELIEF, chances, draw, know_nothing, scale, tally
from knocklab.kernel.records import STREAM

CARDS = (0, 3, 17, 20, 33, 50, 57)


def believed(seat, room, weights):
    """A belief, and its worlds by enumeration. `weights` is by other seat and card."""
    belief, others = np.zeros(1, BELIEF)[0], [(seat + steps) % 4 for steps in (1, 2, 3)]
    cards = CARDS[: sum(room)]
    know_nothing(belief, seat, sum(1 << card for card in cards))
    belief["room"][others] = room
    for other, row in zip(others, weights, strict=True):
        for card, weight in zip(cards, row, strict=False):
            scale(belief, other, 1 << card, weight)
    worlds = {}
    for holders in set(permutations(np.repeat(range(3), room).tolist())):
        hands = [0] * 4
        for card, holder in zip(cards, holders, strict=True):
            hands[others[holder]] |= 1 << card
        if weight := prod(weights[holder][index] for index, holder in enumerate(holders)):
            worlds[tuple(hands)] = weight
    return belief, worlds


@settings(max_examples=60)
@given(
    st.integers(0, 3),
    st.tuples(st.integers(1, 3), st.integers(0, 2), st.integers(0, 2)),
    st.tuples(*[st.tuples(*[st.sampled_from([1.0, 0.0, 0.25, 3.0])] * 7)] * 3),
)
def test_the_tally_and_the_chances_equal_enumeration(seat, room, weights):
    belief, worlds = believed(seat, room, weights)
    total = sum(worlds.values())
    assert tally(belief) == pytest.approx(total)
    if worlds:
        held = sum(
            w * (np.array(hands)[:, None] >> np.arange(64) & 1) for hands, w in worlds.items()
        )
        assert np.allclose(chances(belief), held / total)


@pytest.mark.parametrize("odds", [1.0, 3.0])
def test_sampling_is_unbiased(odds):
    weights = [[0, 0, 1, 1, odds, 1, 1], [1, odds, 1, 1, 1, 0, 1], [1, 1, 1 / odds, 1, 1, 1, 0]]
    belief, worlds = believed(2, (2, 3, 2), np.array(weights, float).tolist())
    stream, hands, drawn = np.zeros(1, STREAM)[0], np.zeros(4, np.int64), Counter()
    total = tally(belief)
    for _ in range(20_000):
        draw(belief, stream, hands)
        drawn[tuple(hands.tolist())] += 1
    assert drawn.keys() == worlds.keys()
    expected = [20_000 * weight / total for weight in worlds.values()]
    assert chisquare([drawn[world] for world in worlds], expected).pvalue > 0.001
