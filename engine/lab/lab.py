"""One store, and everything that can be done with the experiments in it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd
from cachetools import LRUCache, cached
from filelock import Timeout

from engine.games import GAMES, find_game
from engine.lab.result import Result, Status
from engine.model.errors import InputError
from engine.model.experiment import ID_LENGTH, Experiment
from engine.model.measures import BLOCK_PAYOFF
from engine.model.notes import Notes
from engine.model.request import Request, plan, request_for
from engine.play import jobs
from engine.play.cores import Cores
from engine.play.estimates import HEADLINE_MEASURES
from engine.play.progress import Progress
from engine.store import reading, writing
from engine.store.database import Database

FINISHED_RESULTS = 32  # remembered, for a page that shows many
BRIEF_MEASURES = (
    *HEADLINE_MEASURES,
    BLOCK_PAYOFF.name,
    *(name for game in GAMES.values() for name in game.outcomes),
)


def planned(request: Request) -> Experiment:
    return plan(find_game(request.game), request)


def replayable(experiment: Experiment) -> Request | None:
    """The request behind a stored experiment, unless its game or a strategy has changed since."""
    try:
        request = request_for(find_game(experiment.game), experiment)
        return request if planned(request).id == experiment.id else None
    except InputError:
        return None


@cached(LRUCache(FINISHED_RESULTS), lambda _, entry: (entry.experiment.id, entry.created), Lock())
def _finished(connection: Any, entry: reading.Entry) -> Result:
    """Its numbers never change. Its notes are those that it had when it was first read."""
    measures = None if len(entry.experiment.matchups) == 1 else BRIEF_MEASURES
    tallies = reading.tallies(connection, entry.number, measures=measures)
    return Result(entry.experiment, "done", tallies, entry.notes, entry.created)


class Lab:
    def __init__(
        self,
        db: str | Path | None = None,
        *,
        threads: int | None = None,
        scheduler: str | None = None,
        read_only: bool = False,
    ) -> None:
        self.database = Database(db, read_only=read_only)
        self.cores = Cores(threads, scheduler)

    def run(
        self, experiment: Experiment, notes: Notes | None = None, progress: Progress | None = None
    ) -> Result:
        """Play what the store still lacks of an experiment. The result is brief: see `result`."""
        progress = progress or Progress()
        stored = self.find(experiment.id, brief=True)
        if stored is None or stored.status != "done":
            self._play(experiment, notes, progress)
        elif notes is not None and notes.over(stored.notes) != stored.notes:
            self.annotate(experiment.id, notes)
        else:
            return Result(experiment, "done", stored.tallies, stored.notes, stored.created)
        stored = self.result(experiment.id, brief=True)
        # The labels are spelled as asked now, not as they were first stored.
        return Result(experiment, stored.status, stored.tallies, stored.notes, stored.created)

    def run_noting_if_new(self, experiment: Experiment, notes: Notes, progress: Progress) -> Result:
        """For runs that Knocklab asks for itself: its notes must not replace a person's."""
        is_new = self.find(experiment.id, brief=True) is None
        return self.run(experiment, notes if is_new else None, progress)

    def _play(self, experiment: Experiment, notes: Notes | None, progress: Progress) -> None:
        # Imported here: browsing a store needs no compiler.
        from engine.lab.playing import play_stored

        self.database.check_writable()
        with (
            closing(self.cores.crew(experiment, progress)) as crew,
            self._sole_player(experiment.id, progress) as alone,
        ):
            if not alone:
                return
            with self.database.transaction(write=True) as connection:
                if reading.find(connection, experiment.id) is None:
                    number = writing.add_experiment(connection, experiment)
                    writing.inherit(connection, number, experiment)
                entry = reading.get(connection, experiment.id)
                if notes is not None:
                    writing.annotate(connection, entry.number, notes.over(entry.notes))
            if not (entry.done or play_stored(self.database, entry, crew, progress)):
                return
        self.database.discard_lock(experiment.id)

    def start(self, experiment: Experiment, notes: Notes | None = None) -> jobs.Job:
        """`run`, in the background."""
        self.database.check_writable()
        return jobs.start(
            self._job_key(experiment.id),
            experiment.description,
            lambda progress: self.run(experiment, notes, progress),
        )

    def job(self, id: str) -> jobs.Job | None:
        return jobs.find(self._job_key(id))

    def _job_key(self, id: str) -> str:
        return f"{self.database.path}#{id}"

    def try_out(
        self, experiment: Experiment, progress: Progress | None = None, cores: Cores | None = None
    ) -> Result:
        """Play without storing. The numbers are those that `run` would store."""
        from engine.lab.playing import play_unsaved

        self.database.check_writable()
        progress = progress or Progress()
        with closing((cores or self.cores).crew(experiment, progress)) as crew:
            return play_unsaved(experiment, crew, progress)

    def find(self, id: str, *, brief: bool = False, matchup: int | None = None) -> Result | None:
        """With `brief`, only the measures that headline figures and rankings need."""
        # Sliders ask for one id after another that is not there.
        if (
            self.database.at_rest
            and len(id) == ID_LENGTH
            and id.lower() not in self.database.remembered("ids", reading.ids)
        ):
            return None
        read = partial(
            reading.with_tallies, id=id, matchup=matchup, measures=BRIEF_MEASURES if brief else None
        )
        if (found := self.database.remembered((id, brief, matchup), read)) is None:
            return None
        entry, tallies = found
        status = self._status(entry.experiment.id, entry.done)
        if status == "interrupted":  # or it has finished since the read: ask again, inside a turn
            with self.database.transaction() as connection:
                entry, tallies = read(connection) or found
                status = self._status(entry.experiment.id, entry.done)
        return Result(entry.experiment, status, tallies, entry.notes, entry.created)

    def finished(self, ids: Iterable[str]) -> dict[str, Result]:
        """Those of these experiments that are done, by id. One of many matchups is brief."""
        wanted = tuple(ids)

        def read(connection: Any) -> dict[str, Result]:
            entries = filter(None, (reading.find(connection, id) for id in wanted))
            results = (_finished(connection, entry) for entry in entries if entry.done)
            return {result.id: result for result in results}

        return self.database.remembered(("finished", wanted), read)

    def result(self, id: str, *, brief: bool = False, matchup: int | None = None) -> Result:
        result = self.find(id, brief=brief, matchup=matchup)
        if result is None:
            raise reading.missing(id)
        return result

    def rounds(self, id: str, matchup: int | None = None) -> pd.DataFrame:
        def read(connection: Any) -> pd.DataFrame:
            return reading.rounds(connection, reading.get(connection, id).number, matchup)

        if matchup is None:  # too large to remember
            with self.database.transaction() as connection:
                return read(connection)
        return self.database.remembered(("rounds", id, matchup), read).copy()

    def kept(self, result: Result, matchup: int | None = None) -> pd.DataFrame:
        """A result's single rounds, whether it is stored or not."""
        if result.kept is None:
            return self.rounds(result.id, matchup)
        return result.kept if matchup is None else result.kept[result.kept["matchup"] == matchup]

    def listing(self, game: str | None = None, most: int | None = None) -> pd.DataFrame:
        with self.database.transaction() as connection:
            table = reading.listing(connection, game, most)
            status = list(map(self._status, table["id"].tolist(), table.pop("done").tolist()))
        table.insert(1, "status", pd.Series(status, dtype="str"))
        return table

    def annotate(self, id: str, notes: Notes) -> None:
        self.result(id, brief=True)  # a wrong id must not make a store
        with self.database.transaction(write=True) as connection:
            entry = reading.get(connection, id)
            writing.annotate(connection, entry.number, notes.over(entry.notes))

    def adopt(self, result: Result) -> bool:
        """Store a result that comes from a file, unless the store has as much of it already."""
        experiment, deals = result.experiment, result.deals
        with self.database.transaction(write=True) as connection:
            entry, notes = reading.find(connection, experiment.id), result.notes
            if entry is not None:
                has_more = sum(deals) > sum(reading.deals(connection, entry.number))
                if self._status(experiment.id, entry.done) != "interrupted" or not has_more:
                    return False
                notes = Notes.of(**entry.notes.model_dump(exclude_defaults=True)).over(notes)
                writing.delete(connection, entry.number)
            number = writing.add_experiment(connection, experiment, result.created)
            spans = {matchup: range(count) for matchup, count in enumerate(deals)}
            writing.extend(connection, number, experiment, spans, result.tallies, self.kept(result))
            writing.annotate(connection, number, notes)
            if result.status == "done":
                writing.finish(connection, number)
        return True

    def views(self) -> dict[str, list[str]]:
        return self.database.remembered("views", reading.views)

    def delete(self, id: str) -> str:
        """Returns the full id."""
        id = self.result(id, brief=True).id
        with self.database.transaction(write=True) as connection:
            if self._status(id, done=False) == "running":
                raise InputError(f"Experiment {id} is running. Cancel it first.")
            writing.delete(connection, reading.get(connection, id).number)
        self.database.discard_lock(id)
        return id

    def _status(self, id: str, done: bool) -> Status:
        """Whoever plays an experiment holds its lock, so a free one means that play broke off."""
        if done:
            return "done"
        if not self.database.in_writable_folder:
            return "interrupted"
        try:
            with self.database.lock(id).acquire(blocking=False):
                return "interrupted"
        except Timeout:
            return "running"

    @contextmanager
    def _sole_player(self, id: str, progress: Progress) -> Iterator[bool]:
        """Wait for whoever plays the same experiment. False if cancelled meanwhile."""
        lock = self.database.lock(id)
        while not lock.is_locked:
            with self.database.explaining():
                try:
                    lock.acquire(timeout=0.2)
                except Timeout:
                    progress.stage = "waiting"
                    if progress.cancelled:
                        break
        try:
            yield lock.is_locked
        finally:
            lock.release()
