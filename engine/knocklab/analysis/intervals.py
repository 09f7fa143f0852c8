"""95% intervals from exact sums. The observation is always a deal, with all its rotations."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

Floats = NDArray[np.float64]

ALPHA = 0.05


class Sums(NamedTuple):
    """Over deals with count c and total t: the sums of c, t, c*c, c*t and t*t."""

    count: Floats  # type: ignore[assignment]
    total: Floats
    count_count: Floats
    count_total: Floats
    total_total: Floats

    @classmethod
    def of(cls, count: Floats, total: Floats) -> "Sums":
        """From each deal's own."""
        sums = count.sum(), total.sum(), count @ count, count @ total, total @ total
        return cls(*map(np.asarray, sums))

    @property
    def deals(self) -> Floats:
        """How many deals had a part; Kish's effective number where their counts differ."""
        return self.count**2 / self.count_count


class Estimate(NamedTuple):
    """NaN where there is too little to tell."""

    mean: Floats
    stderr: Floats
    low: Floats
    high: Floats


def t_quantile(degrees: Any, tail: float = ALPHA / 2) -> Floats:
    return np.asarray(stdtrit(degrees, 1 - tail))


def unseen_share(trials: Any) -> Floats:
    """How common something may be that none of so many trials showed."""
    return np.asarray(-np.log(ALPHA / 2) / trials)


@np.errstate(divide="ignore", invalid="ignore")
def mean(sums: Sums, unseen_swing: Floats | float = 0.0) -> Estimate:
    """A ratio of totals with Student's interval, by the delta method.

    Deals that all came out alike are no proof that all do. Some may differ unseen, each by
    `unseen_swing`.
    """
    value, deals = sums.total / sums.count, sums.deals
    residual = sums.total_total - 2 * value * sums.count_total + value**2 * sums.count_count
    residual = np.where(residual > 1e-12 * sums.total_total, residual, 0.0)
    stderr = np.where(deals > 1, np.sqrt(residual * deals / (deals - 1)) / sums.count, np.nan)
    half = np.where(stderr == 0, unseen_share(deals) * unseen_swing, t_quantile(deals - 1) * stderr)
    return Estimate(value, stderr, value - half, value + half)


@np.errstate(divide="ignore", invalid="ignore")
def rate(sums: Sums) -> Estimate:
    """Wilson's interval, on the number of independent trials that would be as precise."""
    value, stderr, *_ = mean(sums)
    varies = stderr > 0
    trials = np.where(varies, value * (1 - value) / stderr**2, sums.deals)
    z = np.where(varies, t_quantile(sums.deals - 1), ndtri(1 - ALPHA / 2))
    weight = z**2 / trials
    centre = (value + weight / 2) / (1 + weight)
    half = np.sqrt(weight * value * (1 - value) + weight**2 / 4) / (1 + weight)
    return Estimate(
        value, stderr, np.clip(centre - half, 0, value), np.clip(centre + half, value, 1)
    )
