"""Strategies in Python hold the GIL, so more cores take more processes."""

import os
import queue
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from knocklab.model.experiment import Experiment
from knocklab.play.chunk import AnyChunk, Matchups
from knocklab.play.clock import busy_seconds
from knocklab.play.executors.assignments import Assignment
from knocklab.play.executors.executor import (
    BACKGROUND_NICENESS,
    Executor,
    Halt,
    Timed,
    give_way,
    timed_chunk,
    until_cancelled,
    warm_up,
)
from knocklab.play.executors.order import Order
from knocklab.play.progress import Progress
from knocklab.play.simulation import check_playable, strategies_of
from knocklab.user_strategies.python_player import StrategyFaultError
from knocklab.user_strategies.versions import present_values
from knocklab.user_strategies.worker import Worker

CHUNK_SECONDS = 0.1
HEAD_START_SECONDS = 0.2  # a run that ends sooner starts no process
LOOKING_SHARE = 0.05  # of a worker's time, at most, goes to checking its variables
GRACE_SECONDS = 3.0  # for a worker to become idle after its run, and so be kept for the next


class Task(NamedTuple):
    matchup: int
    deals: range
    future: Future[Timed]


def _play(experiment: Experiment, matchup: int, deals: range) -> Timed:
    return timed_chunk(experiment, matchup, deals, Halt())


def _values(experiment: Experiment) -> list[str]:
    codes = (each.python for each in strategies_of(experiment) if each.python)
    return [present_values(code, whole=True)[0] for code in codes]


def _play_and_look(experiment: Experiment, matchup: int, deals: range) -> tuple[Timed, list[str]]:
    return _play(experiment, matchup, deals), _values(experiment)


def _give_way_once(_: Experiment) -> None:
    if hasattr(os, "nice"):
        os.nice(max(BACKGROUND_NICENESS - os.nice(0), 0))


class _Queued(Executor):
    """Threads take chunks from one queue. Most only wait for a process."""

    chunk_seconds = CHUNK_SECONDS

    def __init__(self, experiment: Experiment, width: int, progress: Progress) -> None:
        check_playable(experiment)
        self._experiment, self._progress = experiment, progress
        self.width = self.spare = width
        self._tasks = queue.SimpleQueue[Task | None]()
        self._closed: float | None = None
        self._is_started = False

    def _start(self) -> None:
        raise NotImplementedError

    def send(self, matchup: Matchups, deals: range) -> Future[Timed]:
        assert isinstance(matchup, int)  # no pass plays a user's code
        self._tasks.put(task := Task(matchup, deals, Future()))
        if not self._is_started:
            self._is_started = True
            self._start()
        return task.future

    def _next(self) -> Task | None:
        while (task := self._tasks.get()) and self._closed is None:
            if task.future.running() or task.future.set_running_or_notify_cancel():
                return task
        return None

    def _is_off(self) -> bool:
        grace = 0 if self._progress.cancelled else GRACE_SECONDS
        return self._closed is not None and time.monotonic() > self._closed + grace

    def close(self) -> None:
        self._closed = time.monotonic()
        for _ in range(self.width):
            self._tasks.put(None)


def _in_background(work: partial[None]) -> None:
    threading.Thread(target=work, name="knocklab", daemon=True).start()


class ProcessExecutor(_Queued):
    """A thread here plays from the start, and workers join it if they play just as it does.

    One that does not, or that meets a fault, leaves its deals to that thread.
    """

    def __init__(self, experiment: Experiment, width: int, progress: Progress) -> None:
        super().__init__(experiment, width, progress)
        self._halt = Halt()

    def get_ready(self) -> None:
        until_cancelled(partial(warm_up, self._experiment, self._progress), self._progress)

    def _start(self) -> None:
        _in_background(partial(self._play_here))

    def _play_here(self) -> None:
        if self._progress.background:
            give_way()
        played, is_alone, values = 0.0, True, None
        head_start = HEAD_START_SECONDS / (10 if Worker.is_waiting(guarded=False) else 1)
        while task := self._next():
            try:
                chunk, seconds = timed_chunk(self._experiment, task.matchup, task.deals, self._halt)
            except BaseException as error:
                task.future.set_exception(error)
                continue
            task.future.set_result((chunk, seconds))
            played += seconds
            with suppress(Exception):  # it cannot be pickled, or its file has just changed
                if values is None:
                    values = _values(self._experiment)  # by now it has read what it reads once
                elif is_alone and played > head_start:
                    is_alone = False
                    self._call_workers(task, chunk, values)

    def _call_workers(self, first: Task, sample: AnyChunk, values: list[str]) -> None:
        # One that writes to the variables around it needs all its deals in one process.
        started = busy_seconds()
        if _values(self._experiment) == values:
            if busy_seconds() - started > LOOKING_SHARE * CHUNK_SECONDS:
                self.chunk_seconds = min((busy_seconds() - started) / LOOKING_SHARE, 1.0)
            order = Order.of(self._experiment)
            for _ in range(self.width - 1):
                _in_background(partial(self._help, order, first, sample, values))

    def _help(self, order: Order, first: Task, sample: AnyChunk, values: list[str]) -> None:
        worker, task, is_sound = Assignment(order, None, self._is_off), None, False
        with suppress(Exception):
            worker.run(_give_way_once)
            (again, _), there = worker.run(_play_and_look, first.matchup, first.deals)
            if there == values and np.array_equal(again.sums, sample.sums):
                while task := self._next():
                    timed, there = worker.run(_play_and_look, task.matchup, task.deals)
                    if there != values:
                        break
                    task.future.set_result(timed)
                is_sound = task is None
        if task is not None:
            self._tasks.put(task)
        worker.close(keep=is_sound)

    def close(self) -> None:
        super().close()
        self._halt()


class GuardedExecutor(_Queued):
    """Only workers play, so a strategy that hangs or crashes takes nothing else with it."""

    def __init__(
        self, experiment: Experiment, width: int, progress: Progress, time_limit: float
    ) -> None:
        super().__init__(experiment, width, progress)
        self._assign = partial(Assignment, Order.of(experiment), time_limit, self._is_off)
        self._faults: dict[str, tuple[int, StrategyFaultError]] = {}  # with its matchup

    def get_ready(self) -> None:
        def prepare() -> None:
            worker = self._assign()
            try:
                worker.run(warm_up)
            finally:
                worker.close()

        self._progress.stage = "compiling"
        until_cancelled(prepare, self._progress)

    def _start(self) -> None:
        for _ in range(self.width):
            _in_background(partial(self._feed))

    def _feed(self) -> None:
        worker = self._assign()
        while task := self._next():
            try:
                self._refuse_after_fault(task)
                task.future.set_result(worker.run(_play, task.matchup, task.deals))
            except Exception as error:
                if isinstance(error, StrategyFaultError):
                    self._faults.setdefault(error.strategy, (task.matchup, error))
                task.future.set_exception(error)
        worker.close()

    def _refuse_after_fault(self, task: Task) -> None:
        """Or each chunk that waits in line would cost the time limit again."""
        for side in self._experiment.matchups[task.matchup].sides:
            for part in (part for part in side.parts if part.strategy in self._faults):
                matchup, fault = self._faults[part.strategy]
                if matchup != task.matchup or task.deals.stop > fault.deal:
                    raise StrategyFaultError(str(fault), 0, fault.strategy)
