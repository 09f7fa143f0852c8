from fractions import Fraction
from itertools import combinations, product

import nashpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from engine.analysis.bimatrix import equilibria, measured_outlook, outlook

# Few values, so that most of these games have ties.
shapes = st.tuples(st.just(2), st.integers(1, 4), st.integers(1, 4))
games = arrays(float, shapes, elements=st.integers(-2, 2), fill=st.nothing())


def rounded(mixes):
    return tuple(tuple(Fraction(share).limit_denominator(1000) for share in mix) for mix in mixes)


def corners(theirs):
    """By trying every choice of constraints that could hold with equality."""
    size = theirs.shape[1]
    sides = np.vstack([theirs + 3, -np.eye(size)])
    bounds = np.array([1] * len(theirs) + [0] * size)
    for tight in map(list, combinations(range(len(sides)), size)):
        if abs(np.linalg.det(sides[tight])) > 0.5:
            point = np.linalg.solve(sides[tight], bounds[tight])
            if point.any() and (sides @ point <= bounds + 1e-9).all():
                yield point / point.sum()


@given(games)
def test_all_extreme_equilibria_are_found_once(game):
    first, second = game[0], game[1].T
    expected = {
        rounded((x, y))
        for x, y in product(corners(second), corners(first))
        if x @ first @ y >= max(first @ y) - 1e-9 and y @ second @ x >= max(second @ x) - 1e-9
    }
    assert sorted(rounded(each.mixes) for each in equilibria(first, second)) == sorted(expected)


@pytest.mark.parametrize("seed", range(5))
def test_equilibria_equal_those_of_nashpy_alone(seed):
    first, second = np.random.default_rng(seed).normal(size=(2, 4, 5))
    expected = map(rounded, nashpy.Game(first, second).vertex_enumeration())
    assert {rounded(each.mixes) for each in equilibria(first, second.T)} == set(expected)


def test_a_coordination_game_at_the_size_limit_has_one_for_every_subset():
    assert len(equilibria(np.eye(10), np.eye(10))) == 2**10 - 1


@given(games)
def test_a_zero_sum_game_pays_its_value_in_every_equilibrium(game):
    first, second = game[0], -game[0].T
    value = float(outlook(first).value.mean)
    assert outlook(second).value.mean == pytest.approx(-value)
    for each in equilibria(first, second):
        assert each.payoffs == pytest.approx((value, -value))


def test_a_measured_lead_dominates_only_beyond_the_noise():
    own = np.array([[0.3, 0.5], [0.2, 0.1]])
    sure, unsure = (measured_outlook(own, np.full((2, 2), half)) for half in (0.01, 0.2))
    assert (sure.dominant, unsure.dominant) == (0, None)
    assert (sure.mix.low[0], unsure.mix.low[0] < 1) == (1, True)
    assert (sure.value.low, sure.value.high) == pytest.approx((0.29, 0.31), abs=0.002)
