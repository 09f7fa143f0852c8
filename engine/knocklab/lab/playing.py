"""Plays an experiment to its end, into the store or only into memory."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import pandas as pd

from knocklab.games import find_game
from knocklab.model.experiment import Experiment
from knocklab.play.chunk import AnyChunk, Batch, deals_in, lacking_in
from knocklab.play.chunk_frames import rounds_of, tallies_of
from knocklab.play.estimates import HEADLINE_MEASURES, Judge, is_brief
from knocklab.play.executors.executor import Executor
from knocklab.play.lanes import Lane, lanes_of, one_by_one
from knocklab.play.progress import Progress
from knocklab.play.result import Result, Status, unmeasured
from knocklab.play.runner import Runner
from knocklab.store import entries, reading, standings, writing
from knocklab.store.database import Database
from knocklab.store.entries import Entry

WRITE_SECONDS = 1.0
FIRST_PICTURE_SECONDS = 0.4  # at the soonest, so that a short run writes only once
REST_PER_WRITE = 10  # a write locks readers out, and takes longer on a large or busy store
DETAILED_AT_ONCE = 100  # lanes

Keep = Callable[[list[AnyChunk], bool], None]  # a batch, and whether it completes the experiment


class Details(NamedTuple):
    deals: dict[int, range]  # by matchup
    tallies: pd.DataFrame  # those that a pass leaves out
    rounds: pd.DataFrame


def _keep_timed(keep: Keep, batch: Batch) -> float:
    """Returns when the next batch is due."""
    started = time.monotonic()
    keep(batch.joined(), False)
    ended = time.monotonic()
    return ended + WRITE_SECONDS * min(max(1, REST_PER_WRITE * (ended - started)), REST_PER_WRITE)


def _run_chunks(
    lanes: list[Lane], judge: Judge | None, keep: Keep, executor: Executor, progress: Progress
) -> bool:
    """Hand over what is played about once a second, on another thread so that play goes on."""
    runner = Runner(lanes, executor, progress, judge.is_settled if judge else None)
    batch = Batch()
    keeping: Future[float] | None = None
    started = time.monotonic()
    due = first_due = started + WRITE_SECONDS
    with ThreadPoolExecutor(1) as keeper:
        try:
            for copies in runner:
                batch.add(copies)
                if judge:
                    judge.add(copies)
                if keeping is not None and keeping.done():
                    due, keeping = keeping.result(), None
                if due == first_due and runner.has_rough_picture:
                    due = min(due, started + FIRST_PICTURE_SECONDS)
                if keeping is None and time.monotonic() > due:
                    ready, batch = batch, Batch()
                    keeping = keeper.submit(_keep_timed, keep, ready)
        finally:
            # After Cancel, Ctrl-C or a strategy's error too: what was finished is kept.
            if keeping:
                keeping.result()
            keep(batch.joined(), runner.finished)
    return runner.finished


def _in_memory(
    lanes: list[Lane], judge: Judge | None, executor: Executor, progress: Progress
) -> tuple[list[AnyChunk], bool]:
    chunks: list[AnyChunk] = []

    def keep(batch: list[AnyChunk], _finished: bool) -> None:
        chunks[:] = Batch(chunks + batch).joined()

    return chunks, _run_chunks(lanes, judge, keep, executor, progress)


def play_unsaved(experiment: Experiment, executor: Executor, progress: Progress) -> Result:
    executor.get_ready()
    judge = Judge(experiment, None) if experiment.until else None
    chunks, finished = _in_memory(lanes_of(experiment), judge, executor, progress)
    tallies = tallies_of(find_game(experiment.game), chunks)
    kept = rounds_of(chunks, experiment)
    status: Status = "done" if finished else "interrupted"
    return Result(experiment, status, tallies, kept=kept, lacking=lacking_in(chunks))


def play_details(
    experiment: Experiment, deals: Mapping[int, range], executor: Executor, progress: Progress
) -> Iterator[Details]:
    """Of some matchups at a time. Cancel raises CancelledError."""
    lanes = one_by_one(experiment, deals)
    starts = range(0, len(lanes), DETAILED_AT_ONCE)
    step = progress.steps(len(starts))
    for start in starts:
        chunks, is_done = _in_memory(lanes[start:][:DETAILED_AT_ONCE], None, executor, step())
        if not is_done:
            raise CancelledError
        tallies = _measured(experiment, chunks)
        yield Details(deals_in(chunks), tallies[~is_brief(tallies)], rounds_of(chunks, experiment))


def play_stored(database: Database, entry: Entry, executor: Executor, progress: Progress) -> bool:
    """The caller holds the experiment's lock. Returns whether it is finished."""
    experiment, judge = entry.experiment, None
    with database.transaction() as connection:
        deals = reading.deals(connection, entry.number)
        if experiment.until:
            stored = reading.tallies(connection, entry.number, measures=HEADLINE_MEASURES)
            judge = Judge(experiment, stored)
    executor.get_ready()
    write = partial(_write, database, entry)
    return _run_chunks(lanes_of(experiment, deals), judge, write, executor, progress)


def _measured(experiment: Experiment, chunks: list[AnyChunk]) -> pd.DataFrame:
    """A measure that its first deals lack would pass for one of all its deals."""
    tallies = tallies_of(game := find_game(experiment.game), chunks)
    later = unmeasured(game, experiment)
    return tallies[~tallies["measure"].isin(later)] if later else tallies


def _write(database: Database, entry: Entry, chunks: list[AnyChunk], finished: bool) -> None:
    tallies, rounds = _measured(entry.experiment, chunks), rounds_of(chunks, entry.experiment)
    with database.transaction(write=True) as connection:
        writing.extend(connection, entry, deals_in(chunks), tallies, rounds, lacking_in(chunks))
        if finished:
            entries.update(connection, entry, done=True)
            standings.derive(connection, entries.get(connection, entry.id))


def finished(result: Result) -> Result:
    if result.status != "done":
        raise CancelledError
    return result
