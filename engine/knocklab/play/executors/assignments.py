"""Has a worker process work on an experiment whose strategies are in Python."""

import os
import pickle
import sys
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import cloudpickle

from knocklab.games import GAMES, find_game
from knocklab.model.errors import StrategyError
from knocklab.model.experiment import Experiment
from knocklab.model.strategy import Strategy
from knocklab.play import shared_table
from knocklab.play.simulation import strategies_of
from knocklab.user_strategies.loading import LOADED, run_source
from knocklab.user_strategies.naming import declared_name
from knocklab.user_strategies.worker import Worker, WorkerEndedError

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Order:
    """All that a worker needs to play as this process would."""

    key: str
    experiment: Experiment
    filed: list[tuple[Path, bytes, str, str]]  # a file, its source, and a name with its version
    pickled: bytes  # the strategies of a script or a notebook
    path: list[str]
    folder: Path
    environment: dict[str, str]

    @classmethod
    def of(cls, experiment: Experiment) -> "Order":
        filed, others = [], []
        for each in dict.fromkeys(strategies_of(experiment)):
            if each.python and each.python.file in LOADED:
                filed.append((each.python.file, each.python.source, each.name, each.version))
            elif each.python:
                others.append(each)
        surroundings = list(sys.path), Path.cwd(), dict(os.environ)
        return cls(uuid.uuid4().hex, experiment, filed, cloudpickle.dumps(others), *surroundings)


_experiment: Experiment  # in a worker: that of its latest order
_excuse_compiling = cache(shared_table.excuse_compiling)


def _take(order: Order) -> None:
    global _experiment
    _experiment, name = order.experiment, order.experiment.game
    _excuse_compiling()
    os.chdir(order.folder)
    os.environ.update(order.environment)
    sys.path[:] = order.path
    strategies: list[Strategy] = pickle.loads(order.pickled)
    for file, source, called, version in order.filed:
        key = file, declared_name(called)
        known = {(each.file, declared_name(each.name)) for each in GAMES[name].strategies}
        run_source(file, source, again=key not in known)
        [own] = (it for it in GAMES[name].strategies if (it.file, declared_name(it.name)) == key)
        strategies.append(replace(own, name=called, version=version))
    built_in = (each for each in GAMES[name].strategies if each.is_built_in)
    GAMES[name] = replace(GAMES[name], strategies=(*built_in, *strategies))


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
        if self._worker is None or not self._worker.is_alive:
            self._worker = Worker.borrow(guarded=self._time_limit is not None)
        worker, limit = self._worker, self._time_limit
        table = shared_table.Watch(find_game(self._order.experiment.game), worker.shared)
        too_slow = f"It took longer than the time limit of {limit or 0:g} s for one decision"

        def look() -> None:
            if self._is_off():
                raise CancelledError
            if limit and table.seconds_on_one_move() > limit and table.fault(too_slow):
                raise WorkerEndedError(too_slow)

        try:
            if worker.prepared_for != self._order.key:
                worker.prepared_for = ""
                worker.call(_take, self._order, watch=look)
                worker.prepared_for = self._order.key
            return cast(Answer, worker.call(_work, work, *arguments, watch=look))
        except WorkerEndedError as ending:
            blamed = table.fault(str(ending), worker)
            raise blamed or StrategyError(f"A worker process failed. {ending}.") from None

    def close(self, *, keep: bool = True) -> None:
        if self._worker is not None:
            self._worker.give_back() if keep else self._worker.stop()
