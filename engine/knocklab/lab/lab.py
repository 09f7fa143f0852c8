"""One store, and everything that can be done with the experiments in it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd
from cachetools import LRUCache, cached
from filelock import Timeout

from knocklab.games import GAMES, find_game
from knocklab.lab import curve_sets, rechecking
from knocklab.lab.playing import play_stored, play_unsaved
from knocklab.model.errors import InputError
from knocklab.model.experiment import ID_LENGTH, Experiment
from knocklab.model.measures import BLOCK_PAYOFF
from knocklab.model.notes import Notes, merged
from knocklab.model.planning import plan, request_for
from knocklab.model.request import Request
from knocklab.play import jobs
from knocklab.play.estimates import HEADLINE_MEASURES
from knocklab.play.executors.cores import Cores
from knocklab.play.progress import Progress
from knocklab.play.result import Result, Status
from knocklab.store import reading, writing
from knocklab.store.database import Database
from knocklab.store.documents import Documents
from knocklab.user_strategies.declaring import up_to_date
from knocklab.user_strategies.naming import spelled_apart

FINISHED_RESULTS = 32  # remembered, for a page that shows many
BRIEF_MEASURES = (
    *HEADLINE_MEASURES,
    BLOCK_PAYOFF.name,
    *(name for game in GAMES.values() for name in game.outcomes),
)


def planned(request: Request) -> Experiment:
    game = up_to_date(request.game)
    if (texts := spelled_apart(game, request.strategies)) != request.strategies:
        request = request.but(strategies=texts)
    return plan(game, request)


def replayable(experiment: Experiment) -> Request | None:
    """The request behind a stored experiment, unless its game or a strategy has changed since."""
    try:
        request = request_for(find_game(experiment.game), experiment)
        unrevised = experiment.revised(lambda side: side.code_version)
        return request if planned(request).id == unrevised.id else None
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
        time_limit: float | None = None,
        read_only: bool = False,
    ) -> None:
        self.database = Database(db, read_only=read_only)
        self.documents = Documents(self.database)
        self.cores = Cores(threads, scheduler, time_limit)

    def run(
        self,
        experiment: Experiment,
        notes: Notes | None = None,
        progress: Progress | None = None,
        *,
        notes_if_new: bool = False,
    ) -> Result:
        """Play what the store still lacks of an experiment. The result is brief: see `result`.

        `notes_if_new`: the notes are not the asker's own words, so a stored one keeps its own.
        """
        progress = progress or Progress()
        now = self.as_it_plays_now(experiment, progress)
        return self._run(now, notes, progress, notes_if_new=notes_if_new)

    def _run(
        self, experiment: Experiment, notes: Notes | None, progress: Progress, notes_if_new: bool
    ) -> Result:
        stored = self.find(experiment.id, brief=True)
        reused = stored is not None and stored.status == "done"
        if stored is None or not reused:
            self._complete(experiment, notes, progress, notes_if_new)
        elif notes and not notes_if_new and notes.over(stored.notes) != stored.notes:
            with self.database.transaction(write=True) as connection:
                if entry := reading.find(connection, experiment.id):
                    writing.annotate_from_run(connection, entry, notes)
        else:
            return replace(stored.as_asked(experiment), reused=True)
        if (result := self.find(experiment.id, brief=True)) is None:
            raise reading.deleted_meanwhile(experiment.id)
        return replace(result.as_asked(experiment), reused=reused)

    def as_it_plays_now(
        self, experiment: Experiment, progress: Progress | None = None
    ) -> Experiment:
        """With a new version, if a strategy in Python no longer plays what a run would build on."""
        while rechecking.sides_in_python(experiment) and not self.database.read_only:
            with self.database.transaction() as connection:
                entry = reading.find(connection, experiment.id)
                entry = entry or reading.elder(connection, experiment)
            earlier = entry and self.find(entry.experiment.id, brief=True)
            if not earlier or earlier.status == "running":
                break
            if (mark := rechecking.difference(earlier, progress or Progress(), self.cores)) is None:
                break
            experiment = rechecking.revised(experiment, mark)
        return experiment

    def run_noting_if_new(self, experiment: Experiment, notes: Notes, progress: Progress) -> Result:
        """For runs that Knocklab asks for itself: its notes must not replace a person's."""
        return self.run(experiment, notes, progress, notes_if_new=True)

    def _complete(
        self, experiment: Experiment, notes: Notes | None, progress: Progress, notes_if_new: bool
    ) -> None:
        self.database.check_writable()
        with (
            closing(self.cores.executor(experiment, progress)) as executor,
            self._sole_player(experiment.id, progress) as alone,
        ):
            if not alone:
                return
            with self.database.transaction(write=True) as connection:
                if is_new := reading.find(connection, experiment.id) is None:
                    number = writing.add_experiment(connection, experiment)
                    writing.inherit(connection, number, experiment)
                entry = reading.get(connection, experiment.id)
                if notes and (is_new or not notes_if_new):
                    writing.annotate_from_run(connection, entry, notes)
            if entry.done or play_stored(self.database, entry, executor, progress):
                self.database.discard_lock(experiment.id)

    def start(
        self,
        experiment: Experiment,
        notes: Notes | None = None,
        *,
        checked: bool = False,
        notes_if_new: bool = False,
    ) -> jobs.Job:
        """`run`, in the background. `checked`: it has just come from `as_it_plays_now`."""
        self.database.check_writable()
        run = self._run if checked else self.run
        return jobs.start(
            self._job_key(experiment.id),
            experiment.description,
            lambda progress: run(experiment, notes, progress, notes_if_new=notes_if_new),
        )

    def job(self, id: str) -> jobs.Job | None:
        return jobs.find(self._job_key(id))

    def _job_key(self, id: str) -> str:
        return f"{self.database.path}#{id}"

    def try_out(
        self, experiment: Experiment, progress: Progress | None = None, cores: Cores | None = None
    ) -> Result:
        """Play without storing. The numbers are those that `run` would store."""
        self.database.check_writable()
        progress = progress or Progress()
        with closing((cores or self.cores).executor(experiment, progress)) as executor:
            return play_unsaved(experiment, executor, progress)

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
        parts = curve_sets.part_ids(self)
        with self.database.transaction() as connection:
            table = reading.listing(connection, game, most and most + len(parts))
            if parts:
                bare = (table["title"] + table["notes"] == "") & (table["tags"].map(len) == 0)
                table = table[~(bare & table["id"].isin(parts))][:most].reset_index(drop=True)
            status = list(map(self._status, table["id"].tolist(), table.pop("done").tolist()))
        table.insert(1, "status", pd.Series(status, dtype="str"))
        return table

    def house_rules(self, ids: Iterable[str]) -> dict[str, str]:
        read = partial(reading.house_rules, ids=(wanted := tuple(ids)))
        return self.database.remembered(("house rules", wanted), read)

    def annotate(self, id: str, notes: Notes, *, since: Notes | None = None) -> Notes:
        """Returns them as stored. `since`: as the editor saw them, so that later edits stay too."""
        self.result(id, brief=True)  # a wrong id must not make a store
        with self.database.transaction(write=True) as connection:
            entry = reading.get(connection, id)
            seen = since or entry.notes
            notes = merged(seen, notes.over(seen), entry.notes)
            writing.annotate(connection, entry.number, notes)
        return notes

    def adopt(self, result: Result, *, notes_if_new: bool = False) -> bool:
        """Store a result that is from a file. Returns whether the store gained rounds or notes."""
        experiment, deals = result.experiment, result.deals
        with self.database.transaction(write=True) as connection:
            entry, notes = reading.find(connection, experiment.id), result.notes
            if entry is not None:
                notes = entry.notes if notes_if_new else entry.notes.joined(notes)
                has_more = sum(deals) > sum(reading.deals(connection, entry.number))
                if self._status(experiment.id, entry.done) != "interrupted" or not has_more:
                    if gained := notes != entry.notes:
                        writing.annotate(connection, entry.number, notes)
                    return gained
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
            try:
                # Held until its file is gone: a run that took it first would seem to be dead.
                with self.database.lock(id).acquire(timeout=0.2):
                    writing.delete(connection, reading.get(connection, id).number)
                    self.database.discard_lock(id)
            except Timeout:
                raise InputError(
                    f"Experiment {id} is running, so it was not deleted. Cancel it first, in the "
                    "page or terminal that started it, or wait until it ends."
                ) from None
        curve_sets.delete_parts(self, id)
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
