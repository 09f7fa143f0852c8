"""A user's function, compiled with Numba, as a part of a hybrid."""

import difflib
import inspect
import random
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from types import CellType, FunctionType, SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.extending import overload

from knocklab.kernel.addresses import address_of, write_at
from knocklab.kernel.copying import copy_record
from knocklab.kernel.exact import exactly
from knocklab.kernel.exact_arithmetic import InexactError
from knocklab.kernel.formulas import SCORED
from knocklab.kernel.records import (
    DECLINE,
    DEFER,
    FAILED,
    MAX_ACTIONS,
    STREAM,
    Array,
    Record,
    record,
)
from knocklab.model.errors import InputError
from knocklab.model.facts import facts_of
from knocklab.model.game import Game
from knocklab.model.parameters import Choice, IntegerList, Parameter, packed, record_of
from knocklab.model.strategy import ANY_ACTION, Strategy
from knocklab.model.text import strategy_of
from knocklab.plugins.outside import is_local
from knocklab.user_strategies.loops import with_bound_variables
from knocklab.user_strategies.numeric_view import as_random, as_view
from knocklab.user_strategies.python_player import MARKS, PythonPlayer, UncompilableError, yes_of
from knocklab.user_strategies.values import surroundings_of

FINE, RAISED, ILLEGAL = range(3)
NO_ANSWER = -(2**62)

_compiling = threading.Lock()


@dataclass(frozen=True)
class _Choose:
    dispatcher: Any
    again: Any


def _jitted(value: Any, twins: dict[Any, Any]) -> Any:
    """Numba freezes what a function reads, so each version gets fresh twins of its helpers."""
    if isinstance(value, list):
        with suppress(ValueError):  # rows of unequal length
            return table if (table := np.array(value)).dtype.kind in "biuf" else tuple(value)
    function = getattr(value, "py_func", value)
    if not isinstance(function, FunctionType) or not is_local(function.__code__.co_filename):
        return value
    if function not in twins:
        code, namespace = function.__code__, dict(function.__globals__)
        cells, around = {name: CellType() for name in code.co_freevars}, surroundings_of(function)
        twin = FunctionType(code, namespace, None, function.__defaults__, tuple(cells.values()))
        twins[function] = exactly(twin, {k for k, v in around.items() if isinstance(v, list)})
        for name, read in around.items():
            namespace[name] = _jitted(read, twins)
            if name in cells:
                cells[name].cell_contents = namespace[name]
    return twins[function]


def _argument(parameter: Parameter) -> str:
    field = f"params[{parameter.name!r}]"
    if isinstance(parameter, IntegerList):
        return f"{field}[: params['{parameter.name}_length']]"
    return f"{parameter.options!r}[{field}]" if isinstance(parameter, Choice) else field


def _caller(function: FunctionType, parameters: tuple[Parameter, ...]) -> Any:
    """Numba takes no **keywords, so the call is written out. Its names are the function's own."""
    given = {"legal": "legal", "random": "random"} | {p.name: _argument(p) for p in parameters}
    _, *names = inspect.signature(function).parameters
    keywords = "".join(f", {name}={given[name]}" for name in names if name in given)
    text = f"lambda view, legal, random, params: function(view{keywords})"
    return numba.njit(eval(text, {"function": _jitted(function, {})}), nogil=True)


def _number(answer: Any) -> int:
    raise NotImplementedError


@overload(_number, strict=False)  # type: ignore[untyped-decorator]
def _typed_number(answer: Any) -> Any:
    if isinstance(answer, types.NoneType):
        return lambda answer: NO_ANSWER
    if isinstance(getattr(answer, "type", answer), types.Boolean | types.Integer):
        return lambda answer: NO_ANSWER if answer is None else np.int64(answer + 0)
    raise TypingError(f"It returns {answer}, but must return True, False, one of legal, or None")


def _tables(game: Game) -> np.dtype[Any]:
    numbers = dict.fromkeys(("fault", "answer", "asked_at", "mark"), np.int64)
    return record(seen=game.rules.VIEW, stream=STREAM, legal=(np.int64, MAX_ACTIONS), **numbers)


def _choose(game: Game, call: Any, decision: str, wants_legal: bool) -> _Choose:
    rules, numeric = game.rules, as_view(game.rules, facts_of(game))
    yes, is_offer = yes_of(game, decision), decision in game.decisions.offers
    lists = wants_legal or not is_offer

    @numba.njit  # type: ignore[untyped-decorator]
    def again(tables: Record, found: int, params: Record) -> None:
        """Where it failed, so that its error comes through."""
        call(numeric(tables.seen), tables.legal[:found], as_random(tables.stream), params)

    def compiled(view: Record, params: Record, stream: Record, tables: Record) -> int:
        found = rules.legal(view, tables.legal) if lists else 0
        tables.mark += MARKS
        tables.stream.state = stream.state
        write_at(tables.asked_at, tables.mark)
        try:
            answer = _number(call(numeric(view), tables.legal[:found], as_random(stream), params))
        except Exception:
            tables.fault = RAISED
        write_at(tables.asked_at, 0)
        if tables.fault == FINE:
            if answer == NO_ANSWER:
                return DEFER
            if is_offer and 0 <= answer <= 1:
                return yes if answer else DECLINE
            if wants_legal:  # it may have written there
                rules.legal(view, tables.legal)
            is_yes_or_no = yes != SCORED and 0 <= answer <= 1
            for action in tables.legal[: 0 if is_offer else found]:
                if (action == yes) == answer if is_yes_or_no else action == answer:
                    return int(action)
            if is_yes_or_no:
                return int(tables.legal[0])
            tables.fault, tables.answer = ILLEGAL, answer
        copy_record(tables.seen, view)
        return FAILED

    return _Choose(numba.njit(compiled, nogil=True, error_model="numpy"), again)


def _explained(game: Game, name: str, file: Path, error: Exception) -> InputError:
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    said = [line for line in lines if not line.startswith(("Failed in", "- Resolution failure"))]
    cause = next((line for line in lines if "It returns" in line), said[0]).rpartition("Error: ")[2]
    if cause.startswith("No implementation"):
        cause = "Numba cannot do " + re.sub(
            r", Literal\[str\]\([^(]*line \d+\)", "", said[1].lstrip("> ")
        )
    if slip := re.match(r"Unknown attribute '(\w+)' of type \w+_view", cause):
        near = difflib.get_close_matches(slip[1], facts_of(game).FACTS.named, 1)
        cause = f"{slip[1]}: " + (
            f"did you mean {near[0]}?" if near else "the view has no such fact"
        )
    place = re.search(rf'{re.escape(file.name)}(?:", line | \(|:)(\d+)', text)
    line = place[1] if place else None
    where = f"{file.name}, line {line}" if line else file.name
    return UncompilableError(
        f"{name} cannot be compiled ({where}). {cause.rstrip('.')}{'.' * ('?' not in cause)}", name
    )


@lru_cache(64)
def _compile(game: Game, strategy: Strategy, decision: str) -> _Choose:
    python, file = strategy.python, strategy.file
    assert python is not None
    assert file is not None
    function = inspect.unwrap(with_bound_variables(python.code, python.bound))
    wants_legal = "legal" in inspect.signature(function).parameters
    try:
        call = _caller(function, strategy.parameters)
        choose = _choose(game, call, decision, wants_legal)
        address_of(choose, game.rules.VIEW, record_of(strategy.parameters), STREAM, _tables(game))
    except Exception as error:  # some code trips Numba itself up
        located = TypingError(f'{error}\nFile "{file}", line {function.__code__.co_firstlineno}')
        raise _explained(game, strategy.name, file, located) from None
    return choose


class CompiledPlayer(PythonPlayer):
    def part(self, decision: str) -> tuple[Any, Array, Array | None]:
        strategy = strategy_of(self.game, self.side)
        with _compiling:
            self._choose = _compile(self.game, strategy, decision)
        self._decision, self._tables = decision, np.zeros(1, _tables(self.game))
        self._params = packed(strategy.parameters, self.side.parameters)
        self._tables["asked_at"] = self._asked.ctypes.data
        self._tables["mark"] = self._mark
        return self._choose, self._tables, self._params

    def raise_fault(self) -> None:
        tables = self._tables[0]
        fault, tables["fault"] = tables["fault"], FINE
        if fault != FINE:
            error = self._illegal(tables) if fault == ILLEGAL else self._raised(tables)
            raise self._failure(error, tables["seen"])

    def _illegal(self, tables: Record) -> InputError:
        returned, name = f"It returned {tables['answer']}", self.game.notation.action_name
        if self._decision != ANY_ACTION and yes_of(self.game, self._decision) != SCORED:
            return InputError(f"{returned}, but {self._decision} takes True or False")
        legal = ", ".join(f"{action} ({name(action)})" for action in self._legal(tables["seen"]))
        return InputError(f"{returned}, which is not legal. Legal: {legal}")

    def _raised(self, tables: Record) -> BaseException:
        """Compiled code tells neither what nor where, so plain Python runs into it again."""
        seen, facts = tables["seen"], facts_of(self.game).FACTS.named

        class View(SimpleNamespace):
            def __getattr__(view, name: str) -> Any:  # noqa: N805
                fact = facts[name]
                return partial(fact.read, seen) if fact.of_action else fact.read(seen)

        given = {"legal": np.array(legal := self._legal(seen)), "random": random.Random(0)}
        asked = {k: v for k, v in given.items() if k in inspect.signature(self._code).parameters}
        tables["legal"][: len(legal)] = legal
        try:
            self._choose.again(tables, len(legal), self._params[0])
        except InexactError as error:
            return InputError("{} ({})".format(*error.args))
        except Exception:
            try:
                self._code(View(), **self.side.parameters, **asked)
            except Exception as error:
                return error
        return InputError("It raised an error, such as a division by zero or an index past the end")
