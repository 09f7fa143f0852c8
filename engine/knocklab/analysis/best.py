"""The best of several options, and those that the data cannot tell from it.

All matchups see the same deals, so their errors move together. Each matchup's mean over each block
of deals lets any two be compared in pairs. The last axis of `blocks` runs over those blocks.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knocklab.analysis.intervals import ALPHA, Estimate, Floats, t_quantile


@dataclass(frozen=True)
class Best:
    index: int
    tied: tuple[int, ...]  # with the best, these hold the true best 95 times in 100


def block_mean(blocks: Floats, tail: float = ALPHA / 2) -> Estimate:
    count = blocks.shape[-1]
    value = blocks.mean(axis=-1)
    stderr = blocks.std(axis=-1, ddof=1) / np.sqrt(count) if count > 1 else value * np.nan
    half = t_quantile(count - 1, tail) * stderr
    return Estimate(value, stderr, value - half, value + half)


def surely_positive(blocks: Floats, comparisons: int) -> NDArray[np.bool_]:
    """One-sided, with Bonferroni's correction."""
    return block_mean(blocks, ALPHA / max(comparisons, 1)).low > 1e-12


def best_on_average(blocks: Floats) -> Best:
    """Of blocks[option, opponent], the option with the highest mean over the opponents."""
    return best_at_worst(blocks.mean(axis=1, keepdims=True))


def best_at_worst(blocks: Floats) -> Best:
    """The option that does best against its own hardest opponent."""
    options, opponents, _ = blocks.shape
    hardest = blocks[np.arange(options), blocks.mean(axis=2).argmin(axis=1)]
    best = int(hardest.mean(axis=1).argmax())
    # An option is out once the best does surely better against everyone than it does at its worst.
    leads = blocks[best][None, :, :] - hardest[:, None, :]
    out = surely_positive(leads, (options - 1) * opponents).all(axis=1)
    return Best(best, tuple(int(option) for option in np.flatnonzero(~out) if option != best))


def best_by_intervals(figures: Floats) -> Best:
    """Of rows of a mean, a low and a high, where there are no blocks to compare them in pairs."""
    best = int(figures[:, 0].argmax())
    overlapping = np.flatnonzero(figures[:, 2] >= figures[best, 1])
    return Best(best, tuple(int(option) for option in overlapping if option != best))
