"""The files that users' code reads. Python reports every `open`, whichever library calls it."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path

from knocklab.kernel.cache import user_cache
from knocklab.plugins.outside import is_local

LARGE_BYTES = 2**20  # a larger file is read again only when the system says that it has changed
# What libraries open for themselves.
_NO_INPUT = re.compile(r"/python\d+\.zip$|\.(dist|egg)-info/|\.lock$")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def source_digest(source: bytes) -> str:
    return digest_of(source.replace(b"\r\n", b"\n"))


@lru_cache(256)
def _large_digest(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def file_digest(path: Path) -> str:
    with suppress(OSError):
        if (stat := path.stat()).st_size > LARGE_BYTES:
            return _large_digest(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        if path.is_file():  # reading a pipe would use it up
            return (source_digest if path.suffix == ".py" else digest_of)(path.read_bytes())
    return "none"


class Reads:
    """The files that one bot has read, each with a digest of what it held then.

    Those that it opens only while it plays are listed in the user's cache, so that another process
    gives it the same version before it has played. Without the list, play finds them again.
    """

    def __init__(self, file: Path, source: bytes) -> None:
        self.found: frozenset[tuple[Path, str]] = frozenset()
        self._own = {file}
        self._list = user_cache() / "reads" / digest_of(os.fsencode(file) + source)
        with suppress(OSError):
            self.add(Path(os.fsdecode(each)) for each in self._list.read_bytes().split(b"\0"))

    def add(self, paths: Iterable[Path]) -> None:
        self.found |= {(path, file_digest(path)) for path in paths if path not in self._own}

    def note(self, name: str | bytes, flags: int = os.O_RDONLY) -> None:
        """Of one call of `open`. What it only writes is no input, nor is a temporary file."""
        path = Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        if path.parent.name == "__pycache__":
            path = Path(source_from_cache(str(path)))
        if flags & os.O_EXCL:
            self._own.add(path)
        elif not (flags & (os.O_WRONLY | os.O_TRUNC) or _NO_INPUT.search(path.as_posix())):
            self.add([path] if is_local(str(path)) and not path.is_dir() else [])

    def remember(self) -> None:
        with suppress(OSError):
            self._list.parent.mkdir(parents=True, exist_ok=True)
            self._list.write_bytes(b"\0".join({os.fsencode(path) for path, _ in self.found}))

    @property
    def have_changed(self) -> bool:
        return any(file_digest(path) != digest for path, digest in self.found)
