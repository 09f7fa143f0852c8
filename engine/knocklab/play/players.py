"""Strategies made ready for the play loop: compiled, with their parameters and their tables."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from knocklab.kernel.addresses import address_of
from knocklab.kernel.hybrid import bind_hybrid, hybrid_record
from knocklab.kernel.interface import Choose
from knocklab.kernel.records import NO_FIELDS, STREAM, Array, Record
from knocklab.model.experiment import Side
from knocklab.model.game import Game
from knocklab.model.parameters import packed, record_of, with_defaults
from knocklab.model.strategy import ANY_ACTION, KNOCK, PythonCode, Strategy
from knocklab.model.text import strategy_of
from knocklab.model.views import HouseRules
from knocklab.user_strategies.python_player import PythonPlayer

Player = tuple[int, int, int, int]  # the fields of a PLAYER record


def _compiled_player() -> type[PythonPlayer]:
    from knocklab.user_strategies.compiled_player import CompiledPlayer  # it loads Numba

    return CompiledPlayer


class Players:
    """Those of one table. It keeps alive all that their addresses point to."""

    def __init__(
        self,
        game: Game,
        sides: Sequence[Side],
        table: Record,
        rules: HouseRules,
        state_address: int,
    ) -> None:
        self._sides, self._rules = sides, rules
        self._game, self._table, self._state_address = game, table, state_address
        self._records: list[Array | None] = []
        self._haltable: list[tuple[Strategy, Array]] = []
        self._knocks: dict[Player, Callable[[], Player]] = {}  # a quicker one for that decision
        self.in_python: list[PythonPlayer] = []
        self.hybrids: list[list[Record]] = []  # by side: their tables, its first part's first
        for index, side in enumerate(sides):
            self.hybrids.append([])
            self._seat(index, side)

    def _seat(self, index: int, side: Side) -> None:
        if (params := self._inlined_params(side)) is not None:
            self._table["inlined_params"][index] = params
        else:
            self._table["players"][index] = self.player(side)

    def _inlined_params(self, side: Side) -> Record | None:
        """None unless the game's first strategy plays it."""
        strategy = strategy_of(self._game, side)
        if strategy.choose is not self._game.strategies[0].choose or strategy.base or side.base:
            return None
        return packed(strategy.parameters, side.parameters)[0]

    def halt(self) -> None:
        for strategy, tables in self._haltable:
            if strategy.halt:
                strategy.halt(tables)

    def player(self, side: Side) -> Player:
        game, strategy = self._game, strategy_of(self._game, side)
        if side.decides and side.base:
            whole = self.player(side.model_copy(update={"decides": None, "base": None}))
            return self._hybrid(dict.fromkeys(side.decides, whole), side.base)
        if isinstance(strategy.choose, PythonCode):
            kind = _compiled_player() if strategy.choose.compiled else PythonPlayer
            python = kind(game, side, strategy.choose, self._sides, self._table, self._rules)
            self.in_python.append(python)
            parts = {name: self._ready(*python.part(name)) for name in strategy.decides}
        else:
            tables = strategy.tables(with_defaults(strategy.parameters, side.parameters))
            if tables is not None:
                self._haltable.append((strategy, tables))
            # A formula's parameters lie in its tables: a record of their own would need compiling.
            params = None if strategy.formula else packed(strategy.parameters, side.parameters)
            own = self._ready(strategy.choose, tables, params, oracle=strategy.oracle)
            if strategy.knock:
                self._knocks[own] = partial(self._ready, strategy.knock, tables, params)
            is_whole = strategy.decides == game.decisions.names and not game.decisions.offers
            if strategy.base is None or (strategy.formula and is_whole):
                return own
            parts = dict.fromkeys(strategy.decides, own)
        assert strategy.base is not None
        return self._hybrid(parts, side.base or strategy.base)

    def _hybrid(self, parts: dict[str, Player], base: Side) -> Player:
        rules, decisions = self._game.rules, self._game.decisions
        inlined = self._game.strategies[0]
        tables = np.zeros(1, hybrid_record(record_of(inlined.parameters)))
        self.hybrids[-1].append(tables[0])
        if (params := self._inlined_params(base)) is not None:
            tables["inlined_params"] = params
        else:
            tables["base"] = self.player(base)
        for index, name in enumerate(decisions.names):
            if part := parts.get(name, parts.get(ANY_ACTION)):
                tables["parts"][0, index] = part
        hooks = decisions.at, decisions.decline, decisions.offer_again
        hybrid = self._ready(bind_hybrid(rules, *hooks, inlined.choose), tables)
        if knock := parts.get(KNOCK):
            self._knocks[hybrid] = self._knocks.get(knock, lambda: knock)
        return hybrid

    def variant(self, side: Side) -> tuple[Player, Player]:
        """For a pass: its player, and the quickest one that knocks as that does."""
        whole = self.player(side)
        return whole, self._knocks[whole]() if whole in self._knocks else whole

    def _ready(
        self,
        choose: Choose,
        tables: Array | None,
        params: Array | None = None,
        oracle: bool = False,
    ) -> Player:
        # Each has params of its own, since a hybrid tells its parts apart by their address.
        params = np.zeros(1, NO_FIELDS) if params is None else params
        self._records += [params, tables]
        seen = self._game.rules.STATE if oracle else self._game.rules.VIEW
        return (
            address_of(
                choose, seen, params.dtype, STREAM, None if tables is None else tables.dtype
            ),
            params.ctypes.data,
            0 if tables is None else tables.ctypes.data,
            self._state_address if oracle else 0,
        )
