"""Copies of a store in the temporary folder, which a killed process must not leave behind."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

PREFIX = "knocklab-copy-"
FILE = "store.duckdb"
IN_USE = "in-use"


class TemporaryCopy:
    """A place for one. It goes with this object, or after a kill when the next one is made."""

    def __init__(self) -> None:
        _clear_abandoned()
        folder = Path(tempfile.mkdtemp(prefix=PREFIX))
        lock = FileLock(folder / IN_USE, thread_local=False)
        self.path = folder / FILE
        self.close = weakref.finalize(self, _remove, folder, lock)
        lock.acquire()


def _remove(folder: Path, lock: BaseFileLock) -> None:
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned() -> None:
    """A folder is locked before its copy is made, and the system frees a dead owner's lock."""
    for copy in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/{FILE}*"):
        with suppress(OSError):  # Timeout is one: its owner lives
            lock = FileLock(copy.with_name(IN_USE))
            lock.acquire(blocking=False)
            _remove(copy.parent, lock)
