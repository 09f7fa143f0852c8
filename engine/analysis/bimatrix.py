"""Two-player matrix games, zero-sum or not. A player's own choices are the rows of its matrix."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.intervals import ALPHA, Estimate, Floats
from engine.analysis.zerosum import TOLERANCE, dominates, minimax

Flags = NDArray[np.bool_]
REDRAWS = 200


class Outlook(NamedTuple):
    """What one player can tell from its own payoffs."""

    beats: Flags  # [i, j]: choice i strictly dominates choice j
    weakly_beats: Flags
    mix: Estimate  # the minimax strategy
    value: Estimate  # what that mix secures

    @property
    def dominant(self) -> int | None:
        """The choice that dominates all others, at least weakly."""
        found = np.flatnonzero(self.weakly_beats.sum(axis=1) == len(self.beats) - 1)
        return int(found[0]) if len(found) and len(self.beats) > 1 else None


class Equilibrium(NamedTuple):
    mixes: tuple[Floats, Floats]
    payoffs: tuple[float, float]

    @property
    def is_pure(self) -> bool:
        return all(np.count_nonzero(mix) == 1 for mix in self.mixes)


def exact(value: Floats | float) -> Estimate:
    known = np.asarray(value)
    return Estimate(known, np.zeros_like(known), known, known)


def outlook(own: Floats) -> Outlook:
    mix, value = minimax(own)
    return Outlook(dominates(own), dominates(own, strictly=False), exact(mix), exact(value))


def _spread(found: Floats | float, redrawn: Floats) -> Estimate:
    low, high = np.quantile(redrawn, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    mean = np.asarray(found)
    return Estimate(mean, redrawn.std(axis=0), np.minimum(low, mean), np.maximum(high, mean))


def measured_outlook(own: Floats, half: Floats) -> Outlook:
    """For cells known to within `half`. A choice dominates only where the intervals are apart."""
    beats = np.asarray(((own - half)[:, None] > (own + half)[None]).all(axis=2))
    errors = np.random.default_rng(0).standard_normal((REDRAWS, *own.shape)) * half / 1.96
    mixes, values = zip(*(minimax(own + error) for error in errors), strict=True)
    mix, value = minimax(own)
    return Outlook(beats, beats, _spread(mix, np.array(mixes)), _spread(value, np.array(values)))


def best_replies(own: Floats) -> Flags:
    """[i, j]: choice i is a best reply to the other's choice j."""
    return np.asarray(own >= own.max(axis=0) - TOLERANCE)


def _positive(own: Floats) -> Floats:
    """The same preferences from 1 to 2, which keeps the polytopes bounded and well scaled."""
    return np.asarray(1 + (own - own.min()) / (np.ptp(own) or 1))


def _corners(theirs: Floats) -> tuple[Floats, Flags]:
    """The corners of a player's best-reply polytope as rows; the other's replies as columns."""
    from nashpy.polytope import build_halfspaces, non_trivial_vertices  # slow to import

    size, theirs = theirs.shape[1], _positive(theirs)
    mixes = list(np.eye(size))
    if size > 1:
        mixes += [vertex for vertex, _ in non_trivial_vertices(build_halfspaces(theirs))]
    cleaned = [np.where(mix > TOLERANCE, mix, 0) for mix in mixes]
    distinct = {tuple(np.round(mix / mix.sum(), 8)): mix / mix.sum() for mix in cleaned}
    corners = np.array(list(distinct.values()))
    return corners, best_replies(theirs @ corners.T)


def equilibria(first: Floats, second: Floats) -> list[Equilibrium]:
    """All extreme Nash equilibria, the pure ones first. Any other is a blend of some of these.

    This is vertex enumeration. Nashpy's own finds the second player's corners anew for each of
    the first's, which takes too long on a page.
    """
    (xs, replies_to_x), (ys, replies_to_y) = _corners(second), _corners(first)
    # [x, y]: one of the two plays something that is no best reply to the other.
    regrets = (xs > 0) @ ~replies_to_y | ~replies_to_x.T @ (ys > 0).T
    pairs = ((xs[i], ys[j]) for i, j in np.argwhere(~regrets))
    found = [Equilibrium((x, y), (float(x @ first @ y), float(y @ second @ x))) for x, y in pairs]
    return sorted(found, key=lambda each: sum(map(np.count_nonzero, each.mixes)))
