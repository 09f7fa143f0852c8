import numpy as np

from knocklab.analysis.search import search


def tried(score, sizes, start, trials):
    seen = {}
    search(lambda point: seen.setdefault(point, score(point)), sizes, start, trials, seed=1)
    return seen


def test_a_small_box_is_tried_whole_from_its_start():
    points = list(tried(sum, [3, 4], (1, 2), 50))
    assert (points[0], len(points)) == ((1, 2), 12)


def test_a_large_box_gets_its_trials_and_nears_the_peak():
    peak = np.array([70, 20, 45, 0])
    seen = tried(lambda point: -np.sum((point - peak) ** 2), [101] * 4, (50,) * 4, 400)
    assert len(seen) == 400
    assert np.abs(max(seen, key=seen.get) - peak).max() <= 4


def test_a_flat_box_still_ends():
    assert len(tried(lambda _: 0.0, [2] * 6, (0,) * 6, 63)) == 63
