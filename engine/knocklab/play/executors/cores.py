"""Where runs are played: on threads or processes here, or on the workers of a Dask scheduler."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.limits import MAX_THREADS
from knocklab.model.strategy import Strategy
from knocklab.play.executors.executor import Executor, ThreadExecutor
from knocklab.play.progress import Progress
from knocklab.play.simulation import check_playable, plays_python, strategies_of
from knocklab.user_strategies import worker

if TYPE_CHECKING:
    from knocklab.play.executors.cluster import Cluster

Answer = TypeVar("Answer")

TIME_LIMIT = 3.0  # seconds for one decision of a bot from a folder


def _on_one_thread(
    experiment: Experiment, work: Callable[..., Answer], *arguments: object
) -> Answer:
    return work(experiment, *arguments, 1, Progress())


@dataclass(frozen=True)
class Cores:
    threads: int | None = None  # all without it
    scheduler: str | None = None
    time_limit: float | None = None  # seconds a decision, for every strategy in Python

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0.1 <= self.time_limit <= 86_400:
            raise InputError(f"The time limit must be from 0.1 s to a day, not {self.time_limit}.")

    def limit_for(self, strategies: Iterable[Strategy]) -> float | None:
        """Without a limit of the user's, only bots from a folder have one."""
        if worker.shared is not None:
            return None
        homes = [each.python.home for each in strategies if each.python]
        in_folder = any(home.in_folder for home in homes)
        return (self.time_limit or (TIME_LIMIT if in_folder else None)) if homes else None

    def guarding(
        self,
        progress: Progress,
        work: Callable[..., Answer],
        experiment: Experiment,
        *arguments: object,
    ) -> Answer:
        """`work(experiment, *arguments)`, in a worker if a strategy is under a time limit."""
        if (limit := self.limit_for(strategies_of(experiment))) is None:
            return work(experiment, *arguments)
        from knocklab.play.executors.assignments import Assignment
        from knocklab.play.executors.order import Order

        with closing(
            Assignment(Order.of(experiment), limit, lambda: progress.cancelled)
        ) as assigned:
            return assigned.run(work, *arguments)

    def watching(
        self,
        progress: Progress,
        work: Callable[..., Answer],
        experiment: Experiment,
        *arguments: object,
    ) -> Answer:
        """`guarding`, for work that takes threads and a progress as its last two arguments."""
        if self.limit_for(strategies_of(experiment)) is None:
            return work(experiment, *arguments, self.here, progress)
        progress.begin(0, 1)
        answer: Answer = self.guarding(progress, _on_one_thread, experiment, work, *arguments)
        return answer

    @property
    def here(self) -> int:
        if worker.shared is not None:  # a user's file plays as it loads, and must start no workers
            return 1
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
            from knocklab.play.executors.cluster import cluster_at
        except ModuleNotFoundError as error:
            raise InputError(
                f"A scheduler needs Dask, and {error.name} is not installed. "
                "In Knocklab's folder, run: pip install '.[cluster]'"
            ) from None
        return cluster_at(address)

    def executor(self, experiment: Experiment, progress: Progress) -> Executor:
        """For one run. It has played nothing yet, and whoever asks must close it."""
        if self.scheduler is not None:
            return self._cluster(self.scheduler).executor(experiment, progress)
        check_playable(experiment)
        limit = self.limit_for(strategies_of(experiment))
        if limit is None and (self.here == 1 or not plays_python(experiment)):
            return ThreadExecutor(experiment, self.here, progress)
        from knocklab.play.executors.processes import GuardedExecutor, ProcessExecutor

        if limit is None:
            return ProcessExecutor(experiment, self.here, progress)
        return GuardedExecutor(experiment, self.here, progress, limit)
