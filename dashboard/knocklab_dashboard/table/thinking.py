"""A panel's slow work as a job of one tab. It sharpens while the page watches, and else stops."""

import math
import time
from collections.abc import Callable, Hashable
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
    task: _Task | None = None
    job: Job | None = None
    watched: float = 0.0

    def start(self, task: _Task) -> Job:
        earlier = self.job

        def work(progress: Progress) -> None:
            def stopped() -> bool:
                return progress.cancelled or time.monotonic() > self.watched + UNWATCHED_SECONDS

            if earlier:  # it may be at the same task
                earlier.cancel()
                earlier.wait()
            with listening(lambda text: setattr(progress, "detail", text)):
                task.work(stopped)

        self.task, self.watched = task, time.monotonic()
        self.job = Job("advice", "Advice", work)
        return self.job

    def think_on(self, task: _Task) -> None:
        task.seconds_left = math.inf
        self.start(task)


def consult(
    now: Snapshot, assumed: Assumptions, seconds: float, draw: Callable[[Adviser], None]
) -> None:
    """Attend to the position's adviser. A link that insists on its samples has no limit."""
    experiment, samples = assumed.experiment, assumed.samples
    key = experiment.id, samples, assumed.insists, now.key
    make = partial(best_adviser, experiment, now.state, samples, lab().cores.threads)
    attend(key, make, math.inf if assumed.insists else seconds, draw)


def attend(
    key: Hashable, make: Callable[[], AnyWork], seconds: float, draw: Callable[[AnyWork], None]
) -> None:
    """Call `draw` with the work, now and whenever it knows more.

    A work is made once for its key. It gets so many `seconds`, and a button gives more.
    """
    desk: _Desk = st.session_state.setdefault("advice-desk", _Desk())
    if key not in desk.known:
        desk.known[key] = _Task(make(), seconds)
    task, job = desk.known[key], desk.job
    if job is None or task is not desk.task or _has_lapsed(job, task):
        job = desk.start(task)
    if not job.wait(QUICK_SECONDS):
        st.fragment(_watch, run_every=REFRESH_SECONDS)(desk, job, task, draw)
        return
    job.result()
    if task.worker.share < 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Stopped early." if job.progress.cancelled else "Stopped, to save time.")
            st.button("Think on", on_click=desk.think_on, args=(task,))
    draw(cast(AnyWork, task.worker))


def _has_lapsed(job: Job, task: _Task) -> bool:
    return not (job.running or job.progress.cancelled or job.error) and task.share < 1


def _watch(desk: _Desk, job: Job, task: _Task, draw: Callable[[Any], None]) -> None:
    if not job.running:
        st.rerun()
    desk.watched = time.monotonic()
    detail = job.progress.detail if task.share == 0 else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(task.share, plain(detail or f"Thinking: {task.share:.0%}"))
        st.button("Cancel", "cancel-advice", on_click=job.cancel)
    draw(task.worker)
