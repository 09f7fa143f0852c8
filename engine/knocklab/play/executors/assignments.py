"""Has a worker process work on an experiment whose strategies are in Python."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from knocklab.games import GAMES, find_game
from knocklab.model.errors import StrategyError
from knocklab.model.experiment import Experiment
from knocklab.play import shared_table
from knocklab.play.executors.order import Order
from knocklab.user_strategies.home import working_folder
from knocklab.user_strategies.worker import Worker, WorkerEndedError

Answer = TypeVar("Answer")


_experiment: Experiment  # in a worker: that of its latest order
_excuse_compiling = cache(shared_table.excuse_compiling)


def _take(order: Order, path: list[str], folder: Path, environment: dict[str, str]) -> None:
    global _experiment
    _excuse_compiling()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = path
    _experiment, game = order.unpack()
    GAMES[game.name] = game


def _work(work: Callable[..., Answer], *arguments: object) -> Answer:
    with shared_table.working():
        return work(_experiment, *arguments)


class Assignment:
    """One worker for one run. With a `time_limit` it is guarded. A stopped one is replaced."""

    def __init__(self, order: Order, time_limit: float | None, is_off: Callable[[], bool]) -> None:
        self._order, self._time_limit, self._is_off = order, time_limit, is_off
        self._worker: Worker | None = None

    def run(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        """`work(experiment, *arguments)`, there."""
        if self._worker is not None and not self._worker.is_alive:
            self._worker.stop()  # it still holds its files
        if self._worker is None or not self._worker.is_alive:
            self._worker = Worker.borrow(guarded=self._time_limit is not None)
        worker, limit = self._worker, self._time_limit
        table = shared_table.Watch(find_game(self._order.game), worker)
        too_slow = f"It took longer than the time limit of {limit or 0:g} s for one decision"

        def look() -> None:
            if self._is_off():
                raise CancelledError
            if limit and table.seconds_on_one_move() > limit and table.fault(too_slow):
                raise WorkerEndedError(too_slow)

        try:
            if worker.prepared_for != self._order.key:
                worker.prepared_for = ""
                worker.call(
                    _take, self._order, sys.path, working_folder(), dict(os.environ), watch=look
                )
                worker.prepared_for = self._order.key
            return cast(Answer, worker.call(_work, work, *arguments, watch=look))
        except WorkerEndedError as ending:
            blamed = table.fault(str(ending), worker)
            raise blamed or StrategyError(f"A worker process failed. {ending}.") from None

    def close(self, *, keep: bool = True) -> None:
        if self._worker is not None:
            self._worker.give_back() if keep else self._worker.stop()
