"""Results that were played under a page's sliders. They stay in memory until Save."""

from collections import deque
from threading import Lock

from cachetools import LRUCache

from knocklab.play.result import Result

MOST_ROWS = 2_000_000


def _rows(result: Result) -> int:
    return len(result.tallies) + (0 if result.kept is None else len(result.kept))


class Unsaved:
    def __init__(self) -> None:
        self._results: LRUCache[str, Result] = LRUCache(MOST_ROWS, _rows)
        self._lock = Lock()
        self.slow: deque[str] = deque(maxlen=100)  # ids that a head start is wasted on

    def get(self, id: str) -> Result | None:
        with self._lock:
            return self._results.get(id)

    def put(self, result: Result) -> None:
        if result.status == "done" and _rows(result) <= MOST_ROWS:
            with self._lock:
                self._results[result.id] = result
