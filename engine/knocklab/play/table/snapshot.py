"""One moment of a round, frozen: all that a page needs to draw it and to reason about it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.lib.recfunctions import repack_fields

from knocklab.games import find_game
from knocklab.kernel.records import MAX_ACTIONS, NOBODY, Record
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Game
from knocklab.model.parameters import with_defaults
from knocklab.model.views import HouseRules, Move
from knocklab.play.table.stepping import Table, whole_state

PERSON = "you"  # in place of a strategy's label


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Far lighter than a copy of a `Table`, as it holds no players."""

    experiment: Experiment
    record: Record
    strategies: tuple[str, ...]  # by seat: who plays there, for showing
    sides: tuple[Side, ...] = ()  # by seat; none in a typed position
    moves: tuple[Move, ...] = ()
    dealt_moves: int = 0  # the first so many came with the deal
    round: int = 0
    scores: tuple[tuple[int, ...], ...] = ()  # as a `Table` has them
    previous: "Snapshot | None" = None  # before the last move

    @classmethod
    def of(cls, table: Table, previous: "Snapshot | None" = None) -> Self:
        seated = table.experiment, whole_state(table), table.strategies, table.sides
        played = tuple(table.moves), table.dealt_moves, table.round, table.scores
        return cls(*seated, *played, previous)

    @classmethod
    def typed(cls, experiment: Experiment, state: Record) -> Self:
        """The person is whoever has to act."""
        game = find_game(experiment.game)
        seats, own = range(experiment.rotations * game.seats_per_side), game.rules.to_act(state)
        return cls(experiment, state, tuple(PERSON * (seat == own) for seat in seats))

    @property
    def game(self) -> Game:
        return find_game(self.experiment.game)

    @property
    def state(self) -> Record:
        """A copy of the game's record, hidden cards too."""
        return self.record.copy()

    @cached_property
    def key(self) -> bytes:
        """Equal for equal states. A record's own bytes are not: its padding is never written."""
        return repack_fields(np.array([self.record]), recurse=True).tobytes()

    @cached_property
    def rules(self) -> HouseRules:
        return HouseRules(with_defaults(self.game.house_rules, self.experiment.rules))

    @property
    def seats(self) -> range:
        return range(len(self.strategies))

    @cached_property
    def seat(self) -> int | None:
        """Who has to act, or None once the round is over."""
        seat = self.game.rules.to_act(self.record)
        return None if seat == NOBODY else seat

    @property
    def step(self) -> int:
        return len(self.moves) - self.dealt_moves

    @property
    def story(self) -> list["Snapshot"]:
        """Every moment of the round up to this one."""
        moments = [self]
        while earlier := moments[-1].previous:
            moments.append(earlier)
        return moments[::-1]

    @property
    def payoffs(self) -> tuple[int, ...]:
        """By seat, once the round is over."""
        return tuple(self.game.rules.payoff(self.record, seat) for seat in self.seats)

    @property
    def game_over(self) -> bool:
        whole = self.experiment.whole_games
        return self.seat is None and (not whole or self.game.rules.game_over(self.record))

    @cached_property
    def views(self) -> tuple[Any, ...]:
        """By seat: what it knows."""
        seen = (self.game.rules.observe(self.state, seat) for seat in self.seats)
        return tuple(self.game.view(each, self.moves, self.rules) for each in seen)

    @cached_property
    def legal(self) -> tuple[str, ...]:
        if self.seat is None:
            return ()
        rules, actions = self.game.rules, np.empty(MAX_ACTIONS, np.int64)
        found = rules.legal(rules.observe(self.state, self.seat), actions)
        return tuple(map(self.game.notation.action_name, actions[:found].tolist()))
