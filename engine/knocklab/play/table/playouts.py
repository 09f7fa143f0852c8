"""The adviser of any game: play on from many guesses at the hidden cards."""

import time
from collections.abc import Collection, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from knocklab.games import find_game
from knocklab.kernel.records import MAX_ACTIONS, STREAM, Array, Record
from knocklab.model.advice import Judgement, Tried
from knocklab.model.experiment import Experiment
from knocklab.play.simulation import Simulation
from knocklab.play.table.judging import Stakes, judged
from knocklab.play.table.races import races_at
from knocklab.play.table.rehearsals import assumed_at

STEP_SECONDS = 0.3
FEWEST = 30  # playouts that are worth showing, if more are coming soon
MOST_GROWTH = 32  # of one batch of guesses over the last


class _Batch(NamedTuple):
    """Of one action, by guess."""

    payoffs: Array
    scores: Array
    events: Mapping[str, Array]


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
        self._experiment, self._state = experiment.but(whole_games=False), state
        self._game = game = find_game(experiment.game)
        self._seat = game.rules.to_act(state)
        self._rotation = self._seat % experiment.rotations
        self._teams = np.roll(np.arange(experiment.rotations), -self._rotation)  # by side
        self._view = game.rules.observe(state.copy(), self._seat).copy()
        buffer = np.empty(MAX_ACTIONS, np.int64)
        legal, name = buffer[: game.rules.legal(self._view, buffer)], game.notation.action_name
        self._actions: list[int] = [it for it in legal.tolist() if not only or name(it) in only]
        self._standing = game.standing(state) if game.standing and experiment.whole_games else None
        self._samples, self._threads, self._batch = samples, threads, 2
        self._worlds = np.empty(0, state.dtype)  # imagined, and not yet played
        self._tried: list[Tried] = []
        self._stakes: Stakes | None = None
        self._played = 0
        self._found: tuple[int, list[Judgement]] = 0, []  # a number of guesses, and what they say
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
        return self._found[0] / self._samples

    @property
    def basis(self) -> str:
        return f"{self._found[0]:,} playouts of each action"

    def judgements(self) -> list[Judgement]:
        return self._found[1]

    def halt(self) -> None:
        for simulation in self._running:
            simulation.halt()

    def _imagined(self, guesses: range) -> Array:
        worlds = np.repeat(np.array([self._state]), len(guesses))
        for name, dice in self._dice.items():
            worlds[name]["state"] = dice[guesses.start : guesses.stop]
        if imagine := self._game.imagine:
            assumed = assumed_at(self._experiment, self._rotation, self._running.append)
            imagine(worlds, self._seat, assumed, self._stream[0])
        return worlds

    def _simulation(self, guesses: range) -> Simulation:
        simulation = Simulation(self._experiment, self._experiment.sides, guesses, len(guesses))
        simulation.start_at(self._rotation)
        return simulation

    def _play(self, simulation: Simulation, action: int) -> _Batch:
        game, ends = self._game, self._worlds.copy()
        simulation.play_out(ends, action)
        payoffs = simulation.kept["payoff"][self._rotation :: self._experiment.rotations]
        scores = game.scores(ends)[:, self._teams] if game.scores else payoffs
        return _Batch(
            payoffs, scores, game.reasons.events(self._view, ends) if game.reasons else {}
        )

    def step(self) -> None:
        played, self._running = self._played, []
        if not len(self._worlds):
            try:
                self._worlds = self._imagined(range(self._samples)[played : played + self._batch])
            except CancelledError:
                return
        guesses = range(played, played + len(self._worlds))
        self._running = running = [self._simulation(guesses) for _ in self._actions]
        began = time.monotonic()
        with ThreadPoolExecutor(self._threads) as pool:
            batches = list(pool.map(self._play, running, self._actions))
        self._running = []
        if any(simulation.halted for simulation in running):
            return
        growth = STEP_SECONDS / max(time.monotonic() - began, STEP_SECONDS / MOST_GROWTH)
        self._batch = max(int(self._batch * growth), 2)
        self._worlds = np.empty(0, self._state.dtype)
        self._note(batches)
        self._played = guesses.stop
        if guesses.stop >= min(FEWEST, self._samples) or growth < 2:
            self._found = guesses.stop, judged(self._game, self._view, self._tried, self._stakes)
        if guesses.stop == self._samples:  # a page keeps many finished advisers
            self._tried, self._dice = [], {}

    def _note(self, batches: list[_Batch]) -> None:
        chances = np.empty((len(batches), 0))
        if self._standing:
            races, totals = races_at(self._experiment), np.array(self._standing.totals)
            standing = self._standing._replace(totals=totals[self._teams].tolist())
            scores = np.concatenate([batch.scores for batch in batches])
            chances = races.chances(standing, scores).reshape(len(batches), -1)
            self._stakes = self._stakes or Stakes(races.count, races.points_a_win(standing))
        new = [
            Tried(action, batch.payoffs, own, batch.events)
            for action, batch, own in zip(self._actions, batches, chances, strict=True)
        ]
        self._tried = list(map(Tried.joined, self._tried, new)) or new
