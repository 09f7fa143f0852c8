"""Runs a game's compiled functions as plain Python, where `print` and a debugger work."""

import sys
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Sequence
from operator import index
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from knocklab.contract.plain_records import as_global, unwrapped, wrapped
from knocklab.kernel.jit import INTERPRETER, Compiled
from knocklab.kit import below, note, note_for_table
from knocklab.model.errors import KnocklabError
from knocklab.model.game import Game
from knocklab.model.measures import Measure
from knocklab.plugins.faults import (
    DEMANDS,
    NOTED,
    Bounds,
    GameError,
    Place,
    expected_of,
    no_bucket,
    refuse_outside_influence,
)

MAX_LINES = 2_000_000  # of one call


class TooSlowError(GameError):
    """A loop that never ends, or a search that only compiled code is quick enough for."""


class _Slot(int):
    """A measure's slot, which remembers the measure while a bucket is added to it."""

    measure: Measure

    def at(self, number: Any) -> Any:
        if not isinstance(number, int):
            return number
        slot = _Slot(number)
        slot.measure = self.measure
        return slot

    def __add__(self, other: int) -> Any:
        return self.at(int(self) + other)

    __radd__ = __add__

    def __sub__(self, other: int) -> Any:
        return self.at(int(self) - other)


class Interpreter:
    def __init__(self, game: Game) -> None:
        self._package, self._measures = game.package, game.own_measures
        self._functions: dict[Compiled, Any] = {}
        self._globals: dict[str, dict[str, Any]] = {}
        self._depth = self._last_allowed = 0
        self._returned: tuple[str, int] | None = None
        self._after_line: Callable[[str, int], None] | None = None
        self.seats, self._curve = 0, game.curve.measure
        self.noted: set[tuple[int | None, int]] = set()  # in this round, by seat and slot
        self.lines = self.runs = 0  # so far: a measure of effort that needs no clock
        self.draws, self.changed_draw = 0, -1  # of `below`: the latter gives another number

    def run(self, function: Any, *arguments: Any) -> Any:
        """Whatever the game raises becomes a `GameError`."""
        self._last_allowed, self._returned = self.lines + MAX_LINES, None
        self.runs += 1
        token, tracer = INTERPRETER.set(self._call), self._enter
        if sys.gettrace() is None:  # else a debugger has it
            sys.settrace(tracer)
        try:
            with np.errstate(over="ignore"):
                return function(*arguments)
        except (GameError, BdbQuit):
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            places = [self._place(frame.f_code.co_filename, line) for frame, line in frames]
            place = next((it for it in reversed(places) if it.file), Place.of(function))
            kind = "" if isinstance(error, KnocklabError) else type(error).__name__
            cause = ": ".join(filter(None, (kind, str(error)[:300].rstrip("."))))
            raise GameError(place, cause + "." * (not cause.endswith("?"))) from error
        finally:
            if sys.gettrace() is tracer:
                sys.settrace(None)
            INTERPRETER.reset(token)

    def returned(self, function: Any) -> Place:
        """The line at which the function that has just run returned."""
        return self._place(*self._returned) if self._returned else Place.of(function)

    def writer(self, read: Callable[[], object], function: Any, *arguments: Any) -> Place | None:
        """Runs the function, and gives the last of its lines that changed what `read` gives."""
        last, found = read(), None

        def look(file: str, line: int) -> None:
            nonlocal last, found
            if last != (last := read()):
                found = self._place(file, line)

        self._after_line = look
        try:
            self.run(function, *arguments)
        finally:
            self._after_line = None
        return found

    def _place(self, file: str, line: int) -> Place:
        return Place.at(self._package, file, line)

    def _enter(self, frame: FrameType, event: str, _: object) -> Any:
        if not frame.f_globals.get("__name__", "").startswith(self._package):
            return None
        file, line = frame.f_code.co_filename, frame.f_lineno

        def step(frame: FrameType, event: str, _: object) -> Any:
            nonlocal line
            if self._after_line:
                self._after_line(file, line)
            line, self.lines = frame.f_lineno, self.lines + 1
            if event == "return":
                self._returned = file, line
            elif self.lines > self._last_allowed and frame.f_lasti <= passed[0]:
                cause = f"This loop has not ended after {MAX_LINES:,} lines of Python."
                raise TooSlowError(self._place(file, line), cause)
            passed[0] = frame.f_lasti
            return step

        passed = [-1]  # so that the line that it gives up at is one that a loop jumped back to
        return step

    def _call(self, compiled: Compiled, arguments: tuple[Any, ...]) -> Any:
        function = self._functions.get(compiled) or self._plain(compiled)
        if (demand := DEMANDS.get(compiled)) and not demand[1].hold(index(arguments[demand[0]])):
            raise KnocklabError(demand[1].cause)
        self._depth += 1
        try:
            result = function(*map(wrapped, arguments))
        finally:
            self._depth -= 1
        if (expected := expected_of(compiled.plain)) is not None:
            result = self._checked(compiled, result, expected)
        return wrapped(result) if self._depth else unwrapped(result)

    def _checked(self, compiled: Compiled, result: Any, expected: Bounds | np.dtype[Any]) -> Any:
        if not isinstance(expected, Bounds):
            if getattr(result, "dtype", None) == expected and isinstance(
                unwrapped(result), np.void
            ):
                return result
            raise GameError(self.returned(compiled), "observe must return a VIEW record.")
        if isinstance(result, int | np.integer | np.bool_) and expected.hold(int(result)):
            return int(result)
        raise GameError(self.returned(compiled), f"{expected.cause} It returned {result!r:.40}.")

    def _plain(self, compiled: Compiled) -> Any:
        twins: dict[Any, Any] = {
            below: self._below,
            note: lambda sheet, seat, slot, value: self._note(seat, slot, value),
            note_for_table: lambda sheet, slot, value: self._note(None, slot, value),
        }
        plain = twins.get(compiled, compiled.plain)
        if Place.of(plain).file:
            refuse_outside_influence(plain)
            if plain.__module__ not in self._globals:
                named = {name: self._global(it) for name, it in plain.__globals__.items()}
                self._globals[plain.__module__] = named
            names = self._globals[plain.__module__]
            plain = FunctionType(plain.__code__, names, None, plain.__defaults__, plain.__closure__)
        self._functions[compiled] = plain
        return plain

    def _global(self, value: Any) -> Any:
        for measure in self._measures if type(value) is int else ():
            if value == measure.slot:
                slot = _Slot(value)
                slot.measure = measure
                return slot
        return as_global(value)

    def _below(self, stream: Any, bound: int) -> int:
        number: int = below.plain(stream, bound)  # type: ignore[attr-defined]
        self.draws += 1
        return (number + (self.draws == self.changed_draw) * max(bound // 2, 1)) % bound

    def _note(self, seat: int | None, slot: int, value: int) -> None:
        owners: Sequence[Measure] = [slot.measure] if isinstance(slot, _Slot) else self._measures
        measure = next((it for it in owners if index(slot) - it.slot in it.buckets), None)
        if measure is None:
            raise KnocklabError(no_bucket(slot.measure if isinstance(slot, _Slot) else None))
        if measure.per_side != (seat is not None):
            name = "note" if measure.per_side else "note_for_table"
            raise KnocklabError(f"{measure.name} has per_side={measure.per_side}, so use {name}()")
        if seat is not None and seat >= self.seats:
            raise KnocklabError(f"note() is given seat {seat}, at a table of {self.seats}")
        if not isinstance(value, int | np.integer) or not NOTED.hold(int(value)):
            raise KnocklabError(f"{NOTED.cause} It is given {value}")
        if measure.kind == "share" or measure.name == self._curve:
            if (key := (seat, index(slot))) in self.noted:
                raise KnocklabError(f"{measure.name} counts rounds, and is noted twice in this one")
            self.noted.add(key)
        if value not in (0, 1) and measure.kind == "rate":
            raise KnocklabError(f"{measure.name} is a rate, which takes 0 or 1, and not {value}")
