"""A worker's table lies in memory that its parent can read.

So the parent sees whose code is thinking, and for how long. When it stops a worker, or
a strategy brings one down, the position is still there.
"""

import mmap
import pickle
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from knocklab.kernel.records import Array, Record
from knocklab.model.experiment import Side
from knocklab.model.game import Game
from knocklab.model.views import HouseRules
from knocklab.user_strategies import worker
from knocklab.user_strategies.python_player import MARKS, StrategyFaultError, fault_at

# The first bytes: three flags, and a count of tables.
WORKING, PLAYING, COMPILING, TABLES = range(4)
SEATING, TABLE = 64, 2**20  # where the pickled sides and the table begin
LONGEST_POLL = 0.25  # seconds; a longer one means that this machine slept


def new_tables(kind: np.dtype[Any], sides: Sequence[Side], rules: HouseRules) -> Array:
    """An array of one blank table. Of a worker's task, only the newest is in use.

    A table that a strategy sets up for itself, as it loads or plays, is not watched.
    """
    if (memory := worker.shared) is None or memory[PLAYING] or not memory[WORKING]:
        return np.zeros(1, kind)
    seating = pickle.dumps((kind, sides, dict(rules)))
    memory[SEATING : SEATING + len(seating)] = seating
    memory[TABLE : TABLE + kind.itemsize] = bytes(kind.itemsize)
    memory[TABLES] = (memory[TABLES] + 1) % 256
    return np.ndarray(1, kind, memory, TABLE)


def signal(flag: int, change: int) -> None:
    if worker.shared is not None:
        worker.shared[flag] += change


@contextmanager
def playing() -> Iterator[None]:
    signal(PLAYING, 1)
    try:
        yield
    finally:
        signal(PLAYING, -1)


@contextmanager
def working() -> Iterator[None]:
    """Around a worker's task."""
    assert worker.shared is not None
    worker.shared[WORKING], worker.shared[PLAYING] = 1, 0
    try:
        yield
    finally:
        worker.shared[WORKING] = 0


def excuse_compiling() -> None:
    """In a worker: the time that Numba takes is no strategy's thinking."""
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            signal(COMPILING, 1)

        def on_end(self, _: object) -> None:
            signal(COMPILING, -1)

    event.register("numba:compiler_lock", Compiling())


class Watch:
    """The parent's side."""

    def __init__(self, game: Game, watched: worker.Worker) -> None:
        self._game, self._watched = game, watched
        self._move: object = None
        self._looked, self._seconds = time.monotonic(), 0.0

    @property
    def _memory(self) -> mmap.mmap | bytes:
        return self._watched.shared

    def _table(self) -> tuple[Record, Sequence[Side], HouseRules] | None:
        """A copy, if a user's code is thinking."""
        count = self._memory[TABLES]
        if not (self._memory[WORKING] and self._memory[PLAYING]):
            return None
        seating = self._memory[SEATING : SEATING + 2**18]
        if self._memory[TABLES] != count or not self._memory[PLAYING]:  # it was being written
            return None
        kind, sides, rules = pickle.loads(seating)
        table = np.ndarray(1, kind, self._memory, TABLE).copy()[0]
        return (table, sides, HouseRules(rules)) if table["asked"] else None

    def seconds_on_one_move(self) -> float:
        found = None if self._memory[COMPILING] else self._table()
        move = found and (self._memory[TABLES], found[0]["asked"])
        before, self._looked = self._looked, time.monotonic()
        is_same = move is not None and move == self._move
        self._seconds = self._seconds + min(self._looked - before, LONGEST_POLL) if is_same else 0
        self._move = move
        return self._seconds

    def fault(self, cause: str, stopped: worker.Worker | None = None) -> StrategyFaultError | None:
        """Of the user's code that is thinking, if any."""
        if (found := self._table()) is None:
            return None
        (table, sides, rules), game = found, self._game
        part = [it for side in sides for it in side.parts][table["asked"] % MARKS - 1]
        seat = max(game.rules.to_act(table["state"]), 0)
        view = game.view(game.rules.observe(table["state"], seat), game.history(table), rules)
        return fault_at(part, sides, table, view, cause + (stopped.last_line if stopped else ""))
