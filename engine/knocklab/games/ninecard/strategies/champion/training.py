"""Regenerates the champion's networks. Run it with `python -m`, and a file to write."""

from collections.abc import Iterator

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
from knocklab.games.rummy.training import BATCH, TRACE, Pupil, rate_at, run
from knocklab.kit import MAX_SEATS, Array
from knocklab.model.parameters import Values, packed

STEPS = 450
WARM_UP, STEPS_REMEMBERED = 6, 12
ROUNDS_A_STEP = 3000
BATCHES_A_STEP = 160
LEARNING_RATE = 5e-3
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
    pupil = Pupil(rng, SIZES, WARM_UP, STEPS_REMEMBERED)
    for step in range(steps):
        fresh = room[: practise(desk, _plans(rng, table), room, TRACE, new_tables(networks)[0])]
        # A large penalty makes payoffs swing, which would drown the other lessons.
        counts = 1 / (1 + fresh["inputs"][:, [PENALTY]].astype(np.float32) / 30) ** 2
        pupil.take(step, fresh["inputs"], fresh["targets"] / POINTS_A_UNIT, counts)
        examples = np.concatenate(pupil.examples)
        for rows in rng.integers(len(examples), size=(BATCHES_A_STEP, BATCH)):
            pupil.learner.fit(examples.take(rows, axis=0), rate_at(step, steps, LEARNING_RATE))
        networks[table] = _rounded(pupil.learner)
        yield step + 1


def trained(most: int, seed: int) -> Array:
    networks = np.zeros(2, NETWORK)
    for table, name, steps in (DUEL, "two players", most), (CROWD, "more players", most // 3 + 1):
        for step in train(networks, table, steps, np.random.default_rng([seed, table])):
            if step % 50 == 0:
                print(f"{name}: step {step} of {steps}", flush=True)
    return networks


if __name__ == "__main__":
    run(trained, network.WEIGHTS_FILE, STEPS, "for two players; more players get a third")
