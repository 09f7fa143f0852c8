"""Many rounds at once, each waiting for an agent's action while strategies play the other seats."""

import secrets
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from knocklab.kernel.addresses import ask
from knocklab.kernel.copying import copy_record
from knocklab.kernel.interface import Choose, Rules
from knocklab.kernel.jit import kernel_for
from knocklab.kernel.loop import guards_of, restart_streams, shuffle
from knocklab.kernel.records import DEFER, FAILED, MAX_SEATS, NOBODY, STREAM, Array, record
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SEED
from knocklab.play.probes.action_masks import action_masks
from knocklab.play.simulation import Simulation, check_playable

EVERY_SEAT, EACH_IN_TURN = -1, -2  # in place of the agent's seat
NEW_DEAL, WAIT = -1, -2  # in place of its action
MAX_IDLE_DEALS = 10_000  # in a row that end before it moves
FINE, IDLE = 0, 1


@cache
def _round_record(rules: Rules) -> np.dtype[Any]:
    return record(
        state=rules.STATE,
        streams=(STREAM, MAX_SEATS),
        seed=np.int64,
        deal=np.int64,
        seat=np.int64,  # the agent's, or the one that had to act last if it has every seat
        over=np.bool_,
        payoffs=(np.int64, MAX_SEATS),  # 0 until then
    )


@cache
def _bind(rules: Rules, inlined: Choose) -> Callable[[Array, Array, Array, int, Array], int]:
    guard_move, guard_round = guards_of(rules)

    def step_all(tables: Array, rounds: Array, actions: Array, wanted: int, views: Array) -> int:
        """Each round moves to the simulation's table and back, since oracles look there."""
        table = tables[0]
        state = table.state
        for row in range(len(rounds)):
            it, action, idle = rounds[row], actions[row], 0
            if action == WAIT:
                continue
            copy_record(state, it.state)
            for seat in range(table.seats):
                table.streams[seat].state = it.streams[seat].state
            is_new = action == NEW_DEAL
            while True:
                if action == NEW_DEAL:
                    it.deal += 1
                    table.seed, table.deal = it.seed, it.deal
                    it.seat = wanted if wanted >= 0 else (it.seed + it.deal) % table.seats
                    rules.start(state, table.rules, table.seats)
                    shuffle(table)
                    rules.deal(state, table.chance)
                    restart_streams(table)
                else:
                    rules.apply(state, action)
                seat = rules.to_act(state)
                if seat == NOBODY and is_new:  # an episode cannot end before its first step
                    action, idle = NEW_DEAL, idle + 1
                    if idle == MAX_IDLE_DEALS:
                        return IDLE
                    continue
                if wanted == EVERY_SEAT and seat != NOBODY:
                    it.seat = seat
                if seat in (NOBODY, it.seat):
                    break
                side, action = (seat - it.seat) % table.sides, DEFER
                view, stream = rules.observe(state, seat), table.streams[seat]
                if table.players[side].choose:
                    action = ask(table.players[side], view, stream)
                    if action == FAILED:
                        table.rotation = it.seat % table.sides  # for the message
                        table.seed, table.deal = it.seed, it.deal
                        return FAILED
                if action == DEFER:
                    action = inlined(view, table.inlined_params[side], stream, None)
                guard_move(table, seat, view, action)
            it.over = seat == NOBODY
            if it.over:
                guard_round(table)
            for seat in range(table.seats):
                it.streams[seat].state = table.streams[seat].state
                it.payoffs[seat] = rules.payoff(state, seat) if it.over else 0
            copy_record(views[row], rules.observe(state, it.seat))
            copy_record(it.state, state)
        return FINE

    return kernel_for(rules, step_all)


def checked_number(name: str, given: object, low: int, high: int) -> int:
    if not (isinstance(given, Integral) and low <= int(given) <= high):
        raise InputError(
            f"{name} takes a whole number from {low} to {high:,}, not {quoted(given)}."
        )
    return int(given)


class ManyTables:
    """A table with the seed s plays the deals 0, 1, 2 and so on of a match with that seed.

    The agent sits on the experiment's first side, whose strategy plays its partner.
    """

    def __init__(self, experiment: Experiment, size: int, seat: int) -> None:
        check_playable(experiment)
        self._simulation = Simulation(experiment, experiment.matchups[0].sides, range(0))
        self._seat, self.seats = seat, int(self._simulation.table["seats"])
        self.rounds = np.zeros(size, _round_record(self.game.rules))
        self.rounds["seed"] = [secrets.randbelow(MAX_SEED) for _ in range(size)]
        self.rounds["deal"] = -1
        self._views = np.zeros(size, self.game.rules.VIEW)
        self._masks: Array | None = None  # until the first reset, and after a fault

    @property
    def game(self) -> Game:
        return self._simulation.game

    def reset(self, seeds: Sequence[int | None], chosen: Array) -> None:
        """The chosen tables begin with a seed's first deal, or without one go on to their next."""
        if not chosen.all():
            self._ready()
        given = [it if it is None else checked_number("seed", it, 0, MAX_SEED) for it in seeds]
        rows = [row for row in np.flatnonzero(chosen).tolist() if given[row] is not None]
        self.rounds["seed"][rows], self.rounds["deal"][rows] = [given[row] for row in rows], -1
        self._advance(np.where(chosen, NEW_DEAL, WAIT))

    def step(self, numbers: Array) -> None:
        """An action for each table. One whose round is over ignores it, and deals again."""
        masks, over = self._ready(), self.rounds["over"]
        known = np.clip(numbers, 0, masks.shape[1] - 1)
        allowed = over | (known == numbers) & (masks[np.arange(len(masks)), known] == 1)
        if not allowed.all():
            raise self._refusal(row := int(allowed.argmin()), int(numbers[row]), masks[row])
        self._advance(np.where(over, NEW_DEAL, self.game.action_codes[known]))

    def _refusal(self, row: int, number: int, mask: Array) -> InputError:
        names = self.game.layout.actions
        name = f" ({names[number]})" if number in range(len(names)) else ""
        where = f"at table {row}" if len(self.rounds) > 1 else "here"
        legal = ", ".join(f"{each} ({names[each]})" for each in np.flatnonzero(mask))
        return InputError(
            f"Action {number}{name} is not legal {where}, so nothing was played. Legal: {legal}. "
            "The observation's action_mask marks the legal actions."
        )

    def _ready(self) -> Array:
        if self._masks is None:
            raise InputError("No round has begun. Call reset() first, for all tables.")
        return self._masks

    def _advance(self, actions: Array) -> None:
        game, self._masks = self.game, None
        inlined = game.strategies[0].choose
        assert callable(inlined)
        step_all = _bind(game.rules, inlined)
        ending = step_all(self._simulation.tables, self.rounds, actions, self._seat, self._views)
        self._simulation.raise_fault()
        if ending != FINE:
            raise InputError(
                f"{MAX_IDLE_DEALS:,} rounds in a row ended before the agent's first move. Choose "
                "another seat, opponent or rules."
            )
        self._masks = action_masks(game, self._views, ~self.rounds["over"])

    def observed(self, seat: int | None = None) -> dict[str, Array]:
        """New arrays, for the agent. Or for any seat, if there is only one table."""
        masks, views = self._ready().copy(), self._views
        if seat is not None and seat != self.rounds["seat"][0]:
            masks[:], views = 0, views.copy()
            views[0] = self.game.rules.observe(self.rounds["state"].copy()[0], seat)
        return {"observation": self.game.observation.of(views), "action_mask": masks}
