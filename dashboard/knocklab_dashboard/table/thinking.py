"""A panel's slow work as a job of one tab. It sharpens while the page watches, and else stops."""

import math
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st
from cachetools import LRUCache

from knocklab.kernel.status import listening
from knocklab.model.advice import Adviser, Work
from knocklab.play.jobs import Job
from knocklab.play.progress import Progress
from knocklab.play.table.advice import best_adviser, think
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.context import lab
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.table.assumptions import Assumptions

QUICK_SECONDS = 0.1  # a redraw waits this long, and no more: a click on the table is waiting too
REFRESH_SECONDS = 0.5
UNWATCHED_SECONDS = 3.0  # a closed tab says no goodbye
REMEMBERED = 256  # positions


AnyWork = TypeVar("AnyWork", bound=Work)


@dataclass(eq=False)
class _Task:
    worker: Work
    seconds_left: float  # counted from its first answer, so that compiling takes none

    @property
    def share(self) -> float:
        return 1.0 if self.seconds_left <= 0 else self.worker.share

    def work(self, stopped: Callable[[], bool]) -> None:
        last = time.monotonic()

        def is_over() -> bool:
            nonlocal last
            before, last = last, time.monotonic()
            self.seconds_left -= (last - before) * (self.worker.share > 0)
            return self.seconds_left <= 0 or stopped()

        think(self.worker, is_over)


@dataclass
class _Desk:
    """A tab's tasks, and its one job."""

    known: LRUCache[object, _Task] = field(default_factory=lambda: LRUCache(REMEMBERED))
    tasks: Sequence[_Task] = ()
    job: Job | None = None
    watched: float = 0.0

    def start(self, tasks: Sequence[_Task]) -> Job:
        earlier = self.job

        def work(progress: Progress) -> None:
            def stopped() -> bool:
                return progress.cancelled or time.monotonic() > self.watched + UNWATCHED_SECONDS

            if earlier:  # it may be at the same task
                earlier.cancel()
                earlier.wait()
            with listening(lambda text: setattr(progress, "detail", text)):
                for task in tasks:
                    task.work(stopped)

        self.tasks, self.watched = tasks, time.monotonic()
        self.job = Job("advice", "Advice", work)
        return self.job

    def think_on(self) -> None:
        for task in self.tasks:
            task.seconds_left = math.inf
        self.start(self.tasks)


def consult(
    positions: Sequence[Snapshot],
    assumed: Assumptions,
    seconds: float,
    draw: Callable[[Sequence[Adviser]], None],
) -> None:
    """Attend to an adviser for each position. A link that insists on its samples has no limit."""
    experiment, samples = assumed.experiment, assumed.samples
    advisers = [
        (
            (experiment.id, samples, assumed.insists, now.key),
            partial(best_adviser, experiment, now.state, samples, lab().cores.threads),
        )
        for now in positions
    ]
    attend(advisers, math.inf if assumed.insists else seconds, draw)


def attend(
    works: Sequence[tuple[Hashable, Callable[[], AnyWork]]],
    seconds: float,
    draw: Callable[[Sequence[AnyWork]], None],
) -> None:
    """Call `draw` with these works, now and whenever they know more.

    A work is made once for its key. Each gets so many `seconds`, and a button gives more.
    """
    desk: _Desk = st.session_state.setdefault("advice-desk", _Desk())
    tasks = []
    for key, make in works:
        if key not in desk.known:
            desk.known[key] = _Task(make(), seconds)
        tasks.append(desk.known[key])
    job = desk.job
    if job is None or tasks != desk.tasks or _has_lapsed(job, tasks):
        job = desk.start(tasks)
    if not job.wait(QUICK_SECONDS):
        st.fragment(_watch, run_every=REFRESH_SECONDS)(desk, job, draw)
        return
    job.result()
    if any(task.worker.share < 1 for task in tasks):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Stopped early." if job.progress.cancelled else "Stopped, to save time.")
            st.button("Think on", on_click=desk.think_on)
    draw([cast(AnyWork, task.worker) for task in tasks])


def _has_lapsed(job: Job, tasks: Sequence[_Task]) -> bool:
    ended_by_itself = not (job.running or job.progress.cancelled or job.error)
    return ended_by_itself and any(task.share < 1 for task in tasks)


def _watch(desk: _Desk, job: Job, draw: Callable[[Sequence[Any]], None]) -> None:
    if not job.running:
        st.rerun()
    desk.watched = time.monotonic()
    share = sum(task.share for task in desk.tasks) / len(desk.tasks)
    detail = job.progress.detail if share == 0 else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(share, plain(detail or f"Thinking: {share:.0%}"))
        st.button("Cancel", "cancel-advice", on_click=job.cancel)
    draw([task.worker for task in desk.tasks])
