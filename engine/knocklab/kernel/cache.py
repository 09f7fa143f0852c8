"""Where compiled code is kept, so that no edit can leave it stale."""

import hashlib
import inspect
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

PACKAGE = Path(__file__).parent.parent
PLUGIN = "knocklab_game_"  # begins the package of a user's game, whose name holds its version
UNUSED_SECONDS = 30 * 24 * 3600

# Parsing the files properly would add a third of a second to every start.
_IMPORT = re.compile(r"^from knocklab\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def digest_of_sources(sources: Iterable[Path], salt: str = "") -> str:
    return hashlib.sha256(salt.encode() + b"".join(sorted(map(_digest, sources)))).hexdigest()[:16]


@cache
def _digest(source: Path) -> bytes:
    return hashlib.sha256(source.read_bytes().replace(b"\r\n", b"\n")).digest()


def _source_at(place: Path) -> Path | None:
    return next(filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")), None)


@cache
def _imported(source: Path) -> set[Path]:
    """The files of Knocklab's that it takes names from."""
    found = set()
    for module, names in _IMPORT.findall(source.read_text("utf-8", "replace")):
        place = PACKAGE.joinpath(*module.split("."))
        for name in re.findall(r"(?<!as )\b\w+", names):
            found.add((name.islower() and _source_at(place / name)) or _source_at(place))
    return {each for each in found if each}


def _sources(module: str) -> set[Path]:
    """Its file and all that this builds on. A package elsewhere counts whole."""
    if module.startswith(PLUGIN):
        return _sources("knocklab.plugins.parts") | {*(PACKAGE / "plugins").glob("*.py")}
    file = Path(inspect.getfile(sys.modules[module]))
    folder = file.parent
    while (folder.parent / "__init__.py").exists():
        folder = folder.parent
    waiting = {file} if folder == PACKAGE else set(folder.rglob("*.py"))
    found: set[Path] = set()
    while waiting:
        found |= waiting
        waiting = set().union(*map(_imported, waiting)) - found
    return found


def user_cache() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("knocklab"))


@cache
def _home() -> Path:
    home = user_cache()
    with suppress(OSError):
        for folder in (home / "kernels").iterdir():
            if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
    return home / "kernels"


def is_empty() -> bool:
    return not any(_home().glob("*"))


@cache
def cache_folder(*modules: str) -> Path:
    """Named by all that these modules build on: Numba alone misses an edit in a callee's file."""
    settings = f"{version('numba')} {os.environ.get('NUMBA_BOUNDSCHECK')}"
    settings += "".join(sorted({it.partition(".")[0] for it in modules if it.startswith(PLUGIN)}))
    folder = _home() / digest_of_sources(set().union(*map(_sources, modules)), settings)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
    return folder


def modules_of(function: Callable[..., Any]) -> Iterator[str]:
    """Its own, and those of the games and kernels that it closes over."""
    function = inspect.unwrap(function)
    yield function.__module__
    for cell in function.__closure__ or ():
        if inspect.ismodule(cell.cell_contents):
            yield cell.cell_contents.__name__
        elif callable(cell.cell_contents):
            yield from modules_of(cell.cell_contents)
