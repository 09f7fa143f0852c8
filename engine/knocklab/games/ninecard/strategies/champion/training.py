"""Regenerates the champion's networks. Run it with `python -m`, and a file to write.

It starts from random weights, and by turns plays practice rounds and fits their lessons.
"""

import argparse
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from knocklab.games.ninecard import GAME
from knocklab.games.ninecard.strategies.champion import STRATEGY, network
from knocklab.games.ninecard.strategies.champion.features import NAMES
from knocklab.games.ninecard.strategies.champion.network import CROWD, DUEL, NETWORK, new_tables
from knocklab.games.ninecard.strategies.champion.practice import (
    DESK,
    LESSON,
    PARTNER,
    ROUND,
    practise,
)
from knocklab.games.rummy.learning import Learner
from knocklab.kernel.records import MAX_SEATS, Array
from knocklab.model.parameters import Values, packed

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


def _partner(name: str, values: Values) -> Array:
    strategy, partner = GAME.strategy(name), np.zeros(1, PARTNER)
    partner["is_champion"] = is_champion = strategy is STRATEGY
    partner["leanings" if is_champion else "preset"] = packed(strategy.parameters, values)
    return partner


def _plans(rng: Generator, table: int) -> Array:
    """Mostly the usual rules, and each house rule now and then."""
    plans = np.zeros(ROUNDS_A_STEP, ROUND)

    def sometimes(share: float, others: list[int], usual: int) -> Array:
        return np.where(rng.random(len(plans)) < share, rng.choice(others, len(plans)), usual)

    rules = plans["rules"]
    rules[:] = packed(GAME.house_rules, {})
    rules["hand_size"] = sometimes(0.2, [7, 8, 10], 9)
    rules["upcard"] = sometimes(0.15, [1], 0)
    rules["penalty"] = sometimes(0.15, [5, 10, 10, 20, 25, 25, 50, 75, 100], 0)
    rules["knocking"] = sometimes(0.015, [0], 1)
    plans["players"] = 2 if table == DUEL else rng.choice([3, 3, 4, 4, 5], len(plans))
    plans["learner"] = rng.integers(plans["players"])
    plans["key"] = rng.integers(1 << 62, size=len(plans))
    plans["sober"] = packed(STRATEGY.parameters, {})
    partners = np.concatenate([_partner(name, values) for _, name, values in SPARRING])
    shares = [share for share, _, _ in SPARRING]
    plans["partners"] = partners[rng.choice(len(partners), (len(plans), MAX_SEATS), p=shares)]
    learners = np.repeat(_partner("champion", {}), len(plans))
    learners["leanings"]["noise"] = rng.choice([0.5, 1.5, 3, 8], len(plans))
    learners["leanings"]["boldness"] = sometimes(0.15, [-3, -10], 0)
    plans["partners"][np.arange(len(plans)), plans["learner"]] = learners
    return plans


def _examples(learner: Learner, lessons: Array) -> Array:
    # A large penalty makes payoffs swing, which would drown the other lessons.
    counts = 1 / (1 + lessons["inputs"][:, [PENALTY]].astype(np.float32) / 30) ** 2
    return learner.examples(lessons["inputs"], lessons["targets"] / POINTS_A_UNIT, counts)


def _rounded(learner: Learner) -> tuple[Array, ...]:
    """The layers in fixed point."""
    first, second, third = learner.layers()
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
        tables = new_tables(networks)[0]
        return room[: practise(desk, _plans(rng, table), room, TRACE, tables)]

    remembered: deque[Array] = deque(maxlen=STEPS_REMEMBERED)
    for step in range(steps):
        fresh = lessons()
        if step in (0, WARM_UP):
            learner = Learner(rng, SIZES, fresh["inputs"])
            remembered.clear()
        remembered.append(_examples(learner, fresh))
        examples = np.concatenate(remembered)
        rate = LEARNING_RATE * (1 - step / steps) ** 2
        for rows in rng.integers(len(examples), size=(BATCHES_A_STEP, BATCH)):
            learner.fit(examples.take(rows, axis=0), rate)
        networks[table] = _rounded(learner)
        yield step + 1


def main() -> None:
    parser = argparse.ArgumentParser(description="Train Nine Card's champion from nothing.")
    parser.add_argument("file", type=Path, help=f"like data/knocklab_data/{network.WEIGHTS_FILE}")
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
