"""Gymnasium's vector environment: many tables, with the agent in one seat of each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from knocklab.environments import spaces
from knocklab.environments.many_tables import EACH_IN_TURN, ManyTables, checked_number
from knocklab.games import find_game
from knocklab.kernel.records import Array
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.limits import MAX_SEED
from knocklab.play.simulation import plays_python

MAX_TABLES = 65_536
Observed = dict[str, Array]


class TablesEnv(VectorEnv[Observed, Array, Array]):
    """An episode is a round, and the reward is the agent's payoff at its end."""

    def __init__(self, experiment: Experiment, size: int, seat: int | None) -> None:
        if plays_python(experiment):
            raise InputError(
                "A strategy in plain Python cannot play in a vector environment. Use a built-in "
                "one, a formula or compiled=True, or play every seat yourself in knocklab.env."
            )
        game = find_game(experiment.game)
        last = experiment.rotations * game.seats_per_side - 1
        seat = EACH_IN_TURN if seat is None else checked_number("seat", seat, 0, last)
        self.num_envs = checked_number("size", size, 1, MAX_TABLES)
        self._tables, self.layout = ManyTables(experiment, self.num_envs, seat), game.layout
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.single_observation_space = spaces.observation_space(game)
        self.single_action_space = spaces.action_space(game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observed, dict[str, Any]]:
        size = self.num_envs
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(size, bool)))
        if chosen.shape != (size,) or chosen.dtype != bool:
            raise InputError(f"reset_mask takes an array of {size} booleans.")
        seeds = [None] * size if seed is None else seed
        if not isinstance(seeds, Sequence | np.ndarray):
            first = checked_number("seed", seeds, 0, MAX_SEED - size + 1)
            super().reset(seed=first)
            seeds = range(first, first + size)
        if len(seeds) != size:
            raise InputError(f"A list of seeds needs one for each of the {size} tables.")
        self._tables.reset(seeds, chosen)
        return self._tables.observed(), self._infos()

    def step(self, actions: Array) -> tuple[Observed, Array, Array, Array, dict[str, Any]]:
        numbers, size = np.asarray(actions), self.num_envs
        if numbers.shape != (size,) or numbers.dtype.kind not in "iu":
            raise InputError(f"A step takes a whole number for each of the {size} tables.")
        self._tables.step(numbers.astype(np.int64))
        rounds = self._tables.rounds
        rewards = rounds["payoffs"][np.arange(size), rounds["seat"]].astype(float)
        over, cut_short = rounds["over"].copy(), np.zeros(size, bool)
        return self._tables.observed(), rewards, over, cut_short, self._infos()

    def _infos(self) -> dict[str, Any]:
        """Gymnasium marks under `_key` the tables that have a value."""
        infos = {key: self._tables.rounds[key].copy() for key in ("seed", "deal", "seat")}
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}
