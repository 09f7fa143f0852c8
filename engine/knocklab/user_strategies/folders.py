"""A folder of bots, of which some may not load. That must not stop the others."""

import ast
import os
import re
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import count
from pathlib import Path

from knocklab.model.errors import InputError
from knocklab.model.limits import MAX_FOLDER_FILES, MAX_STRATEGY_FILE_BYTES
from knocklab.user_strategies.loading import LOADED, forget, load_file
from knocklab.user_strategies.naming import plain_word
from knocklab.user_strategies.neighbours import parsed
from knocklab.user_strategies.worker import POLL_SECONDS, Worker, WorkerEndedError

LOAD_SECONDS = 10
DEEPEST = 2  # folders below the one that is given
_NO_BOTS = re.compile(r"[._].*|tests?|test_.*|.*_test\.py|(conftest|setup)\.py|node_modules")
_FORMULA_KEY = re.compile(rb"(?im)^\W*(game|base|knock|draw|discard|play)\s*=")


@dataclass(frozen=True)
class Forfeit:
    strategy: str
    cause: str
    file: Path | None


_known: dict[Path, tuple[object, list[Path], list[Forfeit]]] = {}
_loading = threading.Lock()


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for place, folders, names in os.walk(folder):
        here = Path(place)
        goes_on = len(here.relative_to(folder).parts) < DEEPEST and "pyvenv.cfg" not in names
        folders[:] = sorted(name for name in folders if goes_on and not _NO_BOTS.fullmatch(name))
        found += [here / name for name in sorted(names) if name.lower().endswith((".py", ".toml"))]
        if len(found) > MAX_FOLDER_FILES:
            raise InputError(f"{folder} has more than the limit of {MAX_FOLDER_FILES} files.")
    return [file for file in found if file.is_file()]


def _source(file: Path) -> bytes:
    with suppress(OSError), file.open("rb") as opened:
        return opened.read(MAX_STRATEGY_FILE_BYTES)
    return b""


def _imported(sources: Iterable[bytes]) -> set[str]:
    nodes = [node for source in sources for node in ast.walk(parsed(source))]
    names = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [node.name for node in nodes if isinstance(node, ast.alias)]
    return {part for name in names for part in name.split(".")}


def _bots_among(folder: Path, files: list[Path]) -> list[Path]:
    """Not the modules that bots import, nor a project's tests, scripts and settings."""
    sources = {file: _source(file) for file in files if not _NO_BOTS.fullmatch(file.name)}
    helpers = _imported(source for file, source in sources.items() if file.suffix == ".py")

    def is_bot(file: Path, source: bytes) -> bool:
        if file.suffix.lower() == ".toml":
            return bool(_FORMULA_KEY.search(source))
        if re.search(rb"(?m)^\s*@(\w+\.)?strategy\b", source):
            return True
        return file.stem not in helpers and (file.parent == folder or b"knocklab" in source)

    return [file for file, source in sources.items() if is_bot(file, source)]


def _never() -> None:
    """For a wait that has no limit."""


def _get_ready() -> None:
    """The time that Knocklab itself takes to load is no bot's."""
    import_module("knocklab.user_strategies.declaring")


def _tried(file: Path) -> None:
    """In a worker first: a file may never finish loading, or take its process down."""
    worker, polls = Worker.borrow(guarded=True), count()

    def watch() -> None:
        if next(polls) * POLL_SECONDS > LOAD_SECONDS:
            raise CancelledError(f"It took longer than the limit of {LOAD_SECONDS} s")

    try:
        worker.prepared_for = ""
        worker.call(_get_ready, watch=_never)
        worker.call(_load_from, Path.cwd(), file, watch=watch)
    except (CancelledError, WorkerEndedError) as error:
        where = worker.last_line_in(file.resolve())
        raise InputError(f"{file.name} cannot be loaded. {error}{where}.") from None
    finally:
        worker.give_back()


def _load_from(place: Path, file: Path) -> None:
    os.chdir(place)
    forget(file.resolve())  # it may fail this time
    load_file(file)


def _load(folder: Path, file: Path, is_new: bool) -> Forfeit | None:
    try:
        if is_new and file.suffix.lower() == ".py":
            _tried(file)
        with redirect_stdout(sys.stderr if is_new else sys.stdout):
            load_file(file)
    except InputError as error:
        forget(file.resolve())
        name = plain_word(str(file.relative_to(folder).with_suffix("")))
        return Forfeit(name, str(error), file)
    loaded = LOADED[file.resolve()]
    loaded.given, loaded.in_folder = str(folder), True
    return None


def load_folder(folder: Path) -> list[Forfeit]:
    """Returns those that failed to load. While no file changes, none is tried again."""
    with _loading:
        files = _files_in(folder)
        state = [(file, _source(file)) for file in files]
        state_before, bots, forfeits = _known.get(folder.resolve(), (None, [], []))
        if is_new := state != state_before:
            for gone in set(bots) - set(bots := _bots_among(folder, files)):
                forget(gone.resolve())
            if not bots:
                raise InputError(f"{folder} holds no .py or .toml file with a strategy.")
            forfeits = []
        sound = [file for file in bots if all(each.file != file for each in forfeits)]
        forfeits = [*forfeits, *filter(None, (_load(folder, file, is_new) for file in sound))]
        _known[folder.resolve()] = state, bots, forfeits
        return forfeits


def load_all(paths: Iterable[str | Path]) -> list[Forfeit]:
    """Files and folders. A file that is named by itself must load."""
    forfeits = []
    for path in (Path(each).expanduser() for each in paths):
        if path.is_dir():
            forfeits += load_folder(path)
        else:
            load_file(path)
    return forfeits
