"""One matchup packed into the records that the play loop works on."""

import copy
from collections.abc import Sequence

import numpy as np

from engine.games import find_game
from engine.kernel.loop import bind
from engine.kernel.records import (
    KEPT_ROUND,
    NOBODY,
    OWN_CHOICE,
    SHEET,
    UNANSWERED,
    Array,
    table_record,
)
from engine.model.errors import InputError
from engine.model.experiment import Experiment, Side
from engine.model.game import Game, Strategy
from engine.model.parameters import pack
from engine.play.own_seat import OwnSeat


def _check_version(name: str, then: str, now: str) -> None:
    if then != now:
        raise InputError(
            f"This experiment was played with version {then} of {name}, and this Knocklab "
            f"has version {now}. Run it again as a new experiment."
        )


def _strategy_of(game: Game, side: Side) -> Strategy:
    """Checked for every chunk: a user's file can change under a running job."""
    if all(each.name != side.strategy for each in game.strategies):
        raise InputError(
            f"This experiment needs {side.strategy}, which is not built in. "
            "Load its file, with --strategies FILE."
        )
    strategy = game.strategy(side.strategy)
    _check_version(side.strategy, side.version, strategy.version)
    return strategy


def check_playable(experiment: Experiment) -> None:
    """Stored numbers always open, but only the code that made them can add to them."""
    if experiment.imported:
        raise InputError("These results were played elsewhere, so Knocklab cannot play them.")
    game = find_game(experiment.game)
    _check_version(game.title, experiment.game_version, game.version)
    for side in experiment.sides:
        _strategy_of(game, side)


def plays_python(experiment: Experiment) -> bool:
    game = find_game(experiment.game)
    return any(game.strategy(side.strategy).own for side in experiment.sides)


class Seating:
    def __init__(
        self,
        experiment: Experiment,
        sides: Sequence[Side],
        deals: range,
        kept_deals: int = 0,
        game: Game | None = None,
    ) -> None:
        """A worker passes the `game`, with the strategies in Python that it was sent."""
        self.game = game = game or find_game(experiment.game)
        self._loop = bind(game.compiled)
        self._tables = np.zeros(1, table_record(game.compiled))
        self._sheets = np.zeros(1, SHEET)
        self._worlds: Array = np.zeros(0, game.compiled.STATE)
        self.kept = np.zeros(kept_deals * len(sides), KEPT_ROUND)
        self.sheet = self._sheets[0]
        self.table = table = self._tables[0]
        self.stepwise = self.halted = False

        self._sides, self._own = sides, [_strategy_of(game, side).own for side in sides]
        self._own_seats: dict[int, tuple[tuple[int, int], OwnSeat]] = {}
        built_in = [own.base if own else side for side, own in zip(sides, self._own, strict=True)]
        self.kit = game.compiled.make_kit(built_in)
        for index, side in enumerate(built_in):
            strategy = game.strategy(side.strategy)
            table["params"][index]["code"] = strategy.code
            pack(strategy.parameters, side.parameters, table["params"][index])
            table["oracles"] |= strategy.oracle << index
            table["outside"] |= bool(self._own[index]) << index
        pack(game.rules, experiment.rules, table["rules"])
        table["seed"] = experiment.seed
        table["sides"] = len(sides)
        table["seats"] = len(sides) * game.seats_per_side
        table["whole_games"] = experiment.whole_games
        table["deal"] = table["first_deal"] = deals.start
        table["end_deal"] = deals.stop

    def __copy__(self) -> "Seating":
        """A table of its own. It shares the kit, and the sheet, which a table never reads."""
        twin = object.__new__(Seating)
        twin.__dict__.update(self.__dict__, _tables=self._tables.copy())
        twin.table = twin._tables[0]
        twin._own_seats = {
            seat: (game, copy.copy(own)) for seat, (game, own) in self._own_seats.items()
        }
        return twin

    def go_stepwise(self, rotation: int) -> None:
        """From this rotation on, stop before every decision and after every round."""
        self.stepwise = self.table["pause_after_round"] = True
        self.table["rotation"] = self.table["first_rotation"] = rotation
        self.table["outside"] = (1 << len(self._sides)) - 1

    def halt(self) -> None:
        """From another thread: the loop stops at its next decision, and its sheet is spoilt."""
        self.halted = True
        self.table["outside"], self.table["end_deal"] = (1 << len(self._sides)) - 1, 0
        if self.kit is not None and hasattr(self.game.compiled, "halt"):
            self.game.compiled.halt(self.kit)

    def play(self, answer: int = UNANSWERED) -> int:
        """Run the loop, with the answer of the outside seat that it stopped for."""
        if answer == OWN_CHOICE and any(self._own):
            answer = self._own_choice(int(self.table["asked_seat"]))
        while True:
            self.table["answer"] = answer
            seat = self._loop(self._tables, self._sheets, self.kept, self._worlds, self.kit)
            if seat == NOBODY or self.stepwise or self.halted or not any(self._own):
                return seat
            answer = self._own_choice(seat)

    def play_out(self, worlds: Array, opening: int) -> None:
        """Play each of these states to its end after one action, in place of a deal."""
        self._worlds, self.table["opening"] = worlds, opening
        self.play()

    def _own_choice(self, seat: int) -> int:
        table = self.table
        side = table["side_at"][seat]
        if (own := self._own[side]) is None:
            return OWN_CHOICE
        game = table["deal"], table["rotation"]
        if seat not in self._own_seats or self._own_seats[seat][0] != game:
            self._own_seats[seat] = (
                game,
                OwnSeat(self.game, self._sides[side], own, table, seat, self.kit),
            )
        return self._own_seats[seat][1].choose(table)
