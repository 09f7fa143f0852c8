"""Simulated leagues, whose truth is known."""

from itertools import permutations

import numpy as np
import pytest
from scipy import special, stats

from knocklab.analysis.ranking import tied_for_best
from knocklab.analysis.ratings import least_squares
from knocklab.analysis.scored_games import NOBODY, Games
from knocklab.analysis.table_ratings import table_ratings
from knocklab.exchange.imported_results import tournament_of
from knocklab.model.league import League
from knocklab.verdicts.ranking import field_of


def games_of(seated, scores, size):
    """`seated` is [game, side, partner], and `scores` [game, side]."""
    people = [list(side.T) for side in seated.swapaxes(0, 1)]
    return Games(list(map(str, range(size))), people, list(scores.T), np.ones(len(seated), int))


def evenings(rng, truth, count, sides, partners, luck):
    seated = np.array([rng.permutation(len(truth))[: sides * partners] for _ in range(count)])
    seated = seated.reshape(count, sides, partners)
    own = rng.exponential(size=seated.shape) if luck == "skewed" else rng.normal(size=seated.shape)
    own *= np.where(seated == 0, 3, 1) if luck == "one is bold" else 1
    scores = (truth[seated] + own).sum(axis=2) + rng.normal(0, 5, (count, 1))
    if luck == "absences":
        seated[rng.random(count) < 0.4, 0] = NOBODY
    return games_of(seated, scores, len(truth))


@pytest.mark.parametrize("luck", ["even", "skewed", "one is bold"])
@pytest.mark.parametrize(
    ("size", "count", "sides", "partners"),
    [(4, 10, 4, 1), (5, 60, 3, 1), (4, 12, 2, 2), (9, 70, 2, 2)],
)
def test_intervals_cover_the_truth_and_equals_stay_tied(size, count, sides, partners, luck):
    rng, truth, runs = np.random.default_rng(2027), np.linspace(-0.6, 0.6, size), 500

    def league(truth):
        return table_ratings(evenings(rng, truth, count, sides, partners, luck))

    against_the_rest = truth - (truth.sum() - truth) / (size - 1)
    found = [league(truth).scores for _ in range(runs)]
    covered = [(it.low <= against_the_rest) & (against_the_rest <= it.high) for it in found]
    assert 0.93 < np.mean(covered) < 0.98
    assert np.mean([tied_for_best(league(0 * truth))[-1] for _ in range(runs)]) > 0.92


def test_the_fit_is_that_of_plain_least_squares_with_a_term_for_each_game():
    games = evenings(np.random.default_rng(1), np.arange(6.0), 30, 4, 1, "absences")
    rows = [
        (np.concatenate([np.eye(6)[person], np.eye(30)[game]]), score)
        for [people], scores in zip(games.people, games.scores, strict=True)
        for game, (person, score) in enumerate(zip(people, scores, strict=True))
        if person != NOBODY
    ]
    plain = np.linalg.lstsq(*map(np.array, zip(*rows, strict=True)))[0][:6]
    assert table_ratings(games).values == pytest.approx(plain - plain.mean())


def test_pairs_are_the_simplest_case():
    margins = np.random.default_rng(1).normal(1, 3, 4000)
    seated, scores = np.tile([[0], [1]], (4000, 1, 1)), np.column_stack([margins, 0 * margins])
    found = table_ratings(games_of(seated, scores, 2)).scores
    sums = np.array([[4000], [margins.sum()], [margins @ margins]])
    assert np.array(found) == pytest.approx(
        np.array(least_squares(np.array([[0, 1]]), *sums).scores), rel=1e-4
    )
    assert found.stderr[0] == pytest.approx(stats.sem(margins))


def test_a_game_is_one_observation_however_many_pairs_it_has():
    """Only the first one's score varies, so all its four margins are one piece of luck."""
    own = np.random.default_rng(1).normal(2, 10, 3000)
    seated, scores = np.tile(np.arange(5)[:, None], (3000, 1, 1)), np.outer(own, np.eye(5)[0])
    found = table_ratings(games_of(seated, scores, 5)).scores
    assert (found.mean[0], found.stderr[0]) == pytest.approx((own.mean(), stats.sem(own)), 0.002)


def test_a_strong_partner_is_allowed_for():
    truth, rng = np.array([9.0, -3, 0, 0, -2, -4]), np.random.default_rng(1)
    seated = np.array([rng.permutation(6)[:4] for _ in range(200)])
    seated[:160] = [[0, 1, *rng.permutation(4)[:2] + 2] for _ in range(160)]
    seated = seated.reshape(200, 2, 2)
    assert table_ratings(games_of(seated, truth[seated].sum(axis=2), 6)).values == pytest.approx(
        truth
    )


@pytest.mark.parametrize(("size", "spread", "draws"), [(12, 2.0, 0.2), (20, 0.8, 0.3), (6, 0.5, 0)])
def test_intervals_cover_the_truth_when_each_pair_meets_twice(size, spread, draws):
    rng, truth = np.random.default_rng(2027), np.linspace(-spread, spread, size)
    seated = np.array(list(permutations(range(size), 2)))
    share = special.expit(truth[seated] @ [1, -1])
    drawn = draws * 4 * share * (1 - share)
    chances = np.column_stack([share - drawn / 2, drawn, 1 - share - drawn / 2])
    expected, covered = np.bincount(seated[:, 0], 2 * share - 1) / (size - 1), []
    for _ in range(2400 // size):
        scores = np.outer(rng.multinomial(1, chances) @ [1.0, 0, -1], [1, 0])
        league = tournament_of(games_of(seated[..., None], scores, size), "", League())
        found = field_of(league).scores
        covered.append((found.low <= expected) & (expected <= found.high))
    assert 0.93 < np.mean(covered) < 0.985
