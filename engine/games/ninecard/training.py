"""Regenerates the champion's networks: `python -m engine.games.ninecard.training FILE`.

It starts from random weights, and by turns plays practice rounds and fits their lessons.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.random import Generator

from engine.games.ninecard import GAME, network
from engine.games.ninecard.compiled import PARAMS
from engine.games.ninecard.features import NAMES
from engine.games.ninecard.network import CROWD, DUEL, NETWORK, champion_kit
from engine.games.ninecard.practice import DESK, LESSON, ROUND, practise
from engine.kernel.records import MAX_SEATS, Array
from engine.model.parameters import Values, pack, with_defaults

STEPS = 450
WARM_UP = 6  # then it starts anew, with inputs scaled to sensible play
ROUNDS_A_STEP = 3000
STEPS_REMEMBERED = 12
BATCHES_A_STEP, BATCH = 160, 512
LEARNING_RATE = 5e-3
TRACE = 0.7  # the share of a later surprise that an earlier estimate answers for: TD's lambda
POINTS_A_UNIT = 10  # of the network's outputs while it is fitted
SIZES = (network.INPUTS, network.WIDE, network.NARROW, len(network.OUTPUTS))
PENALTY = NAMES.index("penalty")

# Whom it practises against, and how often.
SPARRING: list[tuple[float, str, Values]] = [
    (0.50, "conservative", {}),
    *((0.01, "conservative", {"knock": knock}) for knock in range(0, 61, 5)),
    (0.07, "dynamic", {}),
    (0.05, "dynamic", {"discard": "best", "schedule": (45, 36, 30, 26, 22, 20, 18, 16, 14, 12)}),
    (0.03, "aggressive", {}),
    (0.02, "aggressive", {"until": 5}),
    (0.20, "champion", {}),
]


def _params(name: str, values: Values) -> Array:
    strategy, params = GAME.strategy(name), np.zeros(1, PARAMS)
    params["code"] = strategy.code
    pack(strategy.parameters, with_defaults(strategy.parameters, values), params[0])
    return params


def _plans(rng: Generator, table: int) -> Array:
    """Mostly the usual rules, and each house rule now and then."""
    plans = np.zeros(ROUNDS_A_STEP, ROUND)

    def sometimes(share: float, others: list[int], usual: int) -> Array:
        return np.where(rng.random(len(plans)) < share, rng.choice(others, len(plans)), usual)

    rules = plans["rules"]
    rules["hand_size"] = sometimes(0.2, [7, 8, 10], 9)
    rules["upcard"] = sometimes(0.15, [1], 0)
    rules["penalty"] = sometimes(0.15, [5, 10, 10, 20, 25, 25, 50, 75, 100], 0)
    rules["knocking"] = sometimes(0.015, [0], 1)
    plans["players"] = 2 if table == DUEL else rng.choice([3, 3, 4, 4, 5], len(plans))
    plans["learner"] = rng.integers(plans["players"])
    plans["key"] = rng.integers(1 << 62, size=len(plans))
    plans["sober"] = _params("champion", {})
    partners = np.concatenate([_params(name, values) for _, name, values in SPARRING])
    shares = [share for share, _, _ in SPARRING]
    plans["params"] = partners[rng.choice(len(partners), (len(plans), MAX_SEATS), p=shares)]
    learners = plans["sober"].copy()
    learners["noise"] = rng.choice([0.5, 1.5, 3, 8], len(plans))
    learners["boldness"] = sometimes(0.15, [-3, -10], 0)
    plans["params"][np.arange(len(plans)), plans["learner"]] = learners
    return plans


class Learner:
    """The network in floating point, fitted by Adam (Kingma and Ba, 2015) to squared error."""

    def __init__(self, rng: Generator, inputs: Array) -> None:
        self._centre = inputs.mean(axis=0).astype(np.float32)
        self._spread = np.maximum(inputs.std(axis=0), 1).astype(np.float32)
        ends = np.cumsum([(rows + 1) * columns for rows, columns in pairwise(SIZES)])
        self._weights, self._slope, self._drift, self._power = np.zeros((4, ends[-1]), np.float32)
        self._layers, self._slopes = (
            [
                part.reshape(-1, size)
                for part, size in zip(np.split(flat, ends[:-1]), SIZES[1:], strict=True)
            ]
            for flat in (self._weights, self._slope)
        )
        for layer in self._layers:
            layer[:-1] = rng.normal(0, len(layer) ** -0.5, layer[:-1].shape)
        self._updates = 0

    def examples(self, lessons: Array) -> Array:
        """A row for each lesson: scaled inputs, then targets, then how much each target counts."""
        inputs, targets = lessons["inputs"].astype(np.float32), lessons["targets"]
        # A large penalty makes payoffs swing, which would drown the other lessons.
        counts = ~np.isnan(targets) / (1 + inputs[:, [PENALTY]] / 30) ** 2
        scaled = (inputs - self._centre) / self._spread
        return np.hstack([scaled, np.nan_to_num(targets) / POINTS_A_UNIT, counts])

    def fit(self, examples: Array, rate: float) -> None:
        inputs, targets, counts = np.split(examples, [SIZES[0], SIZES[0] + SIZES[-1]], axis=1)
        signals = [inputs]
        for layer in self._layers[:-1]:
            signals.append(np.maximum(signals[-1] @ layer[:-1] + layer[-1], 0))
        last = self._layers[-1]
        error = (signals[-1] @ last[:-1] + last[-1] - targets) * counts / len(examples)
        for depth in reversed(range(len(self._layers))):
            self._slopes[depth][:-1] = signals[depth].T @ error
            self._slopes[depth][-1] = np.ones(len(error), np.float32) @ error
            if depth:
                error = error @ self._layers[depth][:-1].T * (signals[depth] > 0)
        self._updates += 1
        self._slope += 1e-5 * self._weights  # decay, which also keeps the weights within int32
        self._drift += 0.1 * (self._slope - self._drift)
        self._power += 0.001 * (self._slope**2 - self._power)
        size = np.sqrt(self._power / (1 - 0.999**self._updates)) + 1e-8
        self._weights -= rate * self._drift / size

    def rounded(self) -> tuple[Array, ...]:
        """The layers in fixed point, for unscaled inputs and outputs."""
        first, second, third = (layer.astype(float) for layer in self._layers)
        first[:-1] /= self._spread[:, None]
        first[-1] -= self._centre @ first[:-1]
        first *= 1 << network.FIRST_PLACES
        third *= POINTS_A_UNIT
        for layer in (second, third):
            layer *= 1 << network.WEIGHT_PLACES
            layer[-1] *= 1 << network.UNIT_PLACES
        return first.round(), second.round().T, third.round()


def train(networks: Array, table: int, steps: int, rng: Generator) -> Iterator[int]:
    """Fit one of the networks in place. Yields the number of steps done."""
    desk, room = np.zeros(1, DESK)[0], np.zeros(12 * ROUNDS_A_STEP, LESSON)

    def lessons() -> Array:
        return room[: practise(desk, _plans(rng, table), room, TRACE, champion_kit(networks))]

    remembered: deque[Array] = deque(maxlen=STEPS_REMEMBERED)
    for step in range(steps):
        fresh = lessons()
        if step in (0, WARM_UP):
            learner = Learner(rng, fresh["inputs"])
            remembered.clear()
        remembered.append(learner.examples(fresh))
        examples = np.concatenate(remembered)
        rate = LEARNING_RATE * (1 - step / steps) ** 2
        for rows in rng.integers(len(examples), size=(BATCHES_A_STEP, BATCH)):
            learner.fit(examples.take(rows, axis=0), rate)
        networks[table] = learner.rounded()
        yield step + 1


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Nine Card's champion from nothing.")
    parser.add_argument("file", type=Path, help=f"like data/{network.WEIGHTS_FILE}")
    parser.add_argument(
        "--steps", type=int, default=STEPS, help="for two players; more players get a third"
    )
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if arguments.steps < 1 or arguments.seed < 0 or not arguments.file.parent.is_dir():
        parser.error("give a file in a folder that exists, 1 step or more, and a seed from 0")
    networks = np.zeros(2, NETWORK)
    for table, name, steps in (
        (DUEL, "two players", arguments.steps),
        (CROWD, "three to five players", arguments.steps // 3 + 1),
    ):
        rng = np.random.default_rng([arguments.seed, table])
        for step in train(networks, table, steps, rng):
            if step % 50 == 0:
                print(f"{name}: step {step} of {steps}", flush=True)
    with arguments.file.open("wb") as file:
        np.save(file, networks)


if __name__ == "__main__":
    main()
