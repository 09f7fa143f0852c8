"""Asks a strategy in Python for its action whenever the play loop calls back."""

import copy
import ctypes
import inspect
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from knocklab.kernel.hybrid import bind_python, python_record
from knocklab.kernel.records import DECLINE, DEFER, FAILED, MAX_ACTIONS, Array, Record
from knocklab.model.errors import InputError, StrategyError, quoted
from knocklab.model.experiment import Side
from knocklab.model.first_release import WITHDRAW
from knocklab.model.game import Game
from knocklab.model.strategy import ANY_ACTION, PythonCode
from knocklab.model.views import HouseRules, SeatView
from knocklab.user_strategies import worker
from knocklab.user_strategies.declaring import GIVEN
from knocklab.user_strategies.loading import fault_in
from knocklab.user_strategies.variables import with_bound_variables

_CALLBACK = ctypes.CFUNCTYPE(None)


class StrategyFaultError(StrategyError):
    def __init__(self, message: str, deal: int = 0, strategy: str = "") -> None:
        super().__init__(message, deal)
        self.strategy = strategy


class UncompilableError(InputError):
    def __init__(self, message: str, strategy: str = "") -> None:
        super().__init__(message)
        self.strategy = strategy


def fault_at(
    side: Side, sides: Sequence[Side], table: Record, view: SeatView, cause: str
) -> StrategyFaultError:
    where = ", ".join(f"{key} {table[key]}" for key in ("seed", "deal", "rotation", "round"))
    message = (
        f"{side.label} failed at {where}, seat {view.seat}. {cause}. "
        f"The matchup: {' v '.join(each.label for each in sides)}. Its view: {view}"
    )
    return StrategyFaultError(message, int(table["deal"]), side.strategy)


@cache
def _asks_for(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters).intersection(GIVEN)


@dataclass
class Memory:
    """One seat's, for one game: a class gets a new instance for each."""

    game: tuple[int, int]  # its deal and rotation
    random: Any = None
    instance: Any = None

    def copy(self) -> "Memory":
        twin = Memory(self.game, copy.copy(self.random), copy.copy(self.instance))
        copies = {id(self.instance): twin.instance, id(self.random): twin.random}
        for name, value in getattr(self.instance, "__dict__", {}).items():
            with suppress(TypeError):  # an open file or a lock can only be shared
                vars(twin.instance)[name] = copy.deepcopy(value, copies)
        return twin


class PythonPlayer:
    """One side of one table."""

    def __init__(
        self,
        game: Game,
        side: Side,
        python: PythonCode,
        sides: Sequence[Side],
        table: Record,
        rules: HouseRules,
    ) -> None:
        self._sides = sides
        self._game, self._side, self._table, self._rules = game, side, table, rules
        self._code, self._file = with_bound_variables(python.code, python.bound), python.file
        self._actions = np.empty(MAX_ACTIONS, np.int64)
        self._memories: dict[int, Memory] = {}
        self._callbacks: list[tuple[Any, Record]] = []
        self._fault: BaseException | None = None
        self.calls = 0

    def part(self, decision: str) -> tuple[Any, Array, Array | None]:
        """Its compiled face in one decision: `choose`, with its tables and parameters."""
        tables = np.zeros(1, python_record(self._game.rules))
        callback = _CALLBACK(partial(self._answer, decision, tables[0]))
        self._callbacks.append((callback, tables[0]))
        tables["callback"] = ctypes.cast(callback, ctypes.c_void_p).value
        return bind_python(self._game.rules), tables, None

    def remember_as(self, other: "PythonPlayer") -> None:
        self._memories = {seat: memory.copy() for seat, memory in other._memories.items()}

    def raise_fault(self) -> None:
        """An exception cannot pass through the loop, so it waits for that to stop."""
        for _, tables in self._callbacks:
            if tables["action"] == FAILED:
                fault, self._fault, tables["action"] = self._fault, None, DEFER
                raise fault or KeyboardInterrupt  # which came before `_answer` could catch it

    def _answer(self, decision: str, tables: Record) -> None:
        try:
            tables["action"] = self._action(decision, tables["seen"])
        except BaseException as error:
            is_ctrl_c = isinstance(error, KeyboardInterrupt) and worker.shared is None
            self._fault = error if is_ctrl_c else self._failure(error, tables["seen"])

    def _failure(self, error: BaseException, seen: Record) -> StrategyError:
        cause = fault_in(self._file, error)
        failure = fault_at(self._side, self._sides, self._table, self._readable(seen), cause)
        failure.__cause__ = error
        return failure

    def _action(self, decision: str, view: Record) -> int:
        notation, offers = self._game.notation, self._game.decisions.offers
        if decision in offers:
            answer = self._ask(decision, view)
            if answer not in (True, False, None):
                raise InputError(
                    f"It returned {quoted(answer)}, and {decision} takes True or False"
                )
            no = DECLINE if self._side.base else WITHDRAW
            return DEFER if answer is None else offers[decision] if answer else no
        legal = self._legal(view)
        if len(legal) == 1 and decision != ANY_ACTION:
            return DEFER
        if (answer := self._ask(decision, view)) is None:
            return DEFER
        if not isinstance(answer, str):
            raise InputError(f"It returned {quoted(answer)}, and an action is text")
        if (action := notation.read_action(answer)) not in legal:
            names = ", ".join(map(notation.action_name, legal))
            raise InputError(f"{quoted(notation.action_name(action))} is not legal. Legal: {names}")
        return action

    def _legal(self, view: Record) -> list[int]:
        found: list[int] = self._actions[: self._game.rules.legal(view, self._actions)].tolist()
        return found

    def _readable(self, view: Record) -> SeatView:
        return self._game.view(view, self._game.history(self._table), self._rules)

    def _ask(self, decision: str, view: Record) -> Any:
        self.calls += 1
        table, readable = self._table, self._readable(view)
        game, memory = (table["deal"], table["rotation"]), self._memories.get(readable.seat)
        if memory is None or memory.game != game:
            memory = self._memories[readable.seat] = Memory(game)
        function, keywords = self._code, dict[str, Any](self._side.parameters)
        if inspect.isclass(function):
            if memory.instance is None:
                memory.instance = object.__new__(function)
                vars(memory.instance).update(keywords)  # before __init__, which may read them
                memory.instance.__init__()
            function, keywords = getattr(function, decision), {}
        wanted = _asks_for(function)
        if "legal" in wanted:
            keywords["legal"] = tuple(map(self._game.notation.action_name, self._legal(view)))
        if "random" in wanted:
            memory.random = memory.random or random.Random(f"{table['game_key']} {readable.seat}")
            keywords["random"] = memory.random
        if memory.instance is None:
            return function(readable, **keywords)
        return function(memory.instance, readable, **keywords)
