"""One matchup, packed into the records that the play loop works on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knocklab.games import GAMES, add_game, find_game
from knocklab.kernel.loop import bind, table_record
from knocklab.kernel.records import KEPT_ROUND, SHEET, UNANSWERED, Array
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Game
from knocklab.model.parameters import packed, record_of, with_defaults
from knocklab.model.strategy import Strategy
from knocklab.model.text import check_version, strategies_in
from knocklab.model.views import HouseRules
from knocklab.play import shared_table
from knocklab.play.players import Players
from knocklab.plugins.source import SOURCES
from knocklab.user_strategies.checks import check_files, check_memory


def check_playable(experiment: Experiment) -> None:
    """Stored numbers always open, but only the code that made them can add to them."""
    if experiment.imported:
        raise InputError("These results were played elsewhere, so Knocklab cannot play them.")
    game = find_game(experiment.game)
    check_version(game.title, experiment.game_version, game.version)
    strategies_of(experiment)


def strategies_of(experiment: Experiment) -> list[Strategy]:
    """With the parts of its hybrids."""
    game = find_game(experiment.game)
    return [each for side in experiment.sides for each in strategies_in(game, side)]


def plays_python(experiment: Experiment) -> bool:
    """Whether it holds the GIL."""
    return any(each.python and not each.python.compiled for each in strategies_of(experiment))


class Simulation:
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
        check_version(game.title, experiment.game_version, game.version)  # edited during a run?
        self._experiment, self._sides, inlined = experiment, sides, game.strategies[0]
        assert callable(inlined.choose)
        self._loop = bind(game.rules, game.measuring, inlined.choose)
        self.rules = HouseRules(with_defaults(game.house_rules, experiment.rules))
        kind = table_record(game.rules, record_of(inlined.parameters))
        self._tables = shared_table.new_tables(kind, sides, self.rules)
        self._sheets = np.zeros(1, SHEET)
        self._worlds: Array = np.zeros(0, game.rules.STATE)
        self.kept = np.zeros(kept_deals * len(sides), KEPT_ROUND)
        self.sheet = self._sheets[0]
        self.table = table = self._tables[0]
        self.halted = False

        self._players = Players(game, sides, table, self.rules, self._tables["state"].ctypes.data)
        table["rules"] = packed(game.house_rules, self.rules)[0]
        table["seed"] = experiment.seed
        table["sides"] = len(sides)
        table["seats"] = len(sides) * game.seats_per_side
        table["whole_games"] = experiment.whole_games
        table["deal"] = table["first_deal"] = deals.start
        table["end_deal"] = deals.stop

    def copy(self) -> "Simulation":
        """The same position, with what strategies in Python remember. Its sheet is blank."""
        twin = Simulation(self._experiment, self._sides, range(0), game=self.game)
        twin._take(self._tables)
        for theirs, ours in zip(twin._players.in_python, self._players.in_python, strict=True):
            theirs.remember_as(ours)
        return twin

    def _take(self, tables: Array) -> None:
        """Another table's position, without its players' addresses."""
        players = self._tables["players"].copy()
        self._tables[:] = tables
        self._tables["players"] = players

    def __deepcopy__(self, memo: object) -> "Simulation":
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        """What `copy` keeps, and a user's game. Users' strategies must be loaded to unpickle it."""
        memories = [player.memories_as_data() for player in self._players.in_python]
        source = SOURCES.get(self.game.package)
        return source, self._experiment, self._sides, self._tables.tobytes(), memories

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        source, experiment, sides, tables, memories = state
        if source and source.name not in GAMES:
            add_game(source.at_hand())
        check_playable(experiment)
        Simulation.__init__(self, experiment, sides, range(0))
        self._take(np.frombuffer(tables, self._tables.dtype))
        for player, data in zip(self._players.in_python, memories, strict=True):
            player.remember(data)

    @property
    def tables(self) -> Array:
        """The table as an array of one, which compiled code can change."""
        return self._tables

    def start_at(self, rotation: int) -> None:
        self.table["rotation"] = self.table["first_rotation"] = rotation

    def go_stepwise(self, rotation: int) -> None:
        """From this rotation on, stop before every move and after every round."""
        self.table["stepwise"] = True
        self.start_at(rotation)

    def halt(self) -> None:
        """From another thread: the loop stops at its next move, and its sheet is spoilt."""
        self.halted = self.table["stepwise"] = True
        self.table["end_deal"] = 0
        self._players.halt()

    def advance(self, answer: int = UNANSWERED) -> int:
        """Run the loop, with the action of the seat that it stopped for. Returns the next such."""
        self.table["answer"] = answer
        with shared_table.playing():
            seat = self._loop(self._tables, self._sheets, self.kept, self._worlds)
        self.raise_fault()
        return seat

    def raise_fault(self) -> None:
        """Of a user's strategy, if one has stopped the play."""
        for player in self._players.in_python:
            player.raise_fault()

    def play_checked(self) -> bool:
        """`advance` to the end, for sums that may be stored. False: play those deals again."""
        for player in self._players.in_python:
            player.answers = [] if player.python.home.is_restless else None
        self.advance()
        self.check_files()
        with shared_table.playing():
            is_last = self.table["deal"] >= self._experiment.deals
            return all([check_memory(each, is_last) for each in self._players.in_python])  # noqa: C419

    def check_files(self) -> None:
        for player in self._players.in_python:
            check_files(player)

    @property
    def python_calls(self) -> int:
        return sum(player.calls for player in self._players.in_python)

    def decided(self, side: int) -> tuple[int, int] | None:
        """A hybrid's decisions so far, and those that its first part made."""
        if not (hybrids := self._players.hybrids[side]):
            return None
        outer = hybrids[1 if self._sides[side].decides and len(hybrids) > 1 else 0]
        return outer["decided"], min(hybrids[0]["by_parts"], outer["by_parts"])

    def play_out(self, worlds: Array, opening: int) -> None:
        """Play each of these states to its end after one action, in place of a deal."""
        self._worlds, self.table["opening"] = worlds, opening
        self.advance()
