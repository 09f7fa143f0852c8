"""Plays an experiment to its end, into the store or only into memory."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import pandas as pd

from engine.games import find_game
from engine.lab.result import Result
from engine.model.experiment import Experiment
from engine.play.chunk import Chunk, joined, rounds_of, tallies_of
from engine.play.crew import Crew
from engine.play.estimates import HEADLINE_MEASURES, Judge
from engine.play.progress import Progress
from engine.play.runner import Runner
from engine.store import reading, writing
from engine.store.database import Database

WRITE_SECONDS = 1.0
REST_PER_WRITE = 10  # a write locks readers out, and takes longer on a large or busy store

Keep = Callable[[list[Chunk], bool], None]  # a batch, and whether it completes the experiment


def _keep_timed(keep: Keep, batch: list[Chunk]) -> float:
    """Returns when the next batch is due."""
    started = time.monotonic()
    keep(batch, False)
    ended = time.monotonic()
    return ended + WRITE_SECONDS * min(max(1, REST_PER_WRITE * (ended - started)), REST_PER_WRITE)


def _play(
    experiment: Experiment,
    deals: Sequence[int],
    stored: pd.DataFrame | None,
    keep: Keep,
    crew: Crew,
    progress: Progress,
) -> bool:
    """Hand over what is played about once a second, on another thread so that play goes on."""
    crew.get_ready()
    judge = Judge(experiment, stored)
    runner = Runner(experiment, deals, judge.is_settled, crew, progress)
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


def play_unsaved(experiment: Experiment, crew: Crew, progress: Progress) -> Result:
    chunks: list[Chunk] = []

    def keep(batch: list[Chunk], _finished: bool) -> None:
        chunks[:] = joined(chunks + batch)

    finished = _play(experiment, [0] * len(experiment.matchups), None, keep, crew, progress)
    tallies = tallies_of(find_game(experiment.game), chunks)
    kept = rounds_of(chunks, experiment.rotations)
    return Result(experiment, "done" if finished else "interrupted", tallies, kept=kept)


def play_stored(database: Database, entry: reading.Entry, crew: Crew, progress: Progress) -> bool:
    """The caller holds the experiment's lock. Returns whether it is finished."""
    with database.transaction() as connection:
        deals = reading.deals(connection, entry.number)
        stored = reading.tallies(connection, entry.number, measures=HEADLINE_MEASURES)
    return _play(entry.experiment, deals, stored, partial(_write, database, entry), crew, progress)


def _write(database: Database, entry: reading.Entry, batch: list[Chunk], finished: bool) -> None:
    experiment, chunks = entry.experiment, joined(batch)
    spans = {chunk.matchup: chunk.deals for chunk in chunks}
    tallies = tallies_of(find_game(experiment.game), chunks)
    rounds = rounds_of(chunks, experiment.rotations)
    with database.transaction(write=True) as connection:
        writing.extend(connection, entry.number, experiment, spans, tallies, rounds)
        if finished:
            writing.finish(connection, entry.number)
