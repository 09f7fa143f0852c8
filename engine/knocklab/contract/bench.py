"""A game's functions in plain Python, on copies of states, with each fault put down to a check."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from knocklab.contract.cells import Layout, differing
from knocklab.contract.findings import BrokenError, Check
from knocklab.contract.interpreter import Interpreter, TooSlowError
from knocklab.kernel.records import NOBODY, STREAM, Record
from knocklab.model.game import Game
from knocklab.plugins.faults import GameError, Place

Row = tuple[Any, ...]  # the cells of a state or of a view
STREAMS = Layout(STREAM)


def stream_of(key: int) -> Record:
    return STREAMS.record([key % 2**64])


@contextmanager
def unheard(is_tried: bool = True) -> Iterator[None]:
    """For moves that are only tried: the user's `print` and `breakpoint` are for the real ones."""
    if not is_tried:
        yield
        return
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = hook


class Bench:
    def __init__(self, game: Game) -> None:
        self.game, self.python = game, Interpreter(game)
        self.rules: Any = game.rules
        self.states, self.views = Layout(game.rules.STATE), Layout(game.rules.VIEW)
        self._actions = set(game.actions)

    def call(self, check: Check, function: Any, *arguments: Any) -> Any:
        try:
            return self.python.run(function, *arguments)
        except TooSlowError:
            raise
        except GameError as error:
            raise BrokenError.of(check, error) from error

    def refusal(self, check: Check, function: Any, cause: str) -> BrokenError:
        """Of what that function has just returned."""
        return BrokenError(check, self.python.returned(function), cause)

    def writer(
        self, layout: Layout, row: Row, cell: int, function: Any, *more: Any
    ) -> Place | None:
        """The last line of `function(record, *more)` that changes this cell of the record."""
        record = layout.record(row)
        with unheard():
            return self.python.writer(lambda: layout.read(record)[cell], function, record, *more)

    def read(self, check: Check, function: Any, record: Record, *more: Any) -> Any:
        """Calls a function that must leave the state or the view as it is."""
        layout = self.states if record.dtype == self.rules.STATE else self.views
        before = layout.read(record)
        result = self.call(check, function, record, *more)
        for cell in differing(before, layout.read(record)):
            place = self.writer(layout, before, cell, function, *more) or Place.of(function)
            cause = f"{function.__name__} must only read, and it changes {layout.cells[cell].name}."
            raise BrokenError(Check.READING, place, cause)
        return result

    def to_act(self, state: Record) -> int:
        seat: int = self.read(Check.SEATS, self.rules.to_act, state)
        if not NOBODY <= seat < self.python.seats:
            cause = f"to_act returned {seat}, at a table of {self.python.seats}."
            raise self.refusal(Check.SEATS, self.rules.to_act, cause)
        return seat

    def observe(self, state: Record, seat: int) -> Record:
        view = self.call(Check.RUNS, self.rules.observe, state, seat)
        if view["seat"] != seat:
            cause = f"observe(state, {seat}) gave a view whose `seat` is {view['seat']}."
            raise self.refusal(Check.SEATS, self.rules.observe, cause)
        return view

    def view(self, state: Row, seat: int) -> Row:
        return self.views.read(self.observe(self.states.record(state), seat))

    def legal(self, view: Record) -> list[int]:
        room = np.full(len(self._actions) + 1, -1, np.int64)
        found: list[int] = room[: self.read(Check.LEGAL, self.rules.legal, view, room)].tolist()
        if not found:
            raise self.refusal(Check.LEGAL, self.rules.legal, "There is no legal action.")
        for at, action in enumerate(found):
            if action not in self._actions or action in found[:at]:
                room[:], legal = -1, self.rules.legal
                with unheard():
                    place = self.python.writer(lambda: room[at], legal, view, room)  # noqa: B023
                cause = (
                    f"legal lists {self.named([action])} twice."
                    if action in self._actions
                    else f"legal lists {action}, which is not in ACTIONS."
                    if place
                    else f"legal returns {len(found)}, and has not filled in actions[{at}]."
                )
                raise BrokenError(Check.LEGAL, place or self.python.returned(legal), cause)
        return found

    def after(self, state: Row, function: Any, *more: Any) -> Row:
        """What a function makes of a copy of the state."""
        self.call(Check.RUNS, function, record := self.states.record(state), *more)
        return self.states.read(record)

    def named(self, actions: Sequence[int]) -> str:
        return ", ".join(map(self.game.notation.action_name, actions))
