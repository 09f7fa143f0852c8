"""Ratings for a league in which not every pair met, or not equally often. It must be connected."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from knocklab.analysis.intervals import ALPHA, Estimate, Floats, t_quantile

ELO = 400 / np.log(10)  # points for one unit of log odds
POOLED_GAMES = 4  # the weight of the league's spread beside a pair's own
MOST_STEPS = 500

Pairs = NDArray[np.intp]  # [pair, 0 or 1]: the two entries


def groups(pairs: Pairs, size: int) -> list[list[int]]:
    """Those that no chain of games links, the largest first."""
    count, labels = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (size, size)))
    return sorted((np.flatnonzero(labels == n).tolist() for n in range(count)), key=len)[::-1]


def _laplacian(pairs: Pairs, weights: Floats) -> Floats:
    links = np.zeros((pairs.max() + 1,) * 2)
    links[*pairs.T] = weights
    links += links.T
    return np.asarray(np.diag(links.sum(axis=1)) - links)


def _inverse(laplacian: Floats) -> Floats:
    """Only differences are known, so the ratings are made to average zero."""
    level = laplacian.trace() / len(laplacian) ** 2
    return np.asarray(np.linalg.inv(laplacian + level) - 1 / (level * len(laplacian) ** 2))


def _by_entry(pairs: Pairs, gains: Floats) -> Floats:
    """What the first of each pair gains, the second loses."""
    return np.asarray(np.bincount(pairs.T.ravel(), np.concatenate([gains, -gains])), np.float64)


def _gaps(pairs: Pairs, ratings: Floats) -> Floats:
    return np.asarray(ratings[pairs[:, 0]] - ratings[pairs[:, 1]])


def spread_of_gaps(covariance: Floats) -> Floats:
    variance = covariance.diagonal()
    return np.asarray(np.maximum(variance[:, None] + variance - 2 * covariance, 0))


@dataclass(frozen=True, eq=False)
class Ratings:
    values: Floats  # they average zero
    covariance: Floats
    degrees: float
    are_log_odds: bool  # or else in the units of the scores

    @property
    def size(self) -> int:
        return len(self.values)

    def _estimate(self, value: Floats, variance: Floats) -> Estimate:
        stderr = np.sqrt(np.maximum(variance, 0))
        half = t_quantile(self.degrees) * stderr
        return Estimate(value, stderr, value - half, value + half)

    @cached_property
    def elo(self) -> Estimate:
        return self._estimate(ELO * self.values, ELO**2 * self.covariance.diagonal())

    @cached_property
    def scores(self) -> Estimate:
        """What each entry would win a game, if it met all the others equally often."""
        others = self.size - 1
        if not self.are_log_odds:
            scale = self.size / others
            return self._estimate(scale * self.values, scale**2 * self.covariance.diagonal())
        chances = expit(self.values[:, None] - self.values)
        slopes = chances * (1 - chances)
        slopes = (np.diag(slopes.sum(axis=1)) - slopes) / others
        share = (chances.sum(axis=1) - 0.5) / others
        variance = (slopes @ self.covariance * slopes).sum(axis=1)
        # On the log odds of its share, so that the interval stays between a loss and a win.
        odds = self._estimate(np.log(share / (1 - share)), variance / (share * (1 - share)) ** 2)
        low, high = 2 * expit(odds.low) - 1, 2 * expit(odds.high) - 1
        return Estimate(2 * share - 1, 2 * np.sqrt(np.maximum(variance, 0)), low, high)

    def ahead(self, comparisons: int) -> NDArray[np.bool_]:
        """[i, j]: i is surely above j, with Bonferroni's correction."""
        needed = t_quantile(self.degrees, ALPHA / comparisons)
        gaps = self.values[:, None] - self.values
        return np.asarray(gaps > needed * np.sqrt(spread_of_gaps(self.covariance)) + 1e-9)


def bradley_terry(pairs: Pairs, wins: Floats, draws: Floats, losses: Floats) -> Ratings:
    """A draw is half a win. Firth's penalty keeps an unbeaten entry's rating finite."""
    games, points = wins + draws + losses, wins + draws / 2
    ratings = np.zeros(pairs.max() + 1)
    for _ in range(MOST_STEPS):
        chance = expit(_gaps(pairs, ratings))
        weights = games * chance * (1 - chance)
        inverse = _inverse(_laplacian(pairs, weights))
        # The penalty adds this many drawn games to each pair: one for each entry but one, in all.
        added = weights * spread_of_gaps(inverse)[*pairs.T]
        surplus = _by_entry(pairs, points + added / 2 - (games + added) * chance)
        step = _inverse(_laplacian(pairs, weights * (1 + added / games))) @ surplus
        ratings += step / max(1, np.abs(_gaps(pairs, step)).max() / 2)
        if np.abs(step).max() < 1e-7:
            break
    # Games that are often drawn vary less than tosses of a coin do.
    calm = 1 - draws / (4 * points * (games - points) / games + 2)
    return Ratings(ratings, inverse @ _laplacian(pairs, weights * calm) @ inverse, np.inf, True)


def pooled(squares: Floats, degrees: Floats) -> Floats:
    """Each pair's variance, with a few games' worth of the whole league's mixed in."""
    league = squares.sum() / degrees.sum()
    return np.asarray((squares + POOLED_GAMES * league) / (degrees + POOLED_GAMES))


def least_squares(pairs: Pairs, games: Floats, totals: Floats, squares: Floats) -> Ratings:
    """The ratings whose differences come nearest to the margins, from each pair's sums."""
    inverse = _inverse(_laplacian(pairs, games))
    ratings = inverse @ _by_entry(pairs, totals)
    gaps = _gaps(pairs, ratings)
    residuals = np.maximum(squares - 2 * gaps * totals + games * gaps**2, 0)
    degrees = games.sum() - (len(ratings) - 1)
    if degrees < 1 or residuals.sum() <= 1e-9 * squares.sum():
        # A perfect fit shows no spread, so all of each margin may be luck.
        degrees, variances = games.sum(), np.full(len(pairs), squares.sum() / games.sum() or 1)
    else:
        own = games * (1 - spread_of_gaps(inverse)[*pairs.T])  # each pair's degrees of freedom
        variances = pooled(residuals, own)
    covariance = inverse @ _laplacian(pairs, games * variances) @ inverse
    return Ratings(ratings, covariance, float(degrees), False)
