"""Which matchups of an experiment one pass can play together, and that pass packed into records."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from knocklab.games import find_game
from knocklab.kernel.one_pass import NARROW, WIDE, bind_pass, pass_record
from knocklab.kernel.records import BLOCKS, Array
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Game
from knocklab.model.strategy import KNOCK
from knocklab.model.text import strategy_of
from knocklab.play.chunk import BriefChunk
from knocklab.play.simulation import Simulation, strategies_of

FEWEST = 3  # different matchups. Fewer are played as soon one by one, and then with their details


def cards_of(game: Game, side: Side) -> Hashable:
    """Equal for sides that play the same cards until one of them knocks."""
    strategy, values = strategy_of(game, side), side.parameters
    declared = (each for each in strategy.parameters if each.name in values)
    rest = tuple(
        (it.name, values[it.name]) for it in declared if not it.is_only_knock(values[it.name])
    )
    bases = tuple(each and each.identity for each in (strategy.base, side.base))
    return strategy.version if strategy.formula else strategy.choose, rest, side.decides, bases


def allows_passes(experiment: Experiment) -> bool:
    """In a whole game a knock changes later rounds. A user's code might remember a tried one."""
    has_knock = KNOCK in find_game(experiment.game).decisions.offers
    is_users = any(each.python for each in strategies_of(experiment))
    return has_knock and not (experiment.whole_games or is_users)


def passes_of(experiment: Experiment) -> list[list[int]]:
    """The matchups of each."""
    if len(experiment.matchups) < FEWEST or not allows_passes(experiment):
        return []
    game = find_game(experiment.game)
    sides = {side.identity: side for each in experiment.matchups for side in each.sides}
    cards = {identity: cards_of(game, side) for identity, side in sides.items()}
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, matchup in enumerate(experiment.matchups):
        rules, *seated = matchup.identity
        groups[rules, *map(cards.get, seated)].append(index)
    return [
        group
        for group in groups.values()
        if len({frozenset(experiment.matchups[it].identity) for it in group}) >= FEWEST
    ]


class Pass(Simulation):
    """Its grid has a row for each first side, and a column for each set of opponents."""

    def __init__(
        self,
        experiment: Experiment,
        matchups: Sequence[int],
        deals: range,
        game: Game | None = None,
    ) -> None:
        self._whole, match = experiment, experiment.cell(matchups[0])
        super().__init__(match, match.sides, deals, game=game)
        self._matchups, self._deals, game = tuple(matchups), deals, self.game
        self._books = np.zeros(1, pass_record(game.rules))
        self._grid = grid = self._books[0]["grid"]
        tables = [experiment.matchups[it] for it in matchups]
        rows: dict[str, int] = {}
        columns: dict[tuple[str, ...], int] = {}
        self._y = [rows.setdefault(it.identity[1], len(rows)) for it in tables]
        self._x = [columns.setdefault(it.identity[2:], len(columns)) for it in tables]
        grid["rows"], grid["columns"] = len(rows), len(columns)
        # A side with one variant ends each rotation early, which saves more than sharing them.
        cards = {cards_of(game, side) for side in match.sides}
        grid["is_alike"] = len(cards) == 1 < min(len(rows), len(columns))

        seats = [
            {it.identity: it for it in seat}
            for seat in zip(*(it.sides for it in tables), strict=True)
        ]
        if grid["is_alike"]:
            everyone = {identity: side for seat in seats for identity, side in seat.items()}
            numbers = [self._enter(everyone, 0, slice(None))] * len(seats)
        else:
            starts = np.cumsum([0, *map(len, seats)])
            numbers = [self._enter(seat, starts[at], at) for at, seat in enumerate(seats)]

        grid["lines"][: len(rows), 0] = [numbers[0][each] for each in rows]
        grid["lines"][len(rows) :][: len(columns), 1 : len(seats)] = [
            [own[each] for own, each in zip(numbers[1:], column, strict=True)] for column in columns
        ]

    def _enter(self, variants: dict[str, Side], start: int, sides: int | slice) -> dict[str, int]:
        """Returns their numbers."""
        numbers = {identity: start + index for index, identity in enumerate(variants)}
        for identity, side in variants.items():
            self._grid["variants"][numbers[identity]] = self._players.variant(side)
        self._grid["spans"][sides] = start, start + len(variants)
        return numbers

    def play(self) -> BriefChunk:
        decisions, sides = self.game.decisions, int(self.table["sides"])
        size = self._grid["rows"] * self._grid["columns"]
        steps = np.zeros((size, NARROW if sides == 2 else WIDE), np.int64)
        blocks = np.zeros((BLOCKS, size), np.int64)
        play = bind_pass(self.game.rules, decisions.at, decisions.decline, decisions.offer_again)
        played = np.full(len(self._matchups), len(self._deals))
        if not play(self._tables, self._books, decisions.names.index(KNOCK), steps, blocks):
            return BriefChunk(self._matchups, self._deals, played, *self._cell_by_cell())
        sums = self._cells(steps[:, : 3 + 6 * sides]).reshape(len(self._matchups), -1, 3)
        return BriefChunk(self._matchups, self._deals, played, sums, self._cells(blocks.T))

    def _cell_by_cell(self) -> tuple[Array, Array]:
        """The sums and the blocks, in a game with several knocks to a round."""
        cells = [Pass(self._whole, [it], self._deals, self.game).play() for it in self._matchups]
        return np.vstack([it.sums for it in cells]), np.vstack([it.blocks for it in cells])

    def _cells(self, steps: Array) -> Array:
        cells = np.ascontiguousarray(steps).reshape(self._grid["rows"], self._grid["columns"], -1)
        for axis in (0, 1):
            cells.cumsum(axis, out=cells)
        return np.asarray(cells[self._y, self._x])
