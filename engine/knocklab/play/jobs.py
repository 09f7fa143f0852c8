"""Work in the background. The registry is this module's, so it outlives any page or tab."""

import atexit
import threading
from collections.abc import Callable
from typing import Any

from knocklab.play.progress import Progress

MAX_ENDED_JOBS = 50

_jobs: dict[str, "Job"] = {}
_registry = threading.Lock()


class Job:
    def __init__(self, key: str, title: str, work: Callable[[Progress], Any]) -> None:
        self.key, self.title = key, title
        self.progress = Progress(background=True)
        self.is_quiet = False  # nobody asked for it, so only a page that waits for it shows it
        self.error: Exception | None = None
        self._value: Any = None
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Any]) -> None:
        try:
            self._value = work(self.progress)
        except Exception as error:
            self.error = error
        finally:
            self._ended.set()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        self.progress.cancel()

    def result(self) -> Any:
        self.wait()
        if self.error is not None:
            raise self.error
        return self._value


def start(key: str, title: str, work: Callable[[Progress], Any]) -> Job:
    """Start the work, unless a job with this key is at it already."""
    with _registry:
        if key not in _jobs or not _jobs[key].running:
            _jobs.pop(key, None)
            for ended in [job for job in _jobs.values() if not job.running][:-MAX_ENDED_JOBS]:
                del _jobs[ended.key]
            _jobs[key] = Job(key, title, work)
        return _jobs[key]


def find(key: str) -> Job | None:
    return _jobs.get(key)


def running() -> list[Job]:
    with _registry:
        return [job for job in _jobs.values() if job.running]


@atexit.register
def _stop_all() -> None:
    """Give each job a moment to store what it has."""
    jobs = running()
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait(5)
