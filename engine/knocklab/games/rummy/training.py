"""Trains a rummy's champion from random weights, by playing practice and fitting its lessons."""

import argparse
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

from knocklab.games.rummy.learning import Learner
from knocklab.kit import Array

BATCH = 512
TRACE = 0.7  # the share of a later surprise that an earlier estimate answers for: TD's lambda


class Pupil:
    """One network, and the examples of its last steps."""

    def __init__(
        self,
        rng: Generator,
        sizes: tuple[int, ...],
        warm_up: int,
        remembered: int,
        link: Callable[[Array], Array] = np.asarray,
    ) -> None:
        """After `warm_up` steps it starts anew, with inputs scaled to sensible play."""
        self._rng, self._sizes, self._link, self._warm_up = rng, sizes, link, warm_up
        self.examples: deque[Array] = deque(maxlen=remembered)

    def take(self, step: int, inputs: Array, targets: Array, counts: Array | float = 1) -> None:
        if step in (0, self._warm_up):
            self.learner = Learner(self._rng, self._sizes, inputs, self._link)
            self.examples.clear()
        self.examples.append(self.learner.examples(inputs, targets, counts))


def rate_at(step: int, steps: int, first: float) -> float:
    return first * (1 - step / steps) ** 2


def run(trained: Callable[[int, int], Array], file: str, steps: int, a_step: str) -> None:
    """The command. `trained` takes the steps and the seed, and `file` is where its result ships."""
    parser = argparse.ArgumentParser(description="Train the champion from nothing.")
    parser.add_argument("file", type=Path, help=f"like data/knocklab_data/{file}")
    parser.add_argument("--steps", type=int, default=steps, help=a_step)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.steps < 1 or given.seed < 0 or not given.file.parent.is_dir():
        parser.error("give a file in a folder that exists, 1 step or more, and a seed from 0")
    weights = trained(given.steps, given.seed)
    with given.file.open("wb") as opened:
        np.save(opened, weights)
