"""Short turns at one DuckDB file, so that several processes can share it."""

import errno
import os
import re
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

import duckdb
import platformdirs
from cachetools import LRUCache
from filelock import BaseFileLock, FileLock, Timeout

from knocklab.model.errors import StoreError
from knocklab.store.copies import TemporaryCopy
from knocklab.store.format import is_cut_short, migrate, migrations, version_of

TURN_TIMEOUT = 60.0  # seconds to wait for another Knocklab
OUTSIDER_TIMEOUT = 3.0  # and for a connection that somebody else holds
POLL = 0.005
CLOCK_TICK = 2.0  # seconds, on the coarsest file systems
FINE_TICK = 0.05  # on those whose times have fractions of a second
NO_FILE = (0, 0)  # the stamp of a store that is yet to be made
REMEMBERED_READS = 32
FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
NOT_THE_FILES_FAULT = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EIO, errno.EMFILE)
# DuckDB passes on the words of Windows itself, which `os.strerror` does not give.
FULL_ON_WINDOWS = ("not enough space on the disk",)
REFUSED_ON_WINDOWS = ("Access is denied", "write protected")
HELD = re.compile(r"\block\b|already open|another process|being used|file handle conflict", re.I)
DAMAGED = re.compile("Could not read (all|enough) bytes|Corrupt database")

Connection: TypeAlias = duckdb.DuckDBPyConnection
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


def _bring_up_to_date(path: Path, version: int) -> None:
    """For a file that nobody else knows of."""
    with closing(duckdb.connect(path, config=SETTINGS)) as connection:
        migrate(connection, version)
        connection.execute("CHECKPOINT")  # closing would fail in silence on a full disk


def _is_full(error: Exception) -> bool:
    return any(text in str(error) for text in (*map(os.strerror, FULL), *FULL_ON_WINDOWS))


def _is_not_the_files_fault(error: Exception) -> bool:
    """Windows words its errors in the user's language, but DuckDB says which step failed."""
    texts = (*map(os.strerror, NOT_THE_FILES_FAULT), *REFUSED_ON_WINDOWS)
    unopened = "Cannot open file" in str(error) and not HELD.search(str(error))
    return unopened or _is_full(error) or any(text in str(error) for text in texts)


def _is_held(error: duckdb.Error) -> bool:
    return isinstance(error, duckdb.ConnectionException) or bool(HELD.search(str(error)))


class Database:
    """DuckDB lets one process write and locks out all others, so no connection is ever kept."""

    def __init__(self, path: str | Path | None = None, *, read_only: bool = False) -> None:
        self.path = Path(path or default_path()).expanduser().resolve()
        self.read_only = read_only
        self._checked = False
        self._upgraded_copy: tuple[Hashable, Database] | None = None
        self._folder: TemporaryCopy | None = None  # of a copy, which goes when this object does
        self._reads: LRUCache[tuple[Hashable, Hashable], object] = LRUCache(REMEMBERED_READS)
        self._remembering = threading.Lock()

    @property
    def _locks(self) -> Path:
        return self.path.with_name(f"{self.path.name}.locks")

    @property
    def in_writable_folder(self) -> bool:
        """Elsewhere no lock can be taken, and readers rely on DuckDB's own."""
        nearest = next(it for it in (self._locks, *self.path.parents) if os.access(it, os.F_OK))
        return os.access(nearest, os.W_OK)

    @property
    def is_writable(self) -> bool:
        """Of a store that exists."""
        return not self.read_only and self.in_writable_folder and os.access(self.path, os.W_OK)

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
        """Only by its holder, once it guards nothing any more."""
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

    def _stamp(self, *, is_ours: bool = False) -> tuple[int, int] | None:
        """None while a change could still hide: in the log, or within the file clock's tick.

        `is_ours`: we have just written, and the next writer will need more than a fine tick.
        """
        if not self.exists:
            return NO_FILE
        if self.path.with_name(f"{self.path.name}.wal").exists():
            return None
        stat = self.path.stat()
        is_fine = stat.st_mtime_ns % 10**9 != 0
        is_past = time.time() - stat.st_mtime > (FINE_TICK if is_fine else CLOCK_TICK)
        return (stat.st_mtime_ns, stat.st_size) if is_past or (is_fine and is_ours) else None

    def _carry_over(self, before: Hashable, spared: Collection[str]) -> None:
        if before is not None and (after := self._stamp(is_ours=True)) is not None:
            with self._remembering:
                for stamp, key in list(self._reads):
                    if stamp == before and isinstance(key, tuple) and key[0] in spared:
                        self._reads[after, key] = self._reads.pop((stamp, key))

    def check_writable(self) -> None:
        if self.read_only:
            raise StoreError("This Knocklab is read-only: it stores nothing and starts no work.")

    @contextmanager
    def transaction(
        self, *, write: bool = False, spared: Collection[str] = ()
    ) -> Iterator[Connection]:
        """`spared`: remembered reads that this write cannot change, by their keys' first item."""
        if write:
            self.check_writable()
        elif not self.exists:
            with closing(duckdb.connect(config=SETTINGS)) as empty:
                migrate(empty, 0)
                yield empty
            return
        with self.turn(write=write):
            if (source := self.up_to_date()) is not self and write:
                raise StoreError(f"Nothing can be stored in {self.path}, because it is read-only.")
            before = self._stamp() if spared else None
            with closing(source._connect(write)) as connection:
                self._check(connection)
                connection.begin()
                yield connection
                connection.commit()
            self._carry_over(before, spared)

    def up_to_date(self) -> "Database":
        """Inside a turn: itself, or if it is old and may not be changed, an upgraded copy."""
        if not self.exists:
            with _drafting(self.path) as new:
                _bring_up_to_date(new, 0)
        elif not self._checked and (version := self._version()) < len(migrations()):
            if not self.is_writable:
                return self._copy_to_read()
            self._upgrade(version)
        self._checked = True
        return self

    def _version(self) -> int:
        """Read-only: a file that is not ours must stay as it is."""
        with closing(self._connect(write=False)) as connection:
            version = self._check(connection)
            if is_cut_short(connection, self.path.stat().st_size):
                raise self._damaged("The file is shorter than the data that it should hold.")
        return version

    def copy_to(self, copy: TemporaryCopy) -> None:
        """Inside a turn. The copy has the newest format, and the store stays as it is."""
        version = self._version() if self.exists else 0
        with self.making_a_copy():
            for suffix in ("", ".wal") if version else ():
                if Path(f"{self.path}{suffix}").exists():
                    shutil.copyfile(f"{self.path}{suffix}", f"{copy.path}{suffix}")
            if version < len(migrations()):
                _bring_up_to_date(copy.path, version)

    @contextmanager
    def making_a_copy(self) -> Iterator[None]:
        """What fails here is the temporary folder, and not the store's own disk."""
        try:
            yield
        except (OSError, duckdb.Error) as error:
            if not (_is_full(error) or isinstance(error, OSError)):
                raise
            megabytes = -(-self.path.stat().st_size // 10**6) if self.exists else 1
            cause = "has no room" if _is_full(error) else f"cannot be used ({error})"
            raise StoreError(
                f"The temporary folder {tempfile.tempdir or ''} {cause} for a copy of the store, "
                f"which takes {megabytes:,} MB. The store itself is fine. Free some space there, "
                "or set TMPDIR to another folder."
            ) from error

    def _copy(self) -> "Database":
        with self.making_a_copy():
            folder = TemporaryCopy()
        self.copy_to(folder)
        copy = Database(folder.path)
        copy._folder = folder
        return copy

    def snapshot(self) -> "Database":
        """A temporary copy, which may be written to."""
        with self.turn():
            return self._copy()

    def _copy_to_read(self) -> "Database":
        stamp = self.path.stat().st_mtime_ns
        if self._upgraded_copy is None or self._upgraded_copy[0] != stamp:
            self._upgraded_copy = stamp, self._copy()
        return self._upgraded_copy[1]

    def _upgrade(self, version: int) -> None:
        with closing(self._connect(write=True)) as connection:
            connection.execute("CHECKPOINT")
        with _drafting(self.path.with_name(f"{self.path.name}.v{version}.backup")) as backup:
            shutil.copyfile(self.path, backup)
        try:
            with closing(self._connect(write=True)) as connection:
                migrate(connection, version)
        except duckdb.Error as error:
            if _is_full(error) or DAMAGED.search(str(error)):
                raise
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
                if _is_not_the_files_fault(error):
                    raise
                if not _is_held(error):
                    raise self.unreadable(error) from error
                if time.monotonic() > deadline:
                    raise StoreError(
                        f"{self.path} is busy: it is held by a DuckDB connection outside Knocklab. "
                        "Close that connection, and ask again."
                    ) from error
                time.sleep(0.1)

    def unreadable(self, error: Exception) -> StoreError:
        with self.path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":  # every DuckDB file's mark
                return self._not_a_store()
        cause = str(error).partition("\n")[0]
        if "newer version" in str(error):
            return StoreError(f"{self.path} was written by a newer DuckDB. Upgrade DuckDB. {cause}")
        return self._damaged(f"DuckDB says: {cause}")

    def _damaged(self, sign: str) -> StoreError:
        return StoreError(
            f"{self.path} is damaged or cut short, as by a copy that broke off. Restore it from "
            f"a backup, or name another store with --db. {sign}"
        )

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise StoreError(
                f"Another Knocklab has kept {self.path} busy for too long. Wait for it to finish, "
                "and ask again."
            ) from error
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            if _is_full(error):
                raise StoreError(
                    f"The disk has no room for {self.path}. What was stored is safe: "
                    "free some space and ask again."
                ) from error
            if DAMAGED.search(str(error)):
                raise self.unreadable(error) from error
            raise StoreError(f"Cannot use the store {self.path}: {error}") from error
