"""Ranks a field from a round robin, claiming only what its noise allows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components, shortest_path

from knocklab.analysis.intervals import ALPHA, Estimate, Floats, t_quantile
from knocklab.analysis.zerosum import TOLERANCE, dominates, nash_mix

REDRAWS = 200
MOST_CYCLES = 20

Flags = NDArray[np.bool_]


def square(pairs: Floats, size: int) -> Floats:
    """From a row for each pair, in the order of `combinations`, to [first, second, ...]."""
    matrix = np.zeros((size, size, *pairs.shape[1:]))
    matrix[np.triu_indices(size, 1)] = pairs
    return matrix - matrix.swapaxes(0, 1)


class Ordered(Protocol):
    @property
    def scores(self) -> Estimate: ...

    def ahead(self, comparisons: int) -> Flags: ...


def ranks(entries: Ordered) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """From 1: as measured, at best and at worst. The bounds hold for all entries at once."""
    score = entries.scores.mean
    ahead = entries.ahead(len(score) * (len(score) - 1))
    measured = 1 + (score[:, None] - score > TOLERANCE).sum(axis=0)
    return measured, 1 + ahead.sum(axis=0), len(score) - ahead.sum(axis=1)


def tied_for_best(entries: Ordered) -> Flags:
    """The true best is among these 95 times in 100.

    Two entries get a two-sided test, so that none is best whose interval includes zero.
    """
    return np.asarray(~entries.ahead(max(len(entries.scores.mean) - 1, 2)).any(axis=0))


@dataclass(frozen=True, eq=False)
class Field:
    matrix: Floats  # [i, j]: what i wins from j
    # [i, j, source]: each entry's error as a sum of independent sources of variance 1. Matchups
    # that were played on common deals share their sources.
    noise: Floats
    degrees: float  # of freedom

    @property
    def size(self) -> int:
        return len(self.matrix)

    def _estimate(self, value: Floats, noise: Floats, tail: float = ALPHA / 2) -> Estimate:
        stderr = np.linalg.norm(noise, axis=-1)
        half = t_quantile(self.degrees, tail) * stderr
        return Estimate(value, stderr, value - half, value + half)

    def _surely_positive(self, value: Floats, noise: Floats, comparisons: int) -> Flags:
        return self._estimate(value, noise, ALPHA / comparisons).low > TOLERANCE

    def against(self, mix: Floats) -> Estimate:
        return self._estimate(self.matrix @ mix, np.einsum("ijs,j->is", self.noise, mix))

    @cached_property
    def scores(self) -> Estimate:
        """Each entry's mean against the others."""
        return self.against(np.full(self.size, 1 / (self.size - 1)))

    def ahead(self, comparisons: int) -> Flags:
        """[i, j]: i surely scores more than j, with Bonferroni's correction."""
        value, noise = self.matrix.sum(axis=1), self.noise.sum(axis=1)
        return self._surely_positive(value[:, None] - value, noise[:, None] - noise, comparisons)

    @cached_property
    def cycles(self) -> list[tuple[int, ...]]:
        """Each beats the next and the last beats the first, all beyond the noise."""
        beats = self._surely_positive(self.matrix, self.noise, self.size * (self.size - 1))
        found: list[tuple[int, ...]] = [
            trio
            for a, b, c in combinations(range(self.size), 3)
            for trio in [(a, b, c), (a, c, b)]
            if beats[trio, (*trio[1:], a)].all()
        ]
        # Close calls can leave a longer cycle with no triangle in it.
        _, knots = connected_components(beats, connection="strong")
        lengths, previous = shortest_path(beats, unweighted=True, return_predecessors=True)
        for knot in set(np.flatnonzero(np.bincount(knots) > 1)) - {knots[c[0]] for c in found}:
            around = np.where(beats.T & (knots == knot), lengths, np.inf)
            first, last = divmod(int(around.argmin()), self.size)
            path = [last]
            while path[0] != first:
                path.insert(0, int(previous[first, path[0]]))
            found.append(tuple(path))
        return found[:MOST_CYCLES]

    @cached_property
    def dominators(self) -> list[list[int]]:
        """For each entry, those that surely do better than it against every entry."""
        found: list[list[int]] = [[] for _ in range(self.size)]
        for better, worse in np.argwhere(dominates(self.matrix)).tolist():
            lead = self.matrix[better] - self.matrix[worse], self.noise[better] - self.noise[worse]
            if self._surely_positive(*lead, self.size * (self.size - 1)).all():
                found[worse].append(better)
        return found

    @cached_property
    def nash(self) -> Estimate:
        """Each entry's share of the mix. The interval is from matrices redrawn within the noise."""
        mix, rng = nash_mix(self.matrix), np.random.default_rng(0)
        redrawn = self.noise @ rng.standard_t(self.degrees, (self.noise.shape[-1], REDRAWS))
        mixes = [_mix_near(self.matrix + error, mix) for error in np.moveaxis(redrawn, 2, 0)]
        low, high = np.quantile(mixes, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
        return Estimate(mix, np.std(mixes, axis=0), np.minimum(low, mix), np.maximum(high, mix))


def _mix_near(matrix: Floats, usual: Floats) -> Floats:
    """Mostly the same entries are in play, and then no linear program is needed."""
    playing = np.flatnonzero(usual)
    system = np.vstack([matrix[np.ix_(playing, playing)], np.ones(len(playing))])
    mix = np.zeros(len(matrix))
    mix[playing] = np.linalg.lstsq(system, [*np.zeros(len(playing)), 1])[0]
    holds = (mix >= 0).all() and (matrix @ mix <= TOLERANCE).all() and np.isclose(mix.sum(), 1)
    return mix if holds else nash_mix(matrix)
