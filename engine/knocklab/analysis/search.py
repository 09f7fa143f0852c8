"""Looks for the best point of a box of whole numbers, within a number of trials."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

import numpy as np
from scipy.optimize import Bounds, differential_evolution

Point = tuple[int, ...]

FIRST_SPREAD = 0.12  # of each range: the first generation lies this far around the start


class _OutOfTrialsError(Exception):
    pass


def search(
    score: Callable[[Point], float], sizes: Sequence[int], start: Point, trials: int, seed: int
) -> None:
    """Call `score` on `trials` different points at most, the start first. Higher is better.

    A small box is tried whole. A large one gets differential evolution, begun anew around the best
    point whenever its population has collapsed.
    """
    known: dict[Point, float] = {}

    def loss(vector: Iterable[float]) -> float:
        point = tuple(round(part) for part in vector)
        if point not in known:
            if len(known) == trials:
                raise _OutOfTrialsError
            known[point] = -score(point)
        return known[point]

    loss(start)
    if prod(sizes) <= trials:
        for point in product(*map(range, sizes)):
            loss(point)
        return
    rng, last = np.random.default_rng(seed), np.array(sizes) - 1
    spread = np.maximum(FIRST_SPREAD * last, 0.7)
    with contextlib.suppress(_OutOfTrialsError):
        while len(known) < trials:
            tried, best = len(known), min(known, key=known.__getitem__)
            # From near to far, since it is not known how good the start is.
            reach = np.geomspace(0.15, 1, max(len(sizes) + 3, 6))[:, None]
            around = rng.normal(best, np.maximum(reach * spread, 0.5))
            differential_evolution(
                loss,
                Bounds(np.full(len(last), -0.49), last + 0.49),
                init=np.vstack([best, np.clip(around, 0, last)]),
                mutation=(0.4, 0.9),
                recombination=0.6,
                tol=1e-3,
                polish=False,
                rng=rng,
            )
            spread = spread * (2 if len(known) == tried else 1)
