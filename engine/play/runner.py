"""Plays an experiment in chunks on a thread pool that all runs share."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, partial

from engine.analysis.stopping import next_look
from engine.kernel.status import listening
from engine.model.errors import InputError, StrategyError
from engine.model.experiment import Experiment
from engine.model.limits import MAX_THREADS
from engine.play.chunk import Chunk
from engine.play.progress import Progress
from engine.play.seating import Seating, check_playable, plays_python

# Sums are exact, so chunks can be sized by the clock without moving any result. Short ones let
# Cancel act at once and let a quick run slip in beside a long one.
CHUNK_SECONDS = 0.04
WORKER_NICENESS = 8
PREVIEW_DEALS = 4000
PREVIEW_GROWTH = 8


def thread_count(threads: int | None) -> int:
    if threads is None:
        usable = getattr(os, "sched_getaffinity", None)
        return len(usable(0)) if usable else os.cpu_count() or 1
    if not 1 <= threads <= MAX_THREADS:
        raise InputError(f"The number of threads must be from 1 to {MAX_THREADS}, not {threads}.")
    return threads


def _give_way() -> None:
    """Pages and their quick runs go first. Only Linux can rank a single thread."""
    if sys.platform == "linux":
        os.nice(WORKER_NICENESS)


@cache
def pool(threads: int, background: bool = False) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "knocklab", _give_way if background else None)


def play_chunk(experiment: Experiment, matchup: int, deals: range) -> Chunk:
    kept = range(deals.start, min(deals.stop, experiment.kept_deals))
    seating = Seating(experiment, experiment.matchups[matchup].sides, deals, len(kept))
    seating.play()
    return Chunk.of_sheet(matchup, deals, seating.sheet["cells"], seating.kept)


def timed_chunk(experiment: Experiment, matchup: int, deals: range) -> tuple[Chunk, float]:
    started = time.perf_counter()
    return play_chunk(experiment, matchup, deals), time.perf_counter() - started


def warm_up(experiment: Experiment, progress: Progress | None = None) -> None:
    """Compile the game and build its strategies' tables, or load both, by playing no deals."""
    check_playable(experiment)
    listener = progress and partial(setattr, progress, "detail")
    progress = progress or Progress()
    progress.stage = "compiling"
    ready: set[str] = set()
    for matchup in experiment.matchups:
        if not ready >= (sides := {side.identity for side in matchup.sides}):
            ready |= sides
            with listening(listener) if listener else nullcontext():
                seating = Seating(experiment, matchup.sides, range(0))
            progress.detail = ""
            seating.play()


@dataclass
class Lane:
    """The matchups that one run of play answers: equal ones, and a pair in its other order."""

    same: list[int] = field(default_factory=list)
    swapped: list[int] = field(default_factory=list)
    sent: int = 0  # deals
    received: int = 0
    goal: int = 0
    size: int = 1
    size_known: bool = False

    def copies(self, chunk: Chunk) -> list[Chunk]:
        same = [replace(chunk, matchup=matchup) for matchup in self.same]
        return same + [chunk.mirrored(matchup) for matchup in self.swapped]

    def receive(self, chunk: Chunk, seconds: float) -> None:
        self.received = chunk.deals.stop
        growth = min(CHUNK_SECONDS / max(seconds, 1e-6), 100)
        size = max(1, int(len(chunk.deals) * growth))
        # A short chunk is mostly overhead, so it is no reason to shrink.
        self.size = size if growth < 1 else max(size, self.size)
        self.size_known |= growth < 30


def lanes_of(experiment: Experiment) -> list[Lane]:
    lanes: dict[tuple[str, ...], Lane] = {}
    for index, matchup in enumerate(experiment.matchups):
        key = tuple(side.identity for side in matchup.sides)
        if key not in lanes and len(key) == 2 and key[::-1] in lanes:
            lanes[key[::-1]].swapped.append(index)
        else:
            lanes.setdefault(key, Lane()).same.append(index)
    return list(lanes.values())


class Runner:
    def __init__(
        self,
        experiment: Experiment,
        stored_deals: Sequence[int],
        is_settled: Callable[[int], bool],
        threads: int,
        progress: Progress,
    ) -> None:
        """`is_settled` judges a matchup on all the chunks that were yielded so far."""
        self._experiment, self._is_settled = experiment, is_settled
        # Strategies in Python hold the GIL, and threads that fight over it are slower than one.
        self._threads, self._progress = 1 if plays_python(experiment) else threads, progress
        self._pool = pool(self._threads, progress.background)
        self._open = lanes_of(experiment)
        for lane in self._open:
            lane.sent = lane.received = stored_deals[lane.same[0]]
        done = sum(lane.received for lane in self._open)
        progress.begin(done, len(self._open) * experiment.deals)
        for lane in list(self._open):
            self._move_goal(lane)

    @property
    def finished(self) -> bool:
        return not self._open

    def __iter__(self) -> Iterator[list[Chunk]]:
        """A chunk with its copies at a time, each matchup's in deal order."""
        flying: deque[tuple[Lane, Future[tuple[Chunk, float]]]] = deque()
        try:
            while self._open and not self._progress.cancelled:
                busy = [future for _, future in flying if not future.done()]
                while len(busy) <= self._threads and len(flying) < 8 * self._threads:
                    if (lane := self._neediest()) is None:
                        break
                    busy.append(self._send(lane))
                    flying.append((lane, busy[-1]))
                if not flying[0][1].done():
                    wait(busy, timeout=0.1, return_when=FIRST_COMPLETED)
                while flying and flying[0][1].done():
                    lane, future = flying.popleft()
                    if isinstance(fault := future.exception(), StrategyError) and (
                        fine := range(lane.received, fault.deal)
                    ):
                        # The deals before the fault are kept.
                        yield lane.copies(play_chunk(self._experiment, lane.same[0], fine))
                    chunk, seconds = future.result()
                    yield lane.copies(chunk)
                    lane.receive(chunk, seconds)
                    self._progress.done += len(chunk.deals)
                    if lane.received == lane.goal:
                        self._move_goal(lane)
        finally:
            for _, future in flying:
                future.cancel()

    def _neediest(self) -> Lane | None:
        ready = (
            lane
            for lane in self._open
            if lane.sent < lane.goal and (lane.size_known or lane.sent == lane.received)
        )
        return min(ready, key=lambda lane: lane.goal, default=None)

    def _send(self, lane: Lane) -> Future[tuple[Chunk, float]]:
        size = lane.size
        if len(self._open) < self._threads:  # a short run must not fall to one thread
            size = min(size, -(-self._experiment.deals // (2 * self._threads)))
        deals = range(lane.sent, min(lane.sent + size, lane.goal))
        lane.sent = deals.stop
        return self._pool.submit(timed_chunk, self._experiment, lane.same[0], deals)

    def _move_goal(self, lane: Lane) -> None:
        experiment, deals = self._experiment, lane.received
        at_look = experiment.until is not None and next_look(deals - 1) == deals
        if deals >= experiment.deals or (at_look and self._is_settled(lane.same[0])):
            self._open.remove(lane)
            self._progress.total -= experiment.deals - deals
        elif experiment.until is not None:
            lane.goal = min(next_look(deals), experiment.deals)
        else:
            # Every matchup first gets a small share, so that a rough picture comes early.
            lane.goal = experiment.deals
            while len(self._open) > 1 and lane.goal // PREVIEW_GROWTH > max(deals, PREVIEW_DEALS):
                lane.goal //= PREVIEW_GROWTH
