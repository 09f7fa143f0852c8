"""What a user's game must keep to in every run, and the error that names its line if it does not.

`guarded.py` compiles these demands into the game, and `knocklab check` makes them in plain Python.
"""

import ast
import dis
import inspect
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knocklab.kernel import jit
from knocklab.kernel.cache import PLUGIN
from knocklab.kernel.records import MAX_ACTIONS, MAX_HISTORY
from knocklab.kit import MAX_SEATS, NOBODY, Array, Record, any_of, below, highest, lowest, note
from knocklab.model.errors import KnocklabError, one_line
from knocklab.model.facts import facts_of, has_facts
from knocklab.model.game import Game
from knocklab.model.measures import Measure
from knocklab.plugins.defaults import inline_in
from knocklab.plugins.source import SOURCES

jit.COMPILERS[PLUGIN] = "knocklab.plugins.guarded"

MAX_ROUNDS = 10_000
NO_END = f"A whole game has not ended after {MAX_ROUNDS:,} rounds."
TOO_LONG = f"A round has not ended after {MAX_HISTORY:,} moves. Give the rules a last turn."


class Place(NamedTuple):
    package: str
    file: str = ""  # in the game's folder, since cached code outlives a move of the folder
    line: int = 0

    @classmethod
    def of(cls, function: Any, line: int | None = None) -> "Place":
        """Without a file, if Knocklab made that function for the game."""
        plain = inspect.unwrap(function)
        if (code := getattr(plain, "__code__", None)) is None:
            return cls("")
        return cls.at(plain.__module__, code.co_filename, line or _def_line(code))

    @classmethod
    def at(cls, module: str, file: str, line: int) -> "Place":
        source = SOURCES.get(package := module.partition(".")[0])
        if source is None or not source.place(file, line):
            return cls(package)
        return cls(package, Path(file).relative_to(source.folder).as_posix(), line)

    @classmethod
    def declaring(cls, module: Any, name: str, keyword: str = "") -> "Place":
        """The line of a module that assigns to this name, or of a keyword in that statement."""
        package, file, _ = cls.at(module.__name__, module.__file__, 1)
        for statement in ast.parse(SOURCES[package].files[file]).body:
            targets = getattr(statement, "targets", [getattr(statement, "target", None)])
            if any(getattr(it, "id", "") == name for it in targets):
                keywords = (it for it in ast.walk(statement) if isinstance(it, ast.keyword))
                found = next((it for it in keywords if it.arg == keyword), statement)
                return cls(package, file, found.lineno)
        return cls(package, file, 1)

    def __str__(self) -> str:
        if (source := SOURCES.get(self.package)) is None:
            return self.file
        return source.place(str(source.folder / self.file), self.line) or source.name


def _def_line(code: Any) -> int:
    """A function begins at its decorator, and people look for its `def`."""
    for source in SOURCES.copy().values():
        if source.place(code.co_filename, 1):
            lines = source.files[Path(code.co_filename).relative_to(source.folder).as_posix()]
            for number, text in enumerate(lines.splitlines(), 1):
                if number >= code.co_firstlineno and not text.lstrip().startswith(b"@"):
                    return number
    return int(code.co_firstlineno)


class GameError(KnocklabError):
    """A user's game cannot be compiled, or has broken the contract."""

    def __init__(self, place: Place, cause: str, in_play: bool = False) -> None:
        self.place, self.cause, self.in_play = place, one_line(cause), in_play
        source, advice = SOURCES.get(place.package), ""
        if in_play and source:
            advice = (
                f" For the moves that lead there, run: knocklab check {source.given or source.name}"
            )
        super().__init__(f"{place}: {self.cause}{advice}")

    def __reduce__(self) -> tuple[Any, ...]:
        """The process that gets it may not have the game."""
        return KnocklabError, self.args


class Bounds(NamedTuple):
    """The whole numbers from `low` to `high`, which may wrap around as those of 64 bits do."""

    low: int
    high: int
    cause: str  # if a number is outside them

    @property
    def width(self) -> int:
        return (self.high - self.low) % 2**64

    def hold(self, number: int) -> bool:
        return (number - self.low) % 2**64 <= self.width


def _summed(what: str) -> Bounds:
    """The sheet sums a deal's values in 31 bits."""
    return Bounds(-(10**6), 10**6, f"{what} a whole number, of a million at most.")


_SOLVED_PAYOFF = Bounds(-(2**15), 2**15 - 1, "With KNOCK, payoff must return 32,767 at most.")
NOTED = _summed("A measure takes")
# By function of the kit: the place of an argument, and its bounds.
DEMANDS: dict[Any, tuple[int, Bounds]] = {
    lowest: (0, Bounds(1, -1, "lowest() is given an empty set.")),
    highest: (0, Bounds(1, -1, "highest() is given an empty set.")),
    any_of: (1, Bounds(1, -1, "any_of() is given an empty set.")),
    below: (1, Bounds(1, 2**32, "below() needs a bound from 1 to 2**32.")),
    note: (1, Bounds(0, MAX_SEATS - 1, "note() is given a number that is no seat.")),
}


def no_bucket(measure: Measure | None) -> str:
    if measure is None:
        return "This slot belongs to no measure in SLOTS."
    return f"{measure.name} has buckets 0 to {measure.buckets[-1]}, and this is none of them."


def expect(function: Any, result: Bounds | np.dtype[Any]) -> None:
    """What a function of the game's must return."""
    if (plain := inspect.unwrap(function)).__module__.startswith(PLUGIN):
        vars(plain).setdefault("result", result)


def expected_of(function: Any) -> Bounds | np.dtype[Any] | None:
    return getattr(function, "result", None)


def with_guards(game: Game) -> Game:
    _expect_results(game)
    _add_guards(game.rules)
    return game


def _expect_results(game: Any) -> None:
    facts = facts_of(game).FACTS.functions if has_facts(game) else []
    rules, decisions = game.rules, len(game.decisions.names)
    seat = Bounds(NOBODY, game.sides[-1] - 1, "to_act must return a seat or NOBODY.")
    found = "legal must return how many actions it has filled in."
    kind = f"The `at` of DECISIONS must return a number from 0 to {decisions - 1}."
    action = Bounds(0, MAX_ACTIONS - 1, "A strategy must return the number of an action.")
    for function, result in [
        (rules.observe, rules.VIEW),
        (rules.to_act, seat),
        (rules.legal, Bounds(0, len(rules.ACTIONS), found)),
        (rules.payoff, _SOLVED_PAYOFF if game.knock else _summed("payoff must return")),
        (rules.turns, _summed("turns must return")),
        (game.decisions.at, Bounds(0, decisions - 1, kind)),
        *((it.choose, action) for it in game.strategies if Place.of(it.choose).file),
        *((it, Bounds(0, -1, "A fact must return a whole number.")) for it in facts),
    ]:
        expect(function, result)


def refuse_outside_influence(function: Any) -> None:
    """Numba would compile `random`, and then no round could be played again."""
    value: Any = None
    for step in dis.get_instructions(function):
        if step.opname == "LOAD_GLOBAL":
            value = function.__globals__.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and inspect.ismodule(value):
            value = getattr(value, step.argval, None)
        else:
            value = None
        generators = random.Random, np.random.RandomState, np.random.Generator
        if value is np.random or isinstance(getattr(value, "__self__", value), generators):
            cause = "A round with these random numbers cannot be repeated. Use below(stream, n)."
        elif step.opname == "STORE_GLOBAL":
            cause = f"A round must not change the global {step.argval}. Keep it in STATE."
        else:
            continue
        raise GameError(Place.of(function, step.positions and step.positions.lineno), cause)


def _add_guards(rules: Any) -> None:
    """The loop and the pass call these two, in a game that has them."""
    room = _on_the_stack(len(rules.ACTIONS) + 1)
    at_legal, at_payoff, at_end = map(Place.of, (rules.legal, rules.payoff, rules.to_act))
    illegal = _raiser(at_legal, "A strategy chose an action that is not among the legal.")
    stuck = _raiser(at_legal, "The player who has to act has no legal action.")
    endless = _raiser(at_end, TOO_LONG)
    no_end = _raiser(Place.of(rules.game_over), NO_END)
    no_seat = _raiser(at_end, "to_act returned a seat that is not at the table.")
    uneven = _raiser(at_payoff, "The payoffs of a round do not sum to zero.")

    def guard_move(table: Record, seat: int, view: Record, action: int) -> None:
        actions, is_legal = room(), False
        found = rules.legal(view, actions)
        for index in range(found):
            is_legal |= actions[index] == action
        if seat >= table.seats:
            no_seat()
        if not found:
            stuck()
        if not is_legal:
            illegal()
        if table.moved >= MAX_HISTORY:
            endless()

    def guard_round(table: Record) -> None:
        total = 0
        for seat in range(table.seats):
            total += rules.payoff(table.state, seat)
        if total:
            uneven()
        if table.round >= MAX_ROUNDS:
            no_end()

    rules.guard_move, rules.guard_round = (inline_in(rules, it) for it in (guard_move, guard_round))


def _raiser(place: Place, cause: str) -> Callable[[], None]:
    def typed(_context: Any) -> Any:
        from numba import types

        def generate(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
            context.call_conv.return_user_exc(builder, GameError, (place, cause, True))
            builder.position_at_end(builder.append_basic_block())
            return context.get_dummy_value()

        return types.none(), generate

    raiser: Callable[[], None] = jit.intrinsic(typed)
    return raiser


def _on_the_stack(length: int) -> Callable[[], Array]:
    """An array for the caller alone. `np.empty` at each move would cost more than a move of Pig."""

    def typed(_context: Any) -> Any:
        from numba import types
        from numba.core import cgutils

        kind = types.Array(types.int64, 1, "C")

        def generate(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
            array, whole = context.make_array(kind)(context, builder), cgutils.intp_t
            data = cgutils.alloca_once(builder, context.get_data_type(types.int64), size=length)
            sizes = {"shape": [whole(length)], "strides": [whole(8)], "itemsize": whole(8)}
            context.populate_array(array, data=data, meminfo=None, **sizes)
            return array._getvalue()

        return kind(), generate

    making: Callable[[], Array] = jit.intrinsic(typed)
    return making
