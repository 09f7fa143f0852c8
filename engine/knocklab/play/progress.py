"""How far some work has come. The worker writes it, and anyone may read it or cancel."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Literal


@dataclass
class Progress:
    stage: Literal["starting", "waiting", "compiling", "playing"] = "starting"
    done: int = 0
    total: int = 0
    background: bool = False  # nobody is waiting at a slider for it
    _stop: Event = field(default_factory=Event)
    _part: "Progress | None" = None  # of several runs, the one that is going
    detail: str = ""  # of whatever holds it up, in its own words
    place: str = ""  # in long work of many pieces, for a log that can show no bar
    notices: list[str] = field(default_factory=list)  # for whoever asked
    found: Any = None  # so far, for a page to show
    became: str = ""  # the id of the answer that it went on with, in place of the one asked
    _began: tuple[float, int] = (0.0, 0)

    def begin(self, done: int, total: int) -> None:
        self.done, self.total, self._began = done, total, (time.monotonic(), done)
        self.stage = "playing"

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def aside(self) -> "Progress":
        """For a lesser run, which Cancel stops too."""
        return Progress(background=self.background, notices=self.notices, _stop=self._stop)

    def steps(self, count: int) -> Callable[[], "Progress"]:
        """Each call gives the progress of the next of so many runs, or raises CancelledError."""
        self._part = None
        self.begin(0, count)

        def step() -> Progress:
            if self.cancelled:
                raise CancelledError
            self.done, self._part = self.done + (self._part is not None), self.aside()
            return self._part

        return step

    @property
    def _reached(self) -> float:
        return self.done + (part.share if (part := self._part) else 0)

    @property
    def share(self) -> float:
        return min(self._reached / self.total, 1.0) if self.total else 0.0

    @property
    def seconds_left(self) -> float | None:
        began, done_before = self._began
        elapsed = time.monotonic() - began
        if (reached := self._reached) == done_before or elapsed < 0.3:
            return None
        return elapsed * (self.total - reached) / (reached - done_before)

    @property
    def text(self) -> str:
        if self.cancelled:
            return "Stopping"
        if (part := self._part) and part.stage in ("waiting", "compiling"):
            return part.text
        if self.detail:
            return self.detail
        if self.stage == "playing" and (left := self.seconds_left) is not None:
            return f"Playing: {self.share:.0%}, {duration_text(left)} left"
        return {
            "starting": "Starting",
            "waiting": "Waiting for another Knocklab that is playing for the same answer",
            "compiling": "Compiling the engine, which takes some seconds the first time only",
            "playing": "Playing",
        }[self.stage]


def duration_text(seconds: float) -> str:
    if seconds < 1:
        return "under a second"
    for unit, length in [("days", 86400), ("hours", 3600), ("minutes", 60)]:
        if seconds >= 2 * length:
            return f"about {seconds / length:.0f} {unit}"
    return f"about {seconds:.0f} s"
