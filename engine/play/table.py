"""One round or game, a decision at a time: for a person, a program or a replay."""

import copy
from typing import Any, NamedTuple

import numpy as np

from engine.kernel.records import MAX_ACTIONS, NOBODY, OWN_CHOICE, Record
from engine.model.errors import InputError, quoted
from engine.model.experiment import Experiment
from engine.play.seating import Seating, check_playable

MAX_DEAL = 2**62


class Move(NamedTuple):
    seat: int
    action: str


def whole_state(table: "Table") -> Record:
    """A copy of the game's record, hidden cards too. For a game's own panels, never a strategy."""
    return table._table["state"].copy()


class Table:
    """The same loop and the same random streams as a bulk run, so it plays the very same round."""

    def __init__(
        self, experiment: Experiment, matchup: int = 0, deal: int = 0, rotation: int = 0
    ) -> None:
        check_playable(experiment)
        for name, number, end in [
            ("deal", deal, MAX_DEAL),
            ("rotation", rotation, experiment.rotations),
        ]:
            if not 0 <= number < end:
                raise InputError(f"There is no {name} {number}: they run from 0 to {end - 1}.")
        sides = experiment.matchup(matchup).sides
        self._seating = Seating(experiment, sides, range(deal, deal + 1))
        self.experiment, self._game = experiment, self._seating.game
        self._seating.go_stepwise(rotation)
        self._seat = self._seating.play()
        self._before = whole_state(self)
        self.moves: list[Move] = []
        self.strategies = tuple(
            sides[side].label for side in self._table["side_at"][: self._table["seats"]]
        )

    def copy(self) -> "Table":
        """The same position, to play on from without touching this one."""
        twin = copy.copy(self)
        twin._seating, twin.moves = copy.copy(self._seating), list(self.moves)
        return twin

    @property
    def _table(self) -> Record:
        return self._seating.table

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
        return not self._table["whole_games"] or self._game.compiled.game_over(self._table["state"])

    @property
    def payoffs(self) -> tuple[int, ...]:
        """By seat, for the round that has just ended."""
        if self.seat is not None:
            raise InputError("The round is not over, so it has no payoffs yet.")
        payoff, state = self._game.compiled.payoff, self._table["state"]
        return tuple(payoff(state, seat) for seat in range(len(self.strategies)))

    def view(self, seat: int | None = None) -> Any:
        """An immutable copy of what a seat knows; by default the one to act."""
        return self._view_of(whole_state(self), self._acting() if seat is None else seat)

    def earlier_view(self, seat: int) -> Any:
        """What a seat knew just before the last move."""
        return self._view_of(self._before.copy(), seat)

    def _view_of(self, state: Record, seat: int) -> Any:
        if not 0 <= seat < len(self.strategies):
            raise InputError(f"There is no seat {seat} at this table.")
        return self._game.notation.readable_view(self._game.compiled.observe(state, seat))

    def legal(self) -> tuple[str, ...]:
        return tuple(map(self._game.notation.action_name, self._legal_actions()))

    def play(self, action: str | None = None) -> Move:
        """Take an action for the seat that has to act. With none, its strategy chooses."""
        seat = self._acting()
        answer = OWN_CHOICE if action is None else self._game.notation.read_action(action)
        if action is not None and answer not in self._legal_actions():
            view = self._game.compiled.observe(whole_state(self), seat)
            why = getattr(self._game.notation, "why_illegal", None)
            cause = f": {why(view, answer).rstrip('.')}" if why else ""
            raise InputError(
                f"{quoted(action)} is not legal here{cause}. Legal: {', '.join(self.legal())}."
            )
        self._before = whole_state(self)
        self._seat = self._seating.play(answer)
        move = Move(seat, self._game.notation.action_name(int(self._table["last_action"])))
        self.moves.append(move)
        return move

    def next_round(self) -> None:
        if self.seat is not None or self.game_over:
            raise InputError("A next round comes only between the rounds of a whole game.")
        self._seat = self._seating.play()
        self._before, self.moves = whole_state(self), []

    def _acting(self) -> int:
        if self.seat is None:
            raise InputError("The round is over.")
        return self.seat

    def _legal_actions(self) -> list[int]:
        if self.seat is None:
            return []
        compiled, actions = self._game.compiled, np.empty(MAX_ACTIONS, np.int64)
        found = compiled.legal(compiled.observe(whole_state(self), self.seat), actions)
        return [int(action) for action in actions[:found]]
