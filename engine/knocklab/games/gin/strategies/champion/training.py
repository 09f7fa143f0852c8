"""Regenerates what the champion has learned. Run it with `python -m`, and a file to write."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from knocklab.games.gin import GAME
from knocklab.games.gin.strategies.champion import STRATEGY, network
from knocklab.games.gin.strategies.champion.beliefs import READER_SIZES
from knocklab.games.gin.strategies.champion.network import LEARNED, SIZES, new_tables
from knocklab.games.gin.strategies.champion.practice import (
    DESK,
    LESSON,
    PARTNERS,
    PLAN,
    SIGHTING,
    practise,
)
from knocklab.games.gin.strategies.champion.stakes import solve_race
from knocklab.games.rummy.training import BATCH, TRACE, Pupil, rate_at, run
from knocklab.kit import Array, Record
from knocklab.model.parameters import Values, packed

STEPS = 1200
WARM_UP, STEPS_REMEMBERED = 12, 16
GAMES_A_STEP = 200
BATCHES_A_STEP, READER_BATCHES = 120, 40
LEARNING_RATE = 3e-3
POINTS_A_UNIT = 20  # of the network's outputs while it is fitted
MODESTY = 0.3  # the share of rounds counted as if the seats were swapped: rivals may be stronger

# Whom it practises against, and how often.
SPARRING: list[tuple[float, str, Values]] = [
    (0.34, "simple", {}),
    (0.14, "simple", {"knock": 0}),
    *((0.02, "simple", {"knock": knock}) for knock in (1, 3, 5, 7)),
    (0.08, "thumb", {}),
    (0.04, "thumb", {"knock": 10, "cheap": 2}),
    (0.03, "thumb", {"knock": 4, "early": 6, "patience": 1}),
    (0.03, "thumb", {"early": 2, "patience": 4, "speculate": True}),
    (0.20, "champion", {}),
    (0.06, "champion", {"boldness": 50}),
]


def _sparring_plan(name: str, values: Values) -> Array:
    plan = np.zeros(1, PLAN)
    plan["partner"], plan[name] = (
        PARTNERS.index(name),
        packed(GAME.strategy(name).parameters, values),
    )
    plan["rules"], plan["exploring"] = packed(GAME.house_rules, {}), packed(STRATEGY.parameters, {})
    return plan


def _plans(rng: Generator) -> Array:
    """Mostly the usual rules, and each house rule now and then."""
    kinds = np.concatenate([_sparring_plan(name, values) for _, name, values in SPARRING])
    plans = kinds[rng.choice(len(kinds), GAMES_A_STEP, p=[share for share, _, _ in SPARRING])]

    def sometimes(field: Array, share: float, others: list[int]) -> None:
        np.copyto(field, rng.choice(others, len(plans)), "unsafe", rng.random(len(plans)) < share)

    rules = plans["rules"]
    sometimes(rules["limit"], 0.04, [0, 0, 3, 5, 7])
    sometimes(rules["oklahoma"], 0.04, [1])
    sometimes(rules["gin_bonus"], 0.06, [0, 10, 20, 20, 20, 50])
    sometimes(rules["undercut_bonus"], 0.06, [0, 10, 10, 10, 20, 50])
    sometimes(rules["layoffs"], 0.03, [0])
    sometimes(rules["hand_size"], 0.05, [7, 7, 8, 9])
    plans["learner"] = rng.integers(2, size=len(plans))
    plans["key"] = rng.integers(1 << 62, size=len(plans))
    plans["exploring"]["noise"] = rng.choice([0.5, 1, 2, 5], len(plans))
    sometimes(plans["exploring"]["boldness"], 0.1, [-5, -15])
    return plans


def _update_stakes(desk: Record, learned: Record) -> None:
    won, lost = desk["wins"] + 1.0, desk["losses"] + 1.0
    wins, losses = won + MODESTY * (lost - won), lost + MODESTY * (won - lost)
    decided = wins[1:].sum() + losses[1:].sum()
    solve_race(wins / decided, losses / decided, learned["win_chances"])


def _squashed(values: Array) -> Array:
    chances: Array = 0.5 + 0.5 * values / np.sqrt(4 + values * values)
    return chances


def _fit(pupil: Pupil, batches: int, rate: float, rng: Generator) -> None:
    """Each batch comes from a few of the remembered steps."""
    lessons = pupil.examples
    for steps in rng.integers(len(lessons), size=(batches, 4)):
        rows = [lessons[s][rng.integers(len(lessons[s]), size=BATCH // len(steps))] for s in steps]
        pupil.learner.fit(np.concatenate(rows), rate)


def train(learned: Array, steps: int, rng: Generator) -> Iterator[float]:
    """Fit it in place. Yields the share of each step's practice games that it won."""
    desk, room = np.zeros(1, DESK)[0], 200 * GAMES_A_STEP
    lesson_room, sighting_room = np.zeros(room, LESSON), np.zeros(room, SIGHTING)
    valuer = Pupil(rng, SIZES, WARM_UP, STEPS_REMEMBERED)
    reader = Pupil(rng, READER_SIZES, WARM_UP, STEPS_REMEMBERED, _squashed)
    for step in range(steps):
        if step <= steps // 4:
            _update_stakes(desk, learned[0])
            for counts in (desk["wins"], desk["losses"]):
                counts -= counts // 16  # the early rounds fade
        plans = _plans(rng)
        practise(desk, plans, lesson_room, sighting_room, TRACE, new_tables(learned)[0])
        fresh, sighted = lesson_room[: desk["lessons"]], sighting_room[: desk["sightings"]]
        valuer.take(step, fresh["inputs"], fresh["targets"] / POINTS_A_UNIT)
        reader.take(step, sighted["inputs"], sighted["targets"])
        _fit(valuer, BATCHES_A_STEP, rate := rate_at(step, steps, LEARNING_RATE), rng)
        _fit(reader, READER_BATCHES, 2 * rate, rng)
        learned["first"], learned["second"], last = valuer.learner.layers()
        learned["last"], learned["reader"] = last * POINTS_A_UNIT, tuple(reader.learner.layers())
        yield float(plans["won"].mean())


def trained(steps: int, seed: int) -> Array:
    learned, won = np.zeros(1, LEARNED), []
    for share in train(learned, steps, np.random.default_rng(seed)):
        won.append(share)
        if len(won) % 25 == 0:
            print(f"step {len(won)}: it wins {np.mean(won[-25:]):.1%} in practice", flush=True)
    return learned


if __name__ == "__main__":
    run(trained, network.WEIGHTS_FILE, STEPS, f"of {GAMES_A_STEP} games")
