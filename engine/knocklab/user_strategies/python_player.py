"""Asks a strategy in Python for its action whenever the play loop calls back."""

import copy
import ctypes
import inspect
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from knocklab.kernel.formulas import SCORED
from knocklab.kernel.hybrid import bind_python, python_record
from knocklab.kernel.records import DECLINE, DEFER, FAILED, MAX_ACTIONS, Array, Record
from knocklab.model.errors import InputError, StrategyError, quoted
from knocklab.model.experiment import Side
from knocklab.model.facts import facts_of, has_facts
from knocklab.model.game import Game
from knocklab.model.strategy import ANY_ACTION, PythonCode
from knocklab.model.views import HouseRules, Move, SeatView
from knocklab.user_strategies import worker
from knocklab.user_strategies.declaring import GIVEN
from knocklab.user_strategies.home import Home
from knocklab.user_strategies.loading import fault_in
from knocklab.user_strategies.loops import with_bound_variables

MARKS = 256  # a table's `asked` is a count of calls times this, plus the place of the part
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


def yes_of(game: Game, decision: str) -> int:
    """The action that True stands for, if the decision is one of yes or no."""
    questions = facts_of(game).QUESTIONS if has_facts(game) else ()
    return next((each.yes for each in questions if decision in each.covers), SCORED)


@lru_cache(256)
def _asks_for(function: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(function).parameters).intersection(GIVEN)


@dataclass
class Memory:
    """One seat's, for one game: a class gets a new instance for each."""

    game: tuple[int, int]  # its deal and rotation
    random: Any = None
    instance: Any = None
    calls: int = 0

    def copy(self) -> "Memory":
        twin = Memory(self.game, copy.copy(self.random), copy.copy(self.instance), self.calls)
        copies = {id(self.instance): twin.instance, id(self.random): twin.random}
        for name, value in getattr(self.instance, "__dict__", {}).items():
            with suppress(TypeError):  # an open file or a lock can only be shared
                vars(twin.instance)[name] = copy.deepcopy(value, copies)
        return twin


class Asking(NamedTuple):
    """One call of a strategy's code."""

    game: tuple[int, int]  # its deal and rotation
    key: int  # of that game's random streams
    decision: str
    seen: Record
    history: tuple[Move, ...]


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
        self.game, self.side, self._table, self._rules = game, side, table, rules
        self.python, self._code = python, with_bound_variables(python.code, python.bound)
        parts = [(it.strategy, it.parameters) for each in sides for it in each.parts]
        self._asked = table.base["asked"]
        self._mark = parts.index((side.strategy, side.parameters)) + 1
        self.answers: list[tuple[Asking, Any]] | None = None  # if they are kept, for a check
        self._actions = np.empty(MAX_ACTIONS, np.int64)
        self._memories: dict[int, Memory] = {}
        self._callbacks: list[tuple[Any, Record]] = []
        self._fault: BaseException | None = None
        self.calls = 0

    def part(self, decision: str) -> tuple[Any, Array, Array | None]:
        """Its compiled face in one decision: `choose`, with its tables and parameters."""
        tables = np.zeros(1, python_record(self.game.rules))
        callback = _CALLBACK(partial(self._answer, decision, tables[0]))
        self._callbacks.append((callback, tables[0]))
        tables["callback"] = ctypes.cast(callback, ctypes.c_void_p).value
        return bind_python(self.game.rules), tables, None

    def remember_as(self, other: "PythonPlayer") -> None:
        self._memories = {seat: memory.copy() for seat, memory in other._memories.items()}

    def memories_as_data(self) -> dict[int, Memory]:
        """With an instance's attributes in its place, since pickle cannot find a loaded class."""
        return {
            seat: replace(it, instance=getattr(it.instance, "__dict__", None))
            for seat, it in self._memories.items()
        }

    def remember(self, data: dict[int, Memory]) -> None:
        self._memories = data
        for memory in (it for it in data.values() if it.instance is not None):
            attributes, memory.instance = memory.instance, object.__new__(self._code)
            vars(memory.instance).update(attributes)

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
        failure = fault_at(
            self.side, self._sides, self._table, self._readable(seen), fault_in(error)
        )
        failure.__cause__ = error
        return failure

    def _action(self, decision: str, view: Record) -> int:
        notation, offers = self.game.notation, self.game.decisions.offers
        if decision in offers:
            answer = self._ask(decision, view)
            if answer not in (True, False, None):
                raise InputError(
                    f"It returned {quoted(answer)}, but {decision} takes True or False"
                )
            return DEFER if answer is None else offers[decision] if answer else DECLINE
        legal = self._legal(view)
        if len(legal) == 1 and decision != ANY_ACTION:
            return DEFER
        if (answer := self._ask(decision, view)) is None:
            return DEFER
        if isinstance(answer, bool | np.bool_) and (yes := yes_of(self.game, decision)) != SCORED:
            return next((each for each in legal if (each == yes) == answer), legal[0])
        if not isinstance(answer, str):
            raise InputError(f"It returned {quoted(answer)}, but an action must be a string")
        if (action := notation.read_action(answer)) not in legal:
            names = ", ".join(map(notation.action_name, legal))
            raise InputError(f"{quoted(notation.action_name(action))} is not legal. Legal: {names}")
        return action

    def _legal(self, view: Record) -> list[int]:
        found: list[int] = self._actions[: self.game.rules.legal(view, self._actions)].tolist()
        return found

    def _readable(self, view: Record) -> SeatView:
        return self.game.view(view, self.game.history(self._table), self._rules)

    def _ask(self, decision: str, view: Record) -> Any:
        table, history = self._table, self.game.history(self._table)
        game = table["deal"], table["rotation"]
        asking = Asking(game, table["game_key"], decision, view, history)
        answer = self.answer(self._code, self.python.home, self._memories, asking)
        if self.answers is not None:
            self.answers.append((asking._replace(seen=view.copy()), answer))
        return answer

    def answer(self, code: Any, home: Home, memories: dict[int, Memory], asking: Asking) -> Any:
        self.calls += 1
        view = self.game.view(asking.seen, asking.history, self._rules)
        if (memory := memories.get(view.seat)) is None or memory.game != asking.game:
            memory = memories[view.seat] = Memory(asking.game)
        memory.calls += 1
        self._asked[0] = self.calls * MARKS + self._mark
        try:
            with home.running(hash((int(asking.key), view.seat, memory.calls))):
                return self._call(code, memory, view, asking)
        finally:
            self._asked[0] = 0

    def _call(self, function: Any, memory: Memory, view: SeatView, asking: Asking) -> Any:
        keywords = dict[str, Any](self.side.parameters)
        if inspect.isclass(function):
            if memory.instance is None:
                memory.instance = object.__new__(function)
                vars(memory.instance).update(keywords)  # before __init__, which may read them
                memory.instance.__init__()
            function, keywords = getattr(function, asking.decision), {}
        wanted = _asks_for(function)
        if "legal" in wanted:
            keywords["legal"] = tuple(map(self.game.notation.action_name, self._legal(asking.seen)))
        if "random" in wanted:
            memory.random = memory.random or random.Random(f"{asking.key} {view.seat}")
            keywords["random"] = memory.random
        if memory.instance is None:
            return function(view, **keywords)
        return function(memory.instance, view, **keywords)
