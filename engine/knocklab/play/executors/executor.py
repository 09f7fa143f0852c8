"""Playing a chunk, and the threads that play the chunks of one run."""

import os
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from weakref import WeakSet

from knocklab.kernel.status import listening
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.chunk import AnyChunk, BriefChunk, Chunk, Matchups
from knocklab.play.clock import busy_seconds
from knocklab.play.jobs import Job
from knocklab.play.passes import Pass, passes_of
from knocklab.play.progress import Progress
from knocklab.play.simulation import Simulation, check_playable

CHUNK_SECONDS = 0.04
BACKGROUND_NICENESS = 8

Timed = tuple[AnyChunk, float]  # with the seconds of its thread that it took


class Halt:
    """Breaks off the chunks of one run. With a search strategy, one deal can take minutes."""

    def __init__(self) -> None:
        self._simulations: WeakSet[Simulation] = WeakSet()
        self._lock = threading.Lock()
        self._called = False

    def watch(self, simulation: Simulation) -> None:
        with self._lock:
            self._simulations.add(simulation)
            if self._called:
                simulation.halt()

    def __call__(self) -> None:
        with self._lock:
            self._called = True
            for simulation in self._simulations:
                simulation.halt()


def play_chunk(
    experiment: Experiment,
    matchup: int,
    deals: range,
    halt: Halt | None = None,
    game: Game | None = None,
) -> Chunk:
    cell = experiment.cell(matchup)
    kept = range(deals.start, min(deals.stop, cell.kept_deals))
    simulation = Simulation(cell, cell.sides, deals, len(kept), game)
    if halt is not None:
        halt.watch(simulation)
    is_sound = simulation.play_checked()
    if simulation.halted:
        raise CancelledError
    if not is_sound:
        return play_chunk(experiment, matchup, deals, halt, game)
    return Chunk.of_sheet(matchup, deals, simulation.sheet["cells"], simulation.kept)


def play_pass(
    experiment: Experiment, matchups: tuple[int, ...], deals: range, halt: Halt
) -> BriefChunk:
    halt.watch(simulation := Pass(experiment, matchups, deals))
    chunk = simulation.play()
    if simulation.halted:
        raise CancelledError
    return chunk


def timed_chunk(
    experiment: Experiment, matchup: Matchups, deals: range, halt: Halt, game: Game | None = None
) -> Timed:
    started = busy_seconds()
    if isinstance(matchup, tuple):
        return play_pass(experiment, matchup, deals, halt), busy_seconds() - started
    return play_chunk(experiment, matchup, deals, halt, game), busy_seconds() - started


def warm_up(experiment: Experiment, progress: Progress | None = None) -> None:
    """Compile the game and build its strategies' tables, or load both, by playing no deals."""
    check_playable(experiment)
    listener = progress and partial(setattr, progress, "detail")
    progress = progress or Progress()
    progress.stage = "compiling"
    ready: set[str] = set()
    passes = passes_of(experiment)
    for matchups in passes:
        Pass(experiment, matchups[:1], range(0)).play()
    shared = {index for matchups in passes for index in matchups}
    for index, matchup in enumerate(experiment.matchups):
        if index not in shared and not ready >= (sides := {it.identity for it in matchup.sides}):
            ready |= sides
            with listening(listener) if listener else nullcontext():
                simulation = Simulation(experiment, matchup.sides, range(0))
            progress.detail = ""
            simulation.advance()


def until_cancelled(work: Callable[[], None], progress: Progress) -> None:
    """Compiling cannot be broken off, so Cancel leaves it to finish unwatched."""
    job = Job("", "", lambda _: work())
    while not progress.cancelled:
        if job.wait(0.1):
            job.result()
            return


class Executor(ABC):
    """Sums are exact, so chunks can be sized by the clock without moving any result."""

    chunk_seconds: float
    width: int  # chunks that it plays at once
    spare: int  # and that wait beside them, so that no thread idles

    @abstractmethod
    def get_ready(self) -> None: ...

    @abstractmethod
    def send(self, matchup: Matchups, deals: range) -> Future[Timed]: ...

    @abstractmethod
    def close(self) -> None:
        """Break off what is still being played."""


def give_way() -> None:
    """Pages and their quick runs go first. Only Linux can rank a single thread."""
    if sys.platform == "linux":
        os.nice(BACKGROUND_NICENESS)


class ThreadExecutor(Executor):
    """Each run has its own, so the system shares the cores fairly however long a deal takes."""

    def __init__(self, experiment: Experiment, threads: int, progress: Progress) -> None:
        check_playable(experiment)
        self._experiment, self._progress, self._halt = experiment, progress, Halt()
        self.chunk_seconds, self.spare = CHUNK_SECONDS, 1
        self.width = threads
        self._pool = ThreadPoolExecutor(
            self.width, "knocklab", give_way if progress.background else None
        )

    def get_ready(self) -> None:
        until_cancelled(partial(warm_up, self._experiment, self._progress), self._progress)

    def send(self, matchup: Matchups, deals: range) -> Future[Timed]:
        return self._pool.submit(timed_chunk, self._experiment, matchup, deals, self._halt)

    def close(self) -> None:
        self._halt()
        self._pool.shutdown(wait=False, cancel_futures=True)
