"""Plays a game in plain Python, with the random streams of the compiled loop, and watches it."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from knocklab.contract.bench import Bench, stream_of
from knocklab.contract.findings import BrokenError, Check
from knocklab.contract.probes import Step
from knocklab.contract.settings import Setting
from knocklab.kernel.records import MAX_HISTORY, NOBODY, Record
from knocklab.kernel.streams import CHANCE, fork
from knocklab.model.parameters import packed, with_defaults
from knocklab.model.views import Move
from knocklab.plugins.faults import MAX_ROUNDS, NO_END, TOO_LONG, Place


class Referee:
    """Of one setting. Its strategies keep their tables from deal to deal, as in a run."""

    def __init__(self, bench: Bench, setting: Setting) -> None:
        self._bench, self._game, self._rules = bench, bench.game, bench.rules
        self._experiment = setting.experiment
        self._players: list[tuple[Any, ...]] = []
        for side in self._experiment.sides:
            strategy = self._game.strategy(side.strategy)
            values = with_defaults(strategy.parameters, side.parameters)
            tables = bench.call(Check.RUNS, strategy.tables, values)
            params = packed(strategy.parameters, values)[0]
            self._players.append((strategy, params, None if tables is None else tables[0]))
        self.moves: list[Move] = []  # of the round at hand
        self.round = 0
        self.payoff = 0  # of the first seat, over the deal at hand
        self.is_choosing = self.is_finished = False

    def _fork(self, key: int, *branches: int) -> int:
        for branch in branches:
            key = self._bench.python.run(fork, np.uint64(key % 2**64), branch)
        return key

    def play(self, deal: int) -> Iterator[Step]:
        """One round, or a whole game if the game has those."""
        bench, rules, seats = self._bench, self._rules, len(self._players)
        bench.python.seats, self.moves, self.round, self.payoff = seats, [], 0, 0
        state, self.is_choosing, self.is_finished = np.zeros(1, rules.STATE)[0], False, False
        house_rules = packed(self._game.house_rules, self._experiment.rules)[0]
        bench.call(Check.RUNS, rules.start, state, house_rules, seats)
        for self.round in count():
            yield from self._play_round(
                state, self._fork(0, self._experiment.seed, deal, self.round)
            )
            self._settle(state)
            if not self._game.whole_game or bench.read(Check.RUNS, rules.game_over, state):
                break
            if self.round >= MAX_ROUNDS:
                raise BrokenError(Check.ENDS, Place.of(rules.game_over), NO_END)
        for seat in range(seats):
            bench.read(Check.RUNS, rules.won_game, state, seat)
        self.is_finished = True

    def _play_round(self, state: Record, key: int) -> Iterator[Step]:
        bench, rules, read = self._bench, self._rules, self._bench.states.read
        streams = [stream_of(self._fork(key, seat + 1)) for seat in range(len(self._players))]
        bench.python.noted.clear()
        self.moves, before, chance = [], read(state), self._fork(key, CHANCE)
        bench.call(Check.RUNS, rules.deal, state, stream_of(chance))
        yield Step(before, NOBODY, chance, read(state), ())
        while (seat := bench.to_act(state)) != NOBODY:
            if len(self.moves) == MAX_HISTORY:
                raise BrokenError(Check.ENDS, Place.of(rules.to_act), TOO_LONG)
            action, before = self._choice(state, seat, streams[seat]), read(state)
            self.moves.append(Move(seat, self._game.notation.action_name(action)))
            bench.call(Check.RUNS, rules.apply, state, action)
            yield Step(before, seat, action, read(state), tuple(self.moves))
            bench.read(Check.MEASURES, self._game.measuring.measure_move, state, seat, None)

    def _choice(self, state: Record, seat: int, stream: Record) -> int:
        bench, (strategy, params, tables) = self._bench, self._players[seat]
        legal = bench.legal(view := bench.observe(state, seat))
        bench.read(Check.RUNS, self._game.decisions.at, view)
        self.is_choosing, seen = True, state if strategy.oracle else view
        action: int = bench.read(Check.STRATEGIES, strategy.choose, seen, params, stream, tables)
        self.is_choosing = False
        if action not in legal:
            cause = f"{strategy.name} chose {bench.named([action])}. Legal: {bench.named(legal)}."
            raise bench.refusal(Check.STRATEGIES, strategy.choose, cause)
        return action

    def _settle(self, state: Record) -> None:
        bench, rules, seats = self._bench, self._rules, range(len(self._players))
        payoffs = [bench.read(Check.PAYOFFS, rules.payoff, state, seat) for seat in seats]
        if sum(payoffs):
            cause = f"The payoffs are {payoffs} by seat, which sum to {sum(payoffs)}."
            raise bench.refusal(Check.PAYOFFS, rules.payoff, cause)
        self.payoff += payoffs[0]
        bench.read(Check.RUNS, rules.turns, state)
        bench.read(Check.MEASURES, self._game.measuring.measure_round, state, None)
