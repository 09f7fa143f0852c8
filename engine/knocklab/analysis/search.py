"""Looks for the best point of a box of whole numbers, within a number of trials."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product
from math import prod

import numpy as np
from scipy.optimize import Bounds, differential_evolution

from knocklab.analysis.intervals import Floats

Point = tuple[int, ...]

FIRST_SPREAD = 0.12  # of each range: the first generation lies this far around the start
GENERATIONS, LEAST_GENERATION, MOST_GENERATION = 5, 8, 500
BATCH_SPREAD = 0.05  # of each range, in the first generation
NEAR_PAIRS, FURTHEST = 1000, 20
LEARNING_RATE = 0.5  # of the spread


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


def _around(
    centre: Floats, spread: Floats, last: Floats, rng: np.random.Generator
) -> Iterator[Point]:
    """The centre, then opposite pairs ever further out, and in the end any point of the box."""
    # Cholesky's factor is unique. The axes that NumPy's usual SVD picks depend on the processor.
    spread = spread + np.eye(len(last)) / 10
    steps = rng.multivariate_normal(0 * centre, spread, NEAR_PAIRS, method="cholesky")
    steps *= np.geomspace(1, FURTHEST, NEAR_PAIRS)[:, None]
    for vector in chain([centre], *((centre + step, centre - step) for step in steps)):
        yield tuple(np.clip(vector.round(), 0, last).astype(int).tolist())
    while True:
        yield tuple(rng.integers(last.astype(int) + 1).tolist())


def search_in_batches(
    scores: Callable[[list[Point]], Sequence[float]],
    sizes: Sequence[int],
    start: Point,
    trials: int,
    seed: int,
) -> None:
    """`search`, for when many points together cost little more than one.

    A large box gets a few large generations of an evolution strategy. The best quarter of each
    gives the next its centre and its spread: the rank-μ update of CMA-ES (Hansen, 2016).
    """
    if prod(sizes) <= trials:
        every = list(dict.fromkeys([start, *product(*map(range, sizes))]))
        for first in range(0, len(every), MOST_GENERATION):
            scores(every[first:][:MOST_GENERATION])
        return
    rng, last, known = np.random.default_rng(seed), np.array(sizes) - 1, dict[Point, float]()
    centre, spread = np.array(start), np.diag(np.maximum(BATCH_SPREAD * last, 0.7) ** 2)
    size = min(max(-(-trials // GENERATIONS), LEAST_GENERATION), MOST_GENERATION)
    while len(known) < trials:
        points: dict[Point, None] = {}
        near = (it for it in _around(centre, spread, last, rng) if it not in known)
        while len(points) < min(size, trials - len(known)):
            points[next(near)] = None
        known |= zip(points, scores(list(points)), strict=True)
        best = np.array(sorted(known, key=known.__getitem__, reverse=True)[: size // 4])
        weights = np.log(len(best) + 0.5) - np.log(np.arange(len(best)) + 1)
        weights, steps = weights / weights.sum(), best - centre
        spread += LEARNING_RATE * (steps.T @ (weights[:, None] * steps) - spread)
        centre = weights @ best
