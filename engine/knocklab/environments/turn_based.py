"""PettingZoo's AEC environment: one table, with an agent in every seat."""

from typing import Any

import numpy as np
from gymnasium.spaces import Space
from pettingzoo import AECEnv

from knocklab.environments import spaces
from knocklab.environments.many_tables import EVERY_SEAT, ManyTables
from knocklab.kernel.records import Array
from knocklab.model.errors import InputError, look_up, quoted
from knocklab.model.experiment import Experiment


class TurnBasedEnv(AECEnv[str, dict[str, Array], Any]):  # type: ignore[misc]
    """An episode is a round, and each seat's reward is its payoff at the end."""

    render_mode = None

    def __init__(self, experiment: Experiment) -> None:
        self._tables = tables = ManyTables(experiment, 1, EVERY_SEAT)
        game, self.layout = tables.game, tables.game.layout
        self.metadata = {"name": game.name, "render_modes": [], "is_parallelizable": False}
        self._seats = {f"player_{seat}": seat for seat in range(tables.seats)}
        self.possible_agents, self.agents = list(self._seats), list[str]()
        self.observation_spaces = {it: spaces.observation_space(game) for it in self._seats}
        self.action_spaces = {it: spaces.action_space(game) for it in self._seats}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._tables.reset([seed], np.ones(1, bool))
        self.agents, now = list(self._seats), self._tables.rounds[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {it: {key: int(now[key]) for key in ("seed", "deal")} for it in self.agents}
        self._follow()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise InputError("No round is going on. Call reset() first.")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        number = np.asarray(action)
        if number.size != 1 or number.dtype.kind not in "iu":
            raise InputError(f"An action is a whole number, not {quoted(action)}.")
        self._tables.step(number.reshape(1).astype(np.int64))
        self._follow()
        self._accumulate_rewards()

    def _follow(self) -> None:
        now = self._tables.rounds[0]
        self.agent_selection = self.possible_agents[now["seat"]]
        self.terminations = dict.fromkeys(self.agents, bool(now["over"]))
        self.rewards = dict(zip(self.agents, map(float, now["payoffs"].tolist()), strict=False))

    def observe(self, agent: str) -> dict[str, Array]:
        seat = self._seats[agent] if agent in self._seats else look_up("agent", agent, self._seats)
        return {key: rows[0] for key, rows in self._tables.observed(seat).items()}
