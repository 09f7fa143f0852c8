"""The adviser of any game: play on from many guesses at the hidden cards."""

import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import ALPHA, unseen_share
from knocklab.games import find_game
from knocklab.kernel.records import MAX_ACTIONS, STREAM, Array, Record
from knocklab.model.advice import Judgement
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Game
from knocklab.model.parameters import Values
from knocklab.model.strategy import Strategy
from knocklab.model.study import Figure
from knocklab.model.text import strategy_of
from knocklab.play.simulation import Simulation

STEP_SECONDS = 0.3
MOST_GROWTH = 32  # of one batch of guesses over the last


def _assumed(game: Game, side: Side) -> tuple[Strategy, Values]:
    """A hybrid's past moves are read as its base's."""
    strategy = strategy_of(game, side)
    return _assumed(game, strategy.base) if strategy.base else (strategy, side.parameters)


class Playouts:
    """The experiment's first side plays on for whoever has to act.

    Guesses come in batches that are sized by the clock. No number depends on the cuts.
    """

    def __init__(
        self,
        experiment: Experiment,
        state: Record,
        samples: int,
        threads: int,
        only: Collection[str] = (),
    ) -> None:
        self._experiment, self._state, self._threads = experiment, state, threads
        self._game = game = find_game(experiment.game)
        self._seat = game.rules.to_act(state)
        self._rotation = self._seat % experiment.rotations
        buffer = np.empty(MAX_ACTIONS, np.int64)
        found = game.rules.legal(game.rules.observe(state.copy(), self._seat), buffer)
        legal, name = buffer[:found].tolist(), game.notation.action_name
        self._actions: list[int] = [it for it in legal if not only or name(it) in only]
        self._samples = samples
        self._worlds = np.empty(samples, state.dtype)
        self._payoffs = np.empty((len(self._actions), samples))
        self._imagined = self._played = 0
        self._batch = 2
        self._running: list[Simulation] = []
        self._stream = np.zeros(1, STREAM)
        self._stream["state"] = experiment.seed
        chance = np.random.SeedSequence(experiment.seed)
        self._dice = {  # nobody knows those to come
            name: chance.spawn(1)[0].generate_state(samples, np.uint64)
            for name in state.dtype.names
            if state.dtype[name] == STREAM
        }

    @property
    def share(self) -> float:
        return self._played / self._samples

    @property
    def basis(self) -> str:
        return f"{self._played:,} playouts of each action"

    def halt(self) -> None:
        for simulation in self._running:
            simulation.halt()

    def _imagine(self, end: int) -> None:
        if end <= self._imagined:
            return
        worlds, sides = self._worlds[self._imagined : end], self._experiment.sides
        worlds[:] = self._state
        for name, dice in self._dice.items():
            worlds[name]["state"] = dice[self._imagined : end]
        if imagine := self._game.imagine:
            seats = range(len(sides) * self._game.seats_per_side)
            seated = [sides[(seat - self._rotation) % len(sides)] for seat in seats]
            assumed = [_assumed(self._game, side) for side in seated]
            imagine(worlds, self._seat, assumed, self._stream[0])
        self._imagined = end

    def _simulation(self, guesses: range) -> Simulation:
        simulation = Simulation(self._experiment, self._experiment.sides, guesses, len(guesses))
        simulation.table["rotation"] = simulation.table["first_rotation"] = self._rotation
        return simulation

    def _play(self, simulation: Simulation, action: int) -> Array:
        simulation.play_out(self._worlds, action)
        return simulation.kept["payoff"][self._rotation :: self._experiment.rotations]

    def step(self) -> None:
        began = time.monotonic()
        guesses = range(self._played, min(self._played + self._batch, self._samples))
        self._running = running = [self._simulation(guesses) for _ in self._actions]
        self._imagine(guesses.stop)
        with ThreadPoolExecutor(self._threads) as pool:
            payoffs = list(pool.map(self._play, running, self._actions))
        self._running = []
        if not any(simulation.halted for simulation in running):
            self._payoffs[:, guesses.start : guesses.stop] = payoffs
            self._played = guesses.stop
            growth = STEP_SECONDS / max(time.monotonic() - began, STEP_SECONDS / MOST_GROWTH)
            self._batch = max(int(self._batch * growth), 2)
        if self._played == self._samples:  # a page keeps many finished advisers
            self._worlds = np.empty(0, self._state.dtype)

    def judgements(self) -> list[Judgement]:
        """Every action meets the same guesses, so its loss is far sharper than its mean.

        The losses' intervals hold for all pairs at once, since the best is picked from the data.
        """
        if not (played := self._played):
            return []
        order = np.argsort(-self._payoffs[:, :played].mean(axis=1), kind="stable")
        payoffs = self._payoffs[order, :played]
        # Playouts that all agree are no proof that every one would.
        doubt = unseen_share(played) * max(2 * np.abs(payoffs).max(), 1)
        mean, stderr, low, high = block_mean(payoffs)
        low, high = low - doubt * (stderr == 0), high + doubt * (stderr == 0)
        pairs = max(len(order) * (len(order) - 1), 2)
        loss, stderr, loss_low, loss_high = block_mean(payoffs[0] - payoffs, ALPHA / pairs)
        unsure = doubt * (stderr == 0) * (order != order[0])
        loss_low, loss_high = loss_low - unsure, loss_high + unsure
        names = [self._game.notation.action_name(self._actions[index]) for index in order]
        columns = mean, low, high, loss, loss_low, loss_high, loss_low <= 0
        rows = zip(names, *(c.tolist() for c in columns), strict=True)
        return [Judgement(*row, Figure(*row[4:7])) for row in rows]
