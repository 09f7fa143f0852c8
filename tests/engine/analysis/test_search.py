import os
import subprocess
import sys

import numpy as np
import pytest

from knocklab.analysis.search import GENERATIONS, search, search_in_batches


def one_by_one(score, sizes, start, trials):
    seen = {}
    search(lambda point: seen.setdefault(point, score(point)), sizes, start, trials, seed=1)
    return seen


def in_batches(score, sizes, start, trials):
    batches = []

    def scores(points):
        batches.append(points)
        return list(map(score, points))

    search_in_batches(scores, sizes, start, trials, seed=1)
    points = [point for batch in batches for point in batch]
    assert len(set(points)) == len(points)
    assert ((np.array(points) >= 0) & (np.array(points) < sizes)).all()
    assert len(batches) <= GENERATIONS
    return {point: score(point) for point in points}


both_ways = pytest.mark.parametrize("tried", [one_by_one, in_batches])


@both_ways
def test_a_small_box_is_tried_whole_from_its_start(tried):
    points = list(tried(sum, [3, 4], (1, 2), 50))
    assert (points[0], len(points)) == ((1, 2), 12)


@both_ways
def test_a_large_box_gets_its_trials_and_nears_the_peak(tried):
    peak = np.array([70, 20, 45, 0])
    seen = tried(lambda point: -np.sum((point - peak) ** 2), [101] * 4, (50,) * 4, 400)
    assert len(seen) == 400
    assert np.abs(max(seen, key=seen.get) - peak).max() <= 4


@both_ways
def test_a_flat_box_still_ends(tried):
    assert len(tried(lambda _: 0.0, [2] * 6, (0,) * 6, 63)) == 63


NINE_KNOCKS = """
from knocklab.analysis.search import search_in_batches
def scores(points):
    print(points)
    return [-sum((value - 3 * turn) ** 2 for turn, value in enumerate(it)) for it in points]
for seed in range(5):
    search_in_batches(scores, [101] * 9, (25,) * 9, 20, seed)
"""


def test_a_seed_gives_the_same_trials_on_an_older_processor():
    here, older = (
        subprocess.check_output([sys.executable, "-c", NINE_KNOCKS], env={**os.environ, **blas})
        for blas in ({}, {"OPENBLAS_CORETYPE": "Prescott"})
    )
    assert here.count(b"(") == 5 * 20
    assert here == older
