"""Working out one answer that rests on several experiments, and storing it on the way."""

import json
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from pydantic import BaseModel

from knocklab.lab.lab import Lab
from knocklab.lab.playing import finished
from knocklab.lab.rechecking import rechecked
from knocklab.model.experiment import Experiment
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import check_playable
from knocklab.store import entries
from knocklab.store.entries import Entry

STORE_SECONDS = 10.0  # the most of its own figures that a kill loses


class Work:
    def __init__(
        self,
        lab: Lab,
        stored: Entry,
        new: Entry,
        asked: list[Experiment],
        progress: Progress,
        *,
        anew: bool,
    ) -> None:
        """`anew`: nothing is taken from the stored body. A finished one stays until this ends."""
        self.lab, self.progress, self._stored, self._new = lab, progress, stored, new
        self.earlier: dict[str, Any] = {} if anew else json.loads(stored.body)
        self._parts, self._asked = list(new.parts), asked
        self._store_at = time.monotonic() + STORE_SECONDS

    def tried(self, experiment: Experiment, progress: Progress) -> Result:
        """Played, and not stored."""
        return finished(self.lab.try_out(experiment, progress))

    def kept(self, experiment: Experiment, progress: Progress) -> Result:
        """Played or reused, and stored as a part."""
        return self.played(rechecked(self.lab, experiment, progress), progress)

    def played(self, experiment: Experiment, progress: Progress) -> Result:
        if experiment.id not in self._parts:
            self._parts.append(experiment.id)
            self._store(parts=list(dict.fromkeys([*self._stored.parts, *self._parts])))
        return finished(self.lab.run(experiment, None, progress, own=False))

    def so_far(self, body: BaseModel) -> None:
        """What `earlier` will hold after a break. Call it when there is more than `earlier` has."""
        self.progress.found = body
        if time.monotonic() > self._store_at:
            self._store_so_far()

    def do(self, work_out: Callable[["Work"], BaseModel | None]) -> bool:
        """Returns whether it is finished."""
        try:
            found = work_out(self)
        except BaseException as error:
            self._store_so_far()
            if isinstance(error, CancelledError):
                return False
            raise
        self._store_body(self._new.body if found is None else found.model_dump_json(), done=True)
        return True

    def _store_so_far(self) -> None:
        if self.progress.found is not None and not self._stored.done:
            self._store_body(self.progress.found.model_dump_json(), done=False)
        self._store_at = time.monotonic() + STORE_SECONDS

    def _store_body(self, body: str, *, done: bool) -> None:
        for experiment in self._asked:  # an edit meanwhile would have played under the old id
            check_playable(experiment)
        asked = {"specification": self._new.specification, "description": self._new.description}
        parts = {"parts": self._parts} if done else {}
        self._store(**asked, **parts, body=body, done=done, unchecked=False)

    def _store(self, **columns: object) -> None:
        with self.lab.database.transaction(write=True) as connection:
            entries.update(connection, self._stored, **columns)
