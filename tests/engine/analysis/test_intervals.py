import numpy as np
import pytest
from scipy import stats

from knocklab.analysis import intervals
from knocklab.analysis.best import best_at_worst, best_on_average
from knocklab.analysis.intervals import Sums
from knocklab.play.executors.executor import play_chunk
from tests.support import experiment, played


def sums_of(totals, count):
    totals, deals = np.array(totals, float), len(totals)
    fields = deals * count, totals.sum(), deals * count**2, count * totals.sum(), totals @ totals
    return Sums(*(np.array([field], float) for field in fields))


def test_a_deal_is_one_observation():
    pair = "conservative", "aggressive"
    by_deal = play_chunk(experiment(*pair), 0, range(50)).kept["payoff"].reshape(-1, 2).mean(axis=1)
    row = played(*pair, rounds=100).matchups.iloc[0]
    assert (row["mean"], row["stderr"]) == pytest.approx((by_deal.mean(), stats.sem(by_deal)))
    assert (row["low"], row["high"]) == pytest.approx(
        stats.ttest_1samp(by_deal, 0).confidence_interval()
    )


@pytest.mark.parametrize("wins", [0, 100])
def test_a_clean_sweep_is_not_certainty(wins):
    _, _, low, high = intervals.rate(sums_of([1] * wins + [0] * (100 - wins), 1))
    expected = stats.binomtest(wins, 100).proportion_ci(method="wilson")
    assert (low[0], high[0]) == pytest.approx(expected)


def test_deals_that_all_came_out_alike_leave_doubt_unless_a_strategy_plays_itself():
    alike = played("conservative", "conservative:clock=own", rounds=20).matchups.iloc[0]
    assert alike["low"] < alike["mean"] == 0 < alike["high"]
    itself = played("conservative", "conservative", rounds=20).matchups.iloc[0]
    assert itself[["low", "mean", "high"]].tolist() == [0, 0, 0]


@pytest.mark.exhaustive
@pytest.mark.parametrize("length", [{"rounds": 600}, {"games": 100}])
def test_95_percent_intervals_cover_about_95_percent_of_the_time(length):
    pair, rules, runs = ("conservative:knock=20", "conservative:knock=40"), {"target": 30}, 250

    def figures(seed, scale=1):
        keys = {key: count * scale for key, count in length.items()}
        result = played(*pair, seed=seed, rules=rules, threads=1, **keys)
        names = ["payoff", "won", "turns", "knocked", "failed_knock", "deadwood_by_turn"]
        rows = [result.measure(name).iloc[3 if "by_turn" in name else 0] for name in names]
        return np.array([row[["low", "mean", "high"]] for row in rows], float).T

    truth = figures(seed=0, scale=3000)[1]
    covered = [
        (low <= truth) & (truth <= high) for low, _, high in map(figures, range(1, runs + 1))
    ]
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=3.3 * np.sqrt(0.95 * 0.05 / runs))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_the_best_and_its_ties_hold_the_true_best():
    rng = np.random.default_rng(1)
    truth = np.array([0.0, 0.0, -0.01, -2.0])[:, None, None]
    held = 0
    for _ in range(400):
        common = rng.normal(size=64) * 30  # luck of the deals, which pairing removes
        best = best_at_worst(truth + common + rng.normal(size=(4, 3, 64)))
        assert 3 not in {best.index, *best.tied}
        held += 0 in {best.index, *best.tied}
    assert held >= 0.95 * 400


def test_best_at_worst_and_best_on_average_can_differ():
    blocks = np.array([[9.0, -1.0], [1.0, 1.0]])[:, :, None] + np.zeros(8)
    assert (best_at_worst(blocks).index, best_on_average(blocks).index) == (1, 0)
