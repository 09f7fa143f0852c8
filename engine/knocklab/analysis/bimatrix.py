"""Two-player matrix games, zero-sum or not. A player's own choices are the rows of its matrix."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knocklab.analysis.intervals import ALPHA, Estimate, Floats
from knocklab.analysis.polytope import Corner, corners, whole_numbers
from knocklab.analysis.zerosum import minimax

Flags = NDArray[np.bool_]
Fractions = NDArray[np.object_]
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
    mixes: tuple[Fractions, Fractions]
    payoffs: tuple[Fraction, Fraction]

    @property
    def is_pure(self) -> bool:
        return all(np.count_nonzero(mix) == 1 for mix in self.mixes)


def exact(value: Any) -> Estimate:
    known = np.asarray(value)
    return Estimate(known, np.zeros_like(known), known, known)


def _mix(corner: Corner) -> Fractions:
    total = sum(corner.weights)
    return np.array([Fraction(weight, total) for weight in corner.weights], object)


def outlook(own: Fractions) -> Outlook:
    """Exact. Where several mixes secure as much, it has the centre of the extreme ones."""
    lead = own[:, None] - own[None]
    better, no_worse = (lead > 0).astype(bool), (lead >= 0).astype(bool)
    found, whole = corners(-own.T), whole_numbers(own)
    secured = [Fraction(min(np.array(c.weights, object) @ whole), sum(c.weights)) for c in found]
    most = max(secured)
    safest = [_mix(each) for each, value in zip(found, secured, strict=True) if value == most]
    mix = np.sum(safest, axis=0) / len(safest)
    weakly = no_worse.all(axis=2) & better.any(axis=2)
    return Outlook(np.asarray(better.all(axis=2)), weakly, exact(mix), exact(min(mix @ own)))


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


def best_replies(own: NDArray[Any]) -> Flags:
    """[i, j]: choice i is a best reply to the other's choice j."""
    return np.asarray(own == own.max(axis=0), bool)


def _is_best_reply(mine: Corner, payoffs: NDArray[Any]) -> bool:
    best = max(payoffs)
    return all(each == best for each, weight in zip(payoffs, mine.weights, strict=True) if weight)


def equilibria(first: Fractions, second: Fractions) -> list[Equilibrium]:
    """All extreme Nash equilibria, the pure ones first. Any other is a blend of some of these.

    They are the pairs of corners in which each player plays only best replies to the other.
    """
    xs, ys = corners(second), corners(first)
    plays, replies = np.array([(y.played, y.replies) for y in ys]).T
    games = [(whole_numbers(own), whole_numbers(np.append(own, 1))[-1]) for own in (first, second)]
    found = []
    for x in xs:
        for index in np.flatnonzero((x.played & ~replies == 0) & (plays & ~x.replies == 0)):
            y, payoffs = ys[index], []
            for (own, scale), mine, theirs in zip(games, (x, y), (y, x), strict=True):
                # Checked against the payoffs themselves, apart from the search that found it.
                each = own @ np.array(theirs.weights, object)
                if min(mine.weights) < 0 or not _is_best_reply(mine, each):
                    raise ArithmeticError(f"{x} and {y} are no equilibrium")
                payoffs.append(Fraction(max(each), sum(theirs.weights) * scale))
            found.append(Equilibrium((_mix(x), _mix(y)), (payoffs[0], payoffs[1])))
    found.sort(key=lambda each: [*each.mixes[0], *each.mixes[1]], reverse=True)
    return sorted(found, key=lambda each: sum(map(np.count_nonzero, each.mixes)))
