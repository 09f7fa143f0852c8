"""How far some work has come. The worker writes it, and anyone may read it or cancel."""

import time
from dataclasses import dataclass
from typing import Literal


@dataclass
class Progress:
    stage: Literal["starting", "waiting", "compiling", "playing"] = "starting"
    done: int = 0
    total: int = 0
    cancelled: bool = False
    detail: str = ""  # of slow set-up, in its own words
    _began: tuple[float, int] = (0.0, 0)

    def begin(self, done: int, total: int) -> None:
        self.done, self.total, self._began = done, total, (time.monotonic(), done)
        self.stage = "playing"

    @property
    def share(self) -> float:
        return min(self.done / self.total, 1.0) if self.total else 0.0

    @property
    def seconds_left(self) -> float | None:
        began, done_before = self._began
        elapsed = time.monotonic() - began
        if self.done == done_before or elapsed < 0.3:
            return None
        return elapsed * (self.total - self.done) / (self.done - done_before)

    @property
    def text(self) -> str:
        if self.cancelled:
            return "Stopping"
        if self.stage == "compiling" and self.detail:
            return self.detail
        if self.stage == "playing" and (left := self.seconds_left) is not None:
            return f"Playing: {self.share:.0%}, {duration_text(left)} left"
        return {
            "starting": "Starting",
            "waiting": "Waiting for another Knocklab that is playing the same experiment",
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
