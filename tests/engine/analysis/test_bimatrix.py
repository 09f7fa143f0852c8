from fractions import Fraction
from itertools import combinations, product

import nashpy
import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra.numpy import arrays

from knocklab.analysis import bimatrix
from knocklab.analysis.bimatrix import equilibria, measured_outlook, outlook
from knocklab.analysis.polytope import Corner
from knocklab.analysis.zerosum import minimax

# Few values, so that most of these games have ties.
shapes = st.tuples(st.just(2), st.integers(1, 4), st.integers(1, 4))
games = arrays(int, shapes, elements=st.integers(-2, 2), fill=st.nothing())


def exact(table):
    return np.vectorize(Fraction, [object])(table.tolist())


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
    found = equilibria(exact(first), exact(second))
    assert sorted(rounded(each.mixes) for each in found) == sorted(expected)


@pytest.mark.parametrize("seed", range(5))
def test_equilibria_equal_those_of_nashpy_alone(seed):
    first, second = np.random.default_rng(seed).normal(size=(2, 4, 5))
    expected = map(rounded, nashpy.Game(first, second).vertex_enumeration())
    found = equilibria(exact(first), exact(second.T))
    assert {rounded(each.mixes) for each in found} == set(expected)


def test_a_coordination_game_at_the_size_limit_has_one_for_every_subset():
    assert len(equilibria(exact(np.eye(10)), exact(np.eye(10)))) == 2**10 - 1


@given(games)
def test_a_zero_sum_game_pays_its_value_in_every_equilibrium(game):
    first, second = exact(game[0]), exact(-game[0].T)
    value = outlook(first).value.mean.item()
    assert value == pytest.approx(minimax(game[0].astype(float))[1])
    assert outlook(second).value.mean == -value
    assert {each.payoffs for each in equilibria(first, second)} == {(value, -value)}


def test_a_game_of_nothing_but_ties_at_the_size_limit():
    assert len(equilibria(*exact(np.zeros((2, 10, 10))))) == 100


def test_a_false_equilibrium_is_never_returned(monkeypatch):
    monkeypatch.setattr(bimatrix, "corners", lambda _: [Corner((0, 1), 0b10, 0b11)])
    with pytest.raises(ArithmeticError):
        equilibria(*exact(np.array([[[1, 1], [0, 0]]] * 2)))


def test_a_measured_lead_dominates_only_beyond_the_noise():
    own = np.array([[0.3, 0.5], [0.2, 0.1]])
    sure, unsure = (measured_outlook(own, np.full((2, 2), half)) for half in (0.01, 0.2))
    assert (sure.dominant, unsure.dominant) == (0, None)
    assert (sure.mix.low[0], unsure.mix.low[0] < 1) == (1, True)
    assert (sure.value.low, sure.value.high) == pytest.approx((0.29, 0.31), abs=0.002)
