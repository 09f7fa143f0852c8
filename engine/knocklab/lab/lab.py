"""One store with the cores that play for it: where experiments are played, stored and reused."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from filelock import Timeout

from knocklab.lab.details import DetailedAnswers
from knocklab.lab.playing import play_stored, play_unsaved
from knocklab.lab.unsaved import Unsaved
from knocklab.model.errors import InputError, StoreError
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.play.executors.cores import Cores
from knocklab.play.executors.executor import Executor
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.store import entries, reading, writing
from knocklab.store.database import Database
from knocklab.store.documents import Documents
from knocklab.store.entries import Entry


class Lab(DetailedAnswers):
    def __init__(
        self,
        db: str | Path | None = None,
        *,
        threads: int | None = None,
        scheduler: str | None = None,
        time_limit: float | None = None,
        read_only: bool = False,
    ) -> None:
        super().__init__(Database(db, read_only=read_only), Cores(threads, scheduler, time_limit))
        self.documents = Documents(self.database)
        self.unsaved = Unsaved()

    def see_through(
        self,
        new: Entry,
        first: Experiment,
        work: Callable[[Entry, Executor], bool],
        notes: Notes | None,
        progress: Progress,
        *,
        again: bool = False,
    ) -> bool:
        """Have the store hold this answer, as far as Cancel allows. Returns whether it did already.

        `work` goes on from the stored entry, and says whether it finished. Nothing is stored unless
        the experiment `first` can be played. With `again`, a finished answer is not reused.
        """
        if (stored := self.find(new.id)) and stored.done and not again:
            has_news = notes is not None and notes.over(stored.notes) != stored.notes
            if has_news or (new.own and not stored.own):
                with (
                    nullcontext() if has_news else suppress(StoreError),  # it may be read-only
                    self.database.transaction(write=True) as connection,
                ):
                    entries.claim(connection, entries.get(connection, new.id), new.own, notes)
            return True
        self.database.check_writable()
        with (
            closing(self.cores.executor(first, progress)) as executor,
            self.sole_worker(new.id, progress) as is_alone,
        ):
            if is_alone:
                with self.database.transaction(write=True) as connection:
                    if (entry := entries.find(connection, new.id)) is None:
                        entry = writing.add_answer(connection, new)
                        if entry.is_experiment:
                            writing.inherit(connection, entry)
                    entries.claim(connection, entry, new.own, notes)
                if (entry.done and not again) or work(entry, executor):
                    self.database.discard_lock(new.id)
        return False

    @contextmanager
    def sole_worker(self, id: str, progress: Progress) -> Iterator[bool]:
        """Wait for whoever works on the same answer. False if cancelled meanwhile."""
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

    def run(
        self,
        experiment: Experiment,
        notes: Notes | None = None,
        progress: Progress | None = None,
        *,
        own: bool = True,
        body: str = "{}",
    ) -> Result:
        """Play what the store lacks of an experiment that has passed `rechecked`. It is brief."""
        progress = progress or Progress()
        entry = replace(Entry.of_experiment(experiment), own=own, body=body)
        play = partial(play_stored, self.database, progress=progress)
        reused = self.see_through(entry, experiment, play, notes, progress)
        try:
            result = self.result(experiment.id, brief=True)
        except InputError:
            raise reading.deleted_meanwhile(experiment.id) from None
        return replace(result.as_asked(experiment), reused=reused)

    def try_out(
        self, experiment: Experiment, progress: Progress | None = None, cores: Cores | None = None
    ) -> Result:
        """Play without storing. The numbers are those that `run` would store."""
        self.database.check_writable()
        progress = progress or Progress()
        with closing((cores or self.cores).executor(experiment, progress)) as executor:
            return play_unsaved(experiment, executor, progress)
