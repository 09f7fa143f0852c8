"""Short turns at one DuckDB file, so that several processes can share it."""

import errno
import os
import shutil
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar, cast

import duckdb
import platformdirs
from cachetools import LRUCache
from duckdb import DuckDBPyConnection as Connection
from filelock import BaseFileLock, FileLock, Timeout

from engine.model.errors import StoreError
from engine.store.format import migrate, migrations, version_of

TURN_TIMEOUT = 60.0  # seconds to wait for another Knocklab
OUTSIDER_TIMEOUT = 3.0  # and for a connection that somebody else holds
POLL = 0.005
CLOCK_TICK = 2.0  # seconds, on the coarsest file systems
REMEMBERED_READS = 16
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NOT_THE_FILES_FAULT = (errno.EACCES, errno.EROFS, errno.EIO, errno.EMFILE, *FULL)

Read = TypeVar("Read")

SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "storage_compatibility_version": "v1.4.0",  # so that an older DuckDB can open the file
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,  # the cores are for playing, and a connection opens sooner
}


def default_path() -> Path:
    named = os.environ.get("KNOCKLAB_DB")
    return Path(named) if named else platformdirs.user_data_path("knocklab") / "knocklab.duckdb"


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    """A file to build aside, so that a crash or a full disk leaves no half-made one."""
    draft = path.with_name(f"{path.name}.new")

    def clear() -> None:
        for each in (draft, draft.with_name(f"{draft.name}.wal")):
            each.unlink(missing_ok=True)

    clear()
    try:
        yield draft
        draft.replace(path)
    finally:
        clear()


class Database:
    """DuckDB lets one process write and locks out all others, so no connection is ever kept."""

    def __init__(self, path: str | Path | None = None, *, read_only: bool = False) -> None:
        self.path = Path(path or default_path()).expanduser().resolve()
        self.read_only = read_only
        self._checked = False
        self._reads: LRUCache[Hashable, object] = LRUCache(REMEMBERED_READS)
        self._remembering = threading.Lock()

    @property
    def _locks(self) -> Path:
        return self.path.with_name(f"{self.path.name}.locks")

    @property
    def in_writable_folder(self) -> bool:
        """Elsewhere no lock can be taken, and readers rely on DuckDB's own."""
        nearest = next(it for it in (self._locks, *self.path.parents) if os.access(it, os.F_OK))
        return os.access(nearest, os.W_OK)

    def lock(self, name: str) -> BaseFileLock:
        """The system frees it when its process dies."""
        if not self.in_writable_folder:
            raise StoreError(
                f"Nothing can be stored in {self.path}, because its folder is read-only. "
                "Name another store with --db."
            )
        with self.explaining():
            self._locks.mkdir(parents=True, exist_ok=True)
        return FileLock(self._locks / name, timeout=TURN_TIMEOUT, thread_local=False)

    def discard_lock(self, name: str) -> None:
        """Only for one that guards nothing any more."""
        with suppress(OSError):
            (self._locks / name).unlink()

    @contextmanager
    def turn(self, *, write: bool = False) -> Iterator[None]:
        """Sole use of the file. Queueing at a gate keeps a busy writer from starving readers."""
        with self.explaining(), ExitStack() as held:
            if write or self.in_writable_folder:
                with self.lock("gate").acquire(poll_interval=POLL):
                    held.enter_context(self.lock("main").acquire(poll_interval=POLL))
            yield

    @property
    def exists(self) -> bool:
        with self.explaining():
            return self.path.exists() and self.path.stat().st_size > 0

    def remembered(self, key: Hashable, read: Callable[[Connection], Read]) -> Read:
        """A read that is repeated only after the file has changed: connecting takes 20 ms."""
        stamp = self._stamp()
        with self._remembering:
            if (stamp, key) in self._reads:
                return cast(Read, self._reads[stamp, key])
        with self.transaction() as connection:
            value = read(connection)
        if stamp is not None:
            with self._remembering:
                self._reads[stamp, key] = value
        return value

    @property
    def at_rest(self) -> bool:
        """Whether reads are being remembered."""
        return self._stamp() is not None

    def _stamp(self) -> tuple[int, int] | None:
        """None while a change could still hide: in the log, or within the file clock's tick."""
        if not self.exists or self.path.with_name(f"{self.path.name}.wal").exists():
            return None
        stat = self.path.stat()
        return (
            (stat.st_mtime_ns, stat.st_size) if time.time() - stat.st_mtime > CLOCK_TICK else None
        )

    def check_writable(self) -> None:
        if self.read_only:
            raise StoreError("This Knocklab is read-only: it stores nothing and starts no work.")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        if write:
            self.check_writable()
        elif not self.exists:
            with closing(duckdb.connect(config=SETTINGS)) as empty:
                migrate(empty, 0)
                yield empty
            return
        with self.turn(write=write):
            self._prepare()
            with closing(self._connect(write)) as connection:
                self._check(connection)
                connection.begin()
                yield connection
                connection.commit()

    def _prepare(self) -> None:
        if not self.exists:
            with (
                _drafting(self.path) as new,
                closing(duckdb.connect(new, config=SETTINGS)) as empty,
            ):
                migrate(empty, 0)
                empty.execute("CHECKPOINT")  # closing would fail in silence on a full disk
        elif not self._checked:
            # Read-only first: a file that is not ours must stay as it is.
            with closing(self._connect(write=False)) as connection:
                version = self._check(connection)
            if version < len(migrations()):
                self._upgrade(version)
        self._checked = True

    def _upgrade(self, version: int) -> None:
        if self.read_only:
            raise StoreError(f"{self.path} needs an upgrade. Open it once without --read-only.")
        with closing(self._connect(write=True)) as connection:
            connection.execute("CHECKPOINT")
        with _drafting(self.path.with_name(f"{self.path.name}.v{version}.backup")) as backup:
            shutil.copyfile(self.path, backup)
        try:
            with closing(self._connect(write=True)) as connection:
                migrate(connection, version)
        except duckdb.Error as error:
            raise StoreError(
                f"Cannot upgrade {self.path}, so it stays as it was: {error}"
            ) from error

    def _check(self, connection: Connection) -> int:
        version = version_of(connection)
        if version is None:
            raise self._not_a_store()
        if version > len(migrations()):
            raise StoreError(
                f"{self.path} has format {version}, from a newer Knocklab; this one reads up to "
                f"format {len(migrations())}. Upgrade Knocklab."
            )
        return version

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.path} is not a Knocklab store. Name another file with --db.")

    def _connect(self, write: bool) -> Connection:
        deadline = time.monotonic() + OUTSIDER_TIMEOUT
        while True:
            try:
                return duckdb.connect(self.path, read_only=not write, config=SETTINGS)
            except duckdb.Error as error:
                held = isinstance(error, duckdb.ConnectionException) or "lock" in str(error).split()
                if held and time.monotonic() < deadline:
                    time.sleep(0.1)
                elif held:
                    raise StoreError(
                        f"{self.path} is held by a DuckDB connection outside Knocklab. Close it."
                    ) from error
                elif any(os.strerror(code) in str(error) for code in NOT_THE_FILES_FAULT):
                    raise
                else:
                    raise self._not_a_store() from error

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise StoreError(f"Another Knocklab has kept {self.path} busy for too long.") from error
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            if any(os.strerror(code) in str(error) for code in FULL):
                raise StoreError(
                    f"The disk has no room for {self.path}. What was stored is safe: "
                    "free some space and ask again."
                ) from error
            raise StoreError(f"Cannot use the store {self.path}: {error}") from error
