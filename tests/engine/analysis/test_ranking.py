import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import entropy

from knocklab.analysis.bimatrix import equilibria
from knocklab.analysis.ranking import Field, ranks, square, tied_for_best
from knocklab.analysis.zerosum import minimax, nash_mix


def field(pairs, size, stderr=0.01):
    noise = square(np.eye(len(pairs)) * stderr, size)
    return Field(square(np.array(pairs, float), size), noise, 1000)


def test_minimax_of_a_textbook_matrix():
    mix, value = minimax(np.array([[3.0, -1], [-2, 1]]))
    assert (*mix, value) == pytest.approx((3 / 7, 4 / 7, 1 / 7))


def test_weighted_rock_paper_scissors():
    ranked = field([1, -2, 3], 3)  # A beats B by 1, C beats A by 2, B beats C by 3
    assert ranked.cycles == [(0, 1, 2)]
    assert ranked.nash.mean == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    assert (ranked.nash.low < ranked.nash.mean).all()
    assert ranked.against(ranked.nash.mean).mean == pytest.approx([0, 0, 0])
    assert ranked.dominators == [[], [], []]


def test_a_cycle_within_the_noise_is_not_claimed():
    assert field([1, -0.01, 3], 3).cycles == []


def test_a_cycle_of_four_with_no_triangle():
    [cycle] = field([1, 0, -1, 1, 0, 1], 4).cycles
    assert np.roll(cycle, -cycle.index(0)).tolist() == [0, 1, 2, 3]


def test_a_ladder_has_sure_ranks_and_dominated_entries():
    ranked = field([1, 2, 1], 3)
    assert [each.tolist() for each in ranks(ranked)] == [[1, 2, 3]] * 3
    assert tied_for_best(ranked).tolist() == [True, False, False]
    assert ranked.dominators == [[], [0], [0, 1]]


@given(
    # With odd entries a round robin has one equilibrium.
    st.lists(st.sampled_from(range(-49, 50, 2)), min_size=10, max_size=10),
    st.integers(0, 4),
    st.integers(0, 5),
)
def test_a_duplicate_moves_no_score_against_the_mix(pairs, twin, place):
    matrix = square(np.array(pairs, float), 5)
    entries = np.insert(np.arange(5), place, twin)
    larger = matrix[np.ix_(entries, entries)]
    mix, larger_mix = nash_mix(matrix), nash_mix(larger)
    assert (matrix @ mix).max() == pytest.approx(0, abs=1e-6)
    assert np.bincount(entries, larger_mix) == pytest.approx(mix)
    assert larger @ larger_mix == pytest.approx((matrix @ mix)[entries], abs=1e-6)


@pytest.mark.parametrize(
    ("pairs", "size", "mix"),
    [
        ([0, 1, 2], 3, [1 / 2, 1 / 2, 0]),
        ([0, 1, -3], 3, [3 / 4, 1 / 4, 0]),  # more of the second would let the third win
        ([0, 0, 0], 3, [1 / 3] * 3),
        ([1, -1, 0, 1, 0, 0], 4, [1 / 4] * 4),  # rock, paper, scissors and one that ties all
    ],
)
def test_the_mix_of_greatest_entropy(pairs, size, mix):
    assert nash_mix(square(np.array(pairs, float), size)) == pytest.approx(mix, abs=1e-7)


@given(st.lists(st.integers(-1, 2), min_size=15, max_size=15), st.permutations(range(6)))
def test_no_blend_of_equilibria_has_more_entropy_and_no_order_matters(pairs, order):
    matrix = square(np.array(pairs, float), 6)
    mix = nash_mix(matrix)
    assert (matrix @ mix).max() < 1e-7
    assert nash_mix(matrix[np.ix_(order, order)]) == pytest.approx(mix[order], abs=1e-6)
    whole = matrix.astype(int).astype(object)
    for each in equilibria(whole, whole):
        assert entropy(0.99 * mix + 0.01 * each.mixes[0].astype(float)) < entropy(mix) + 1e-7


def test_among_equals_claims_are_false_one_time_in_twenty_at_most():
    rng, runs = np.random.default_rng(1), 400
    fields = [field(rng.normal(size=28), 8, stderr=1) for _ in range(runs)]
    assert sum(not tied_for_best(each)[0] for each in fields) <= 0.05 * runs
    assert sum((ranks(each)[1] > 1).any() for each in fields) <= 0.05 * runs
