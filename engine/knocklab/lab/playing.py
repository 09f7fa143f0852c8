"""Plays an experiment to its end, into the store or only into memory."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial

import pandas as pd

from knocklab.games import find_game
from knocklab.model.experiment import Experiment
from knocklab.play.chunk import Chunk, joined
from knocklab.play.chunk_frames import rounds_of, tallies_of
from knocklab.play.estimates import HEADLINE_MEASURES, Judge
from knocklab.play.executors.executor import Executor
from knocklab.play.progress import Progress
from knocklab.play.result import Result, unmeasured
from knocklab.play.runner import Runner
from knocklab.store import entries, reading, standings, writing
from knocklab.store.database import Database
from knocklab.store.entries import Entry

WRITE_SECONDS = 1.0
REST_PER_WRITE = 10  # a write locks readers out, and takes longer on a large or busy store

Keep = Callable[[list[Chunk], bool], None]  # a batch, and whether it completes the experiment


def _keep_timed(keep: Keep, batch: list[Chunk]) -> float:
    """Returns when the next batch is due."""
    started = time.monotonic()
    keep(batch, False)
    ended = time.monotonic()
    return ended + WRITE_SECONDS * min(max(1, REST_PER_WRITE * (ended - started)), REST_PER_WRITE)


def _run_chunks(
    experiment: Experiment,
    deals: Sequence[int],
    stored: pd.DataFrame | None,
    keep: Keep,
    executor: Executor,
    progress: Progress,
) -> bool:
    """Hand over what is played about once a second, on another thread so that play goes on."""
    executor.get_ready()
    judge = Judge(experiment, stored)
    runner = Runner(experiment, deals, judge.is_settled, executor, progress)
    batch: list[Chunk] = []
    keeping: Future[float] | None = None
    due = time.monotonic() + WRITE_SECONDS
    with ThreadPoolExecutor(1) as keeper:
        try:
            for copies in runner:
                batch += copies
                for chunk in copies:
                    judge.add(chunk)
                if keeping is not None and keeping.done():
                    due, keeping = keeping.result(), None
                if keeping is None and time.monotonic() > due:
                    ready, batch = batch, []
                    keeping = keeper.submit(_keep_timed, keep, ready)
        finally:
            # After Cancel, Ctrl-C or a strategy's error too: what was finished is kept.
            if keeping:
                keeping.result()
            keep(batch, runner.finished)
    return runner.finished


def play_unsaved(experiment: Experiment, executor: Executor, progress: Progress) -> Result:
    chunks: list[Chunk] = []

    def keep(batch: list[Chunk], _finished: bool) -> None:
        chunks[:] = joined(chunks + batch)

    finished = _run_chunks(
        experiment, [0] * len(experiment.matchups), None, keep, executor, progress
    )
    tallies = tallies_of(find_game(experiment.game), chunks)
    kept = rounds_of(chunks, experiment)
    return Result(experiment, "done" if finished else "interrupted", tallies, kept=kept)


def play_stored(database: Database, entry: Entry, executor: Executor, progress: Progress) -> bool:
    """The caller holds the experiment's lock. Returns whether it is finished."""
    with database.transaction() as connection:
        deals = reading.deals(connection, entry.number)
        stored = reading.tallies(connection, entry.number, measures=HEADLINE_MEASURES)
    return _run_chunks(
        entry.experiment, deals, stored, partial(_write, database, entry), executor, progress
    )


def _write(database: Database, entry: Entry, batch: list[Chunk], finished: bool) -> None:
    experiment, chunks = entry.experiment, joined(batch)
    spans = {chunk.matchup: chunk.deals for chunk in chunks}
    game = find_game(experiment.game)
    tallies = tallies_of(game, chunks)
    # A measure that its first deals lack would pass for one of all its deals.
    tallies = tallies[~tallies["measure"].isin(unmeasured(game, experiment))]
    rounds = rounds_of(chunks, experiment)
    with database.transaction(write=True) as connection:
        writing.extend(connection, entry, spans, tallies, rounds)
        if finished:
            entries.update(connection, entry, done=True)
            standings.derive(connection, entries.get(connection, entry.id))


def finished(result: Result) -> Result:
    if result.status != "done":
        raise CancelledError
    return result
