import numpy as np
import pytest
from scipy import optimize, special, stats

from knocklab.analysis.ranking import tied_for_best
from knocklab.analysis.ratings import bradley_terry, least_squares

PAIRS = np.array([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (1, 4), (4, 5)])
GAMES = np.array([30, 5, 12, 40, 8, 1, 20])
DESIGN = np.eye(6)[PAIRS[:, 0]] - np.eye(6)[PAIRS[:, 1]]
TRUTH = np.array([0.9, 0.3, 0.1, -0.2, -0.4, -0.7])


def test_three_wins_in_four_are_191_elo():
    ratings = bradley_terry(np.array([[0, 1]]), *np.array([[75e4], [0], [25e4]]))
    assert np.ptp(ratings.elo.mean) == pytest.approx(190.85, abs=0.01)


def test_the_fit_is_the_top_of_firths_likelihood_although_one_never_won():
    wins = np.array([20, 5, 6, 22, 3, 1, 20.0])

    def badness(free):
        chance = special.expit(DESIGN[:, 1:] @ free)
        information = DESIGN[:, 1:].T * (GAMES * chance * (1 - chance)) @ DESIGN[:, 1:]
        return (
            -stats.binom.logpmf(wins, GAMES, chance).sum() - np.linalg.slogdet(information)[1] / 2
        )

    best = np.array([0, *optimize.minimize(badness, np.zeros(5)).x])
    found = bradley_terry(PAIRS, wins, 0 * wins, GAMES - wins)
    assert found.values == pytest.approx(best - best.mean(), abs=1e-3)


def outcomes(rng, truth, draws):
    share = special.expit(DESIGN @ truth)
    drawn = draws * 4 * share * (1 - share)
    chances = np.column_stack([share - drawn / 2, drawn, 1 - share - drawn / 2])
    return bradley_terry(PAIRS, *rng.multinomial(GAMES, chances).T.astype(float))


def margins(rng, truth):
    games = [rng.normal(gap, 3, count) for gap, count in zip(DESIGN @ truth, GAMES, strict=True)]
    sums = np.array([(len(each), each.sum(), each @ each) for each in games]).T
    ratings = least_squares(PAIRS, *sums)
    plain = np.linalg.lstsq(np.repeat(DESIGN, GAMES, axis=0), np.concatenate(games))[0]
    assert ratings.values == pytest.approx(plain)
    return ratings


@pytest.mark.parametrize("draws", [0, 0.6, None], ids=["wins", "many draws", "margins"])
def test_intervals_cover_the_truth_and_equals_stay_tied(draws):
    rng, runs = np.random.default_rng(3), 400

    def league(truth):
        return margins(rng, truth) if draws is None else outcomes(rng, truth, draws)

    found = [league(TRUTH) for _ in range(runs)]
    errors = [(each.values - TRUTH) / np.sqrt(each.covariance.diagonal()) for each in found]
    assert 0.93 < (np.abs(errors) < 1.96).mean() < (0.99 if draws else 0.98)
    assert sum(not tied_for_best(league(0 * TRUTH))[0] for _ in range(runs)) <= 0.05 * runs


def test_one_game_settles_nothing():
    pair, one = np.array([[0, 1]]), np.ones(1)
    assert tied_for_best(least_squares(pair, one, 50 * one, 2500 * one)).all()
    assert tied_for_best(bradley_terry(pair, one, 0 * one, 0 * one)).all()
