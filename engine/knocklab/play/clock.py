"""A clock for short stretches of one thread's work."""

import time
from collections.abc import Callable
from functools import cache

COARSE = 1e-3  # seconds


@cache
def _clock() -> Callable[[], float]:
    """A thread's CPU time ticks every 15.6 ms on Windows, whatever its stated resolution."""
    started = time.thread_time()
    while (tick := time.thread_time() - started) == 0:
        pass
    return time.thread_time if tick < COARSE else time.perf_counter


def busy_seconds() -> float:
    """The thread's CPU time, or the wall's where that is too coarse. Only differences count."""
    return _clock()()
