"""Where runs are played: on this machine's threads, or on the workers of a Dask scheduler."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.limits import MAX_THREADS
from engine.play.progress import Progress

if TYPE_CHECKING:
    from engine.play.cluster import Cluster
    from engine.play.crew import Crew


@dataclass(frozen=True)
class Cores:
    threads: int | None = None  # all without it
    scheduler: str | None = None

    @property
    def here(self) -> int:
        if self.threads is None:
            usable = getattr(os, "sched_getaffinity", None)
            return len(usable(0)) if usable else os.cpu_count() or 1
        if not 1 <= self.threads <= MAX_THREADS:
            raise InputError(
                f"The number of threads must be from 1 to {MAX_THREADS}, not {self.threads}."
            )
        return self.threads

    def _cluster(self, address: str) -> "Cluster":
        try:
            from engine.play.cluster import cluster_at
        except ModuleNotFoundError as error:
            raise InputError(
                f"A scheduler needs Dask, and {error.name} is not installed. "
                "In Knocklab's folder, run: pip install '.[cluster]'"
            ) from None
        return cluster_at(address)

    def crew(self, experiment: Experiment, progress: Progress) -> "Crew":
        """For one run. It has played nothing yet, and whoever asks must close it."""
        if self.scheduler is not None:
            return self._cluster(self.scheduler).crew(experiment, progress)
        from engine.play.crew import Threads  # browsing a store needs no compiler

        return Threads(experiment, self.here, progress)
