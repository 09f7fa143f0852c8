"""Asks a strategy in Python for its action whenever the loop stops at its seat."""

import inspect
import random
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from engine.kernel.records import MAX_ACTIONS, OWN_CHOICE, Record
from engine.model.errors import InputError, StrategyError, quoted
from engine.model.experiment import Side
from engine.model.game import Game, Own
from engine.play.own import ANY_ACTION, GIVEN, fault_in


@cache
def _asks_for(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters).intersection(GIVEN)


class OwnSeat:
    """One seat, for one game: a class gets a new instance for each, which is its memory."""

    def __init__(
        self, game: Game, side: Side, own: Own, table: Record, seat: int, kit: Any
    ) -> None:
        self._game, self._side, self._own, self._seat, self._kit = game, side, own, seat, kit
        self._compiled, self._notation = game.compiled, game.notation
        self._steering = game.optional("steering")
        self._actions = np.empty(MAX_ACTIONS, np.int64)
        self._key = f"{table['key']} {seat}"
        self._random: random.Random | None = None
        self._instance: Any = None

    def choose(self, table: Record) -> int:
        view = table["asked"]
        try:
            if self._own.hooks == (ANY_ACTION,):
                answer = self._ask(ANY_ACTION, view)
                action = OWN_CHOICE if answer is None else self._read(answer)
            else:
                action = self._steering.steer(
                    view,
                    self._own.hooks,
                    self._ask,
                    self._read,
                    lambda seen: self._base(table, seen),
                )
            if action != OWN_CHOICE and action not in self._legal(view):
                names = ", ".join(map(self._notation.action_name, self._legal(view)))
                raise InputError(
                    f"{quoted(self._notation.action_name(action))} is not legal. Legal: {names}"
                )
        except (Exception, SystemExit) as error:
            where = ", ".join(
                f"{key} {table[key]}" for key in ("seed", "deal", "rotation", "round")
            )
            raise StrategyError(
                f"{self._side.label} failed at {where}, seat {self._seat}. "
                f"{fault_in(self._own.file, error)}. "
                f"Its view: {self._notation.readable_view(view)}",
                int(table["deal"]),
            ) from error
        return int(action)

    def _read(self, answer: object) -> int:
        if not isinstance(answer, str):
            raise InputError(f"It returned {quoted(answer)}, and an action is text")
        return int(self._notation.read_action(answer))

    def _legal(self, view: Record) -> list[int]:
        found: list[int] = self._actions[: self._compiled.legal(view, self._actions)].tolist()
        return found

    def _base(self, table: Record, view: Record) -> int:
        seat = self._seat
        params = table["params"][table["side_at"][seat]]
        return int(
            self._compiled.choose(
                view, params, table["memory"][seat], table["streams"][seat], self._kit
            )
        )

    def _ask(self, hook: str, view: Record) -> Any:
        code, keywords = self._own.code, dict[str, Any](self._side.parameters)
        function = code
        if inspect.isclass(code):
            if self._instance is None:
                self._instance = object.__new__(code)
                vars(self._instance).update(keywords)  # before __init__, which may read them
                self._instance.__init__()
            function, keywords = getattr(code, hook), {}
        wanted = _asks_for(function)
        if "legal" in wanted:
            keywords["legal"] = tuple(map(self._notation.action_name, self._legal(view)))
        if "random" in wanted:
            keywords["random"] = self._random = self._random or random.Random(self._key)
        readable = self._notation.readable_view(view)
        if self._instance is None:
            return function(readable, **keywords)
        return function(self._instance, readable, **keywords)
