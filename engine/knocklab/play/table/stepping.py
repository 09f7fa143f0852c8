"""One round or game, a decision at a time: for a person, a program or a replay."""

import copy
from typing import Any

import numpy as np

from knocklab.kernel.records import DEFER, MAX_ACTIONS, NOBODY, Record
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.views import Move
from knocklab.play.simulation import Simulation, check_playable

MAX_DEAL = 2**62


def whole_state(table: "Table") -> Record:
    """A copy of the game's record, hidden cards too. For a game's own panels, never a strategy."""
    return table._table["state"].copy()


class Table:
    """The same loop and the same random streams as a bulk run, so it plays the very same round."""

    def __init__(
        self, experiment: Experiment, matchup: int = 0, deal: int = 0, rotation: int = 0
    ) -> None:
        check_playable(experiment)
        sides = experiment.matchup(matchup).sides
        if experiment.kind != "match":  # a sweep may vary the rules and the number of players
            experiment = experiment.cell(matchup)
        for name, number, end in [
            ("deal", deal, MAX_DEAL),
            ("rotation", rotation, experiment.rotations),
        ]:
            if not 0 <= number < end:
                raise InputError(f"There is no {name} {number}: they run from 0 to {end - 1}.")
        self._simulation = Simulation(experiment, sides, range(deal, deal + 1))
        self.experiment = experiment
        self._simulation.go_stepwise(rotation)
        self._seat = self._simulation.advance()
        self.scores: tuple[tuple[int, ...], ...] = ()  # the rules' own, by round and then team
        self.sides = tuple(sides[side] for side in self._table["side_at"][: self._table["seats"]])
        self.strategies = tuple(side.label for side in self.sides)  # both by seat
        self._begin_round()

    def _begin_round(self) -> None:
        self._before = whole_state(self)
        self.moves = list(self._game.history(self._table))
        self.dealt_moves = len(self.moves)  # the first so many came with the deal
        self._score_if_over()  # a deal can end its round

    def _score_if_over(self) -> None:
        if self.seat is None:
            scored = self._game.scores
            own = scored(np.array([self._table["state"]]))[0].tolist() if scored else self.payoffs
            self.scores += (tuple(own[: self.experiment.rotations]),)

    def copy(self) -> "Table":
        """The same position, to play on from without touching this one."""
        twin = copy.copy(self)
        twin._simulation, twin.moves = self._simulation.copy(), list(self.moves)
        return twin

    @property
    def _game(self) -> Game:
        return self._simulation.game

    @property
    def _table(self) -> Record:
        return self._simulation.table

    @property
    def seat(self) -> int | None:
        """Who has to act, or None once the round is over."""
        return None if self._seat == NOBODY else self._seat

    @property
    def round(self) -> int:
        return int(self._table["round"])

    @property
    def game_over(self) -> bool:
        if self.seat is not None:
            return False
        return not self._table["whole_games"] or self._game.rules.game_over(self._table["state"])

    @property
    def payoffs(self) -> tuple[int, ...]:
        """By seat, for the round that has just ended."""
        if self.seat is not None:
            raise InputError("The round is not over, so it has no payoffs yet.")
        payoff, state = self._game.rules.payoff, self._table["state"]
        return tuple(payoff(state, seat) for seat in range(len(self.strategies)))

    def view(self, seat: int | None = None) -> Any:
        """An immutable copy of what a seat knows; by default the one to act."""
        return self._view_of(
            whole_state(self), self._acting() if seat is None else seat, self.moves
        )

    def earlier_view(self, seat: int) -> Any:
        """What a seat knew just before the last move."""
        moves = self.moves[: max(len(self.moves) - 1, self.dealt_moves)]
        return self._view_of(self._before.copy(), seat, moves)

    def _view_of(self, state: Record, seat: int, moves: list[Move]) -> Any:
        if not 0 <= seat < len(self.strategies):
            raise InputError(f"There is no seat {seat} at this table.")
        seen = self._game.rules.observe(state, seat)
        return self._game.view(seen, tuple(moves), self._simulation.rules)

    def legal(self) -> tuple[str, ...]:
        return tuple(map(self._game.notation.action_name, self._legal_actions()))

    def play(self, action: str | None = None) -> Move:
        """Take an action for the seat that has to act. With none, its strategy chooses."""
        seat = self._acting()
        answer = DEFER if action is None else self._game.notation.read_action(action)
        if action is not None and answer not in self._legal_actions():
            view = self._game.rules.observe(whole_state(self), seat)
            why = self._game.why_illegal
            cause = f": {why(view, answer).rstrip('.')}" if why else ""
            raise InputError(
                f"{quoted(action)} is not legal here{cause}. Legal: {', '.join(self.legal())}."
            )
        self._before = whole_state(self)
        self._seat = self._simulation.advance(answer)
        self.moves.append(self._game.history(self._table)[-1])
        self._score_if_over()
        return self.moves[-1]

    def next_round(self) -> None:
        if self.seat is not None or self.game_over:
            raise InputError(
                "The next round can start only when this round is over and the whole game is not."
            )
        self._seat = self._simulation.advance()
        self._begin_round()

    def _acting(self) -> int:
        if self.seat is None:
            raise InputError("The round is over.")
        return self.seat

    def _legal_actions(self) -> list[int]:
        if self.seat is None:
            return []
        rules, actions = self._game.rules, np.empty(MAX_ACTIONS, np.int64)
        found = rules.legal(rules.observe(whole_state(self), self.seat), actions)
        return [int(action) for action in actions[:found]]
