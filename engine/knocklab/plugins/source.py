"""A game's files as they were at one moment. They are its version, and all that is imported."""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Self

from knocklab.kernel.cache import PLUGIN
from knocklab.model.errors import InputError, KnocklabError, one_line, quoted
from knocklab.model.limits import MAX_GAME_BYTES, MAX_GAME_FILES

# What people, pip and Knocklab itself leave in a folder, and no game reads.
_LITTER = re.compile(
    r"\..*|__pycache__|build|dist|pyproject\.toml|.*~"
    r"|.*\.(egg-info|md|html|png|zip|whl|log|duckdb.*)"
)

SOURCES: dict[str, "Source"] = {}  # by package: those that can be imported


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", name.lower()):
        raise InputError(
            f"A game has the name of its folder, which is a letter and then up to 29 letters, "
            f"digits, - and _. That rules out {quoted(name)}."
        )
    return name.lower()


def usual_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _files_in(folder: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [
            it
            for it in folders
            if not _LITTER.fullmatch(it) and not Path(place, it, "pyvenv.cfg").exists()
        ]
        found = (Path(place, it) for it in names if not _LITTER.fullmatch(it))
        yield from filter(Path.is_file, found)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    folder: Path
    files: Mapping[str, bytes]  # by their path in the folder
    given: str = ""  # the folder as its user wrote it; nothing for an installed package

    @classmethod
    def read(cls, name: str, folder: Path, given: str = "") -> Self:
        if not (folder / "rules.py").is_file():
            cause = "has no rules.py" if folder.is_dir() else "is not a folder"
            raise InputError(
                f"{given or name} {cause}, so it holds no game. Start one with: knocklab new NAME"
            )
        files, size = dict[str, bytes](), 0
        try:
            for file in _files_in(folder):
                if (size := size + file.stat().st_size) > MAX_GAME_BYTES or (
                    len(files) == MAX_GAME_FILES
                ):
                    raise InputError(
                        f"{given or name} is larger than a game may be: {MAX_GAME_FILES} files and "
                        f"{MAX_GAME_BYTES // 10**6} MB. Move out what the game does not need."
                    )
                files[file.relative_to(folder).as_posix()] = file.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
        return cls(checked_name(name), folder, files, given)

    @cached_property
    def version(self) -> str:
        digest = hashlib.sha256()
        for path, data in sorted(self.files.items()):
            digest.update(os.fsencode(path) + hashlib.sha256(data.replace(b"\r\n", b"\n")).digest())
        return digest.hexdigest()[:12]

    @property
    def package(self) -> str:
        """Each version has its own, so that no module and no compiled code can be stale."""
        return f"{PLUGIN}{self.name.replace('-', '_')}_{self.version}"

    def part(self, name: str) -> ModuleType | None:
        """The module of one of its files, if it has that file."""
        if f"{name}.py" not in self.files:
            return None
        SOURCES.setdefault(self.package, self)
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        return import_module(f"{self.package}.{name}")

    def at_hand(self) -> "Source":
        """In a worker, which may lack the folder, and must not follow later edits to it."""
        if self.package in SOURCES:
            return replace(SOURCES[self.package], given="")
        folder = Path(tempfile.mkdtemp(prefix=PLUGIN))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for path, data in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        return Source(self.name, folder, self.files)

    def forget(self) -> None:
        SOURCES.pop(self.package, None)
        for name in [it for it in sys.modules.copy() if it.partition(".")[0] == self.package]:
            del sys.modules[name]
        invalidate_caches()

    def place(self, file: str | None, line: int | None) -> str:
        """Like "rules.py, line 12", or nothing for a file that is not the game's."""
        if not (file and Path(file).is_relative_to(self.folder)):
            return ""
        inside = Path(file).relative_to(self.folder).as_posix()
        return f"{Path(self.given, inside)}, line {line}" if inside in self.files else ""

    def explained(self, error: BaseException) -> str:
        """An exception, after the last line of the game's that it passed."""
        places = [(it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)]
        said = str(error)
        if isinstance(error, SyntaxError):
            places, said = [*places, (error.filename or "", error.lineno)], error.msg
        if isinstance(error, ModuleNotFoundError) and f"{error.name}.py" in self.files:
            said += f". Name a file of the game's with a dot: from .{error.name} import …"
        where = next(filter(None, (self.place(*it) for it in reversed(places))), "")
        kind = "" if isinstance(error, KnocklabError) else f"{type(error).__name__}: "
        said = said.replace(f"{self.package}.", ".").rstrip(".")[:2000]
        return one_line(f"{where}{': ' * bool(where)}{kind}{said}{'.' * (said[-1:] != '?')}")


class _Loader(SourceFileLoader):
    """Python's own would read the file again, or byte code that misses an edit within a second."""

    def __init__(self, name: str, path: str, data: bytes) -> None:
        super().__init__(name, path)
        self._data = data

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._data, self.path, "exec", dont_inherit=True)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        package, *below = name.split(".")
        if (source := SOURCES.get(package)) is None:
            return None
        inside, inner = "/".join(below), "".join(f"{it}/" for it in below)
        is_package = any(it.startswith(inner) for it in source.files)
        if is_package := is_package and f"{inside}.py" not in source.files:
            file = f"{inner}__init__.py"
        elif (file := f"{inside}.py") not in source.files:
            return None
        loader = _Loader(name, str(source.folder / file), source.files.get(file, b""))
        # With no folder to search, a file that was added since is not found.
        found = spec_from_file_location(name, loader.path, loader=loader)
        assert found is not None
        found.submodule_search_locations = [] if is_package else None
        return found
