"""A folder of bots, of which some may not load. That must not stop the others."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import redirect_stdout, suppress
from importlib import import_module
from itertools import count, islice
from pathlib import Path

from knocklab.games import PLUGINS, add_game
from knocklab.model.errors import InputError, one_line
from knocklab.model.league import Forfeit, PassedOver
from knocklab.model.limits import MAX_FOLDER_FILES, MAX_STRATEGY_FILE_BYTES
from knocklab.plugins.source import Source
from knocklab.user_strategies.home import working_folder
from knocklab.user_strategies.loading import LOADED, forget, load_file
from knocklab.user_strategies.naming import plain_word
from knocklab.user_strategies.worker import POLL_SECONDS, Worker, WorkerEndedError

LOAD_SECONDS = 10
DEEPEST = 2  # folders below the one that is given
SUFFIXES = (".py", ".toml")
MOST_LOOKED_AT = 20_000  # files, for those that were passed over
_NO_BOTS = re.compile(r"[._].*|tests?|test_.*|.*_test\.py|(conftest|setup)\.py|node_modules")
_TOOLS = (".git", ".ipynb_checkpoints", "__pycache__", "__MACOSX", "node_modules")
_PROSE, _ARCHIVES = (".md", ".rst", ".html", ".pyc"), (".zip", ".7z", ".rar", ".tar", ".tgz")
_IMPORT = re.compile(rb"(?m)^[ \t]*(?:from\s+[\w.]+\s+)?import\b.*")
_DECLARES = re.compile(rb"(@|\bknocklab\.|@\w+\.)strategy\s*\(")
# A no-break space before the = must not hide a file: loading it names the slip.
_FORMULA_KEY = re.compile(rb"(?im)^\W*(game|base|knock|draw|discard|play)[\s\x80-\xff]*=")


_known: dict[Path, tuple[object, list[Path], dict[Path, Forfeit | None]]] = {}
_loading = threading.Lock()


def _walk(folder: Path, enters: Callable[[Path], bool]) -> Iterator[Path]:
    for place, folders, names in os.walk(folder):
        here = Path(place)
        folders[:] = sorted(it for it in folders if "pyvenv.cfg" not in names and enters(here / it))
        links = (name for name in folders if (here / name).is_symlink())
        yield from (here / name for name in sorted([*names, *links]))


def _files_in(folder: Path) -> list[Path]:
    every = _walk(folder, lambda each: not _why_not(each.relative_to(folder) / "bot.py"))
    found = list(
        islice((it for it in every if it.suffix.lower() in SUFFIXES), MAX_FOLDER_FILES + 1)
    )
    if len(found) > MAX_FOLDER_FILES:
        raise InputError(f"{folder} has more than the limit of {MAX_FOLDER_FILES} files.")
    return [file for file in found if file.is_file()]


def _why_not(file: Path) -> str:
    """Why its place and name keep a file from being loaded, if they do."""
    if len(file.parts) > DEEPEST + 1:
        return f"It lies more than {DEEPEST} folders down."
    for name in filter(_NO_BOTS.fullmatch, file.parts):
        return f"The name {name} is one for tests, settings or private files."
    return "" if file.suffix.lower() in SUFFIXES else "Its name does not end in .py or .toml."


def passed_over(folder: Path, forfeits: Iterable[Forfeit]) -> Iterator[PassedOver]:
    """The files that look like bots, and that neither play nor forfeit."""
    failed = {each.file for each in forfeits}
    for file in islice(_walk(folder, lambda each: each.name not in _TOOLS), MOST_LOOKED_AT):
        if file.resolve() in LOADED or one_line(file) in failed or file.suffix.lower() in _PROSE:
            continue
        source = source_of(file).replace(b"\0", b"")  # as UTF-16 has between its letters
        cause = _why_not(file.relative_to(folder)) or "Another file imports it."
        if file.is_dir() or file.suffix.lower() in _ARCHIVES:
            cause = "It is a link to a folder." if file.is_dir() else "It is an archive."
        elif not (_FORMULA_KEY if ".toml" in file.name.lower() else _DECLARES).search(source):
            continue
        yield PassedOver(file=one_line(file), cause=one_line(cause))


def source_of(file: Path) -> bytes:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(MAX_STRATEGY_FILE_BYTES)
    return b""


def _imported(sources: Iterable[bytes]) -> set[str]:
    lines = (line for source in sources for line in _IMPORT.findall(source))
    return {name.decode() for line in lines for name in re.findall(rb"\w+", line)}


def _bots_among(folder: Path, files: list[Path]) -> list[Path]:
    """Not the modules that bots import, nor a project's tests, scripts and settings."""
    sources = {file: source_of(file) for file in files if not _NO_BOTS.fullmatch(file.name)}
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


def _get_ready(games: list[Source]) -> None:
    """The time that Knocklab itself takes to load is no bot's."""
    import_module("knocklab.user_strategies.declaring")
    for source in games:
        add_game(source.at_hand())


def try_loading(file: Path, folder: Path | None = None) -> None:
    """In a worker first: a file may never finish loading, or take its process down."""
    worker, polls = Worker.borrow(guarded=True), count()

    def watch() -> None:
        if next(polls) * POLL_SECONDS > LOAD_SECONDS:
            raise CancelledError(f"It took longer than the limit of {LOAD_SECONDS} s")

    try:
        worker.prepared_for = ""
        worker.call(_get_ready, list(PLUGINS.values()), watch=_never)
        worker.call(_load_from, working_folder(), file, folder, watch=watch)
    except (CancelledError, WorkerEndedError) as error:
        raise InputError(f"{file.name} cannot be loaded. {error}{worker.last_line}.") from None
    finally:
        worker.give_back()


def _load_from(place: Path, file: Path, folder: Path | None) -> None:
    os.chdir(place)
    forget(file.resolve())  # it may fail this time
    load_file(file, in_folder=folder)


def _load(folder: Path, file: Path, given: Path, is_new: bool) -> Forfeit | None:
    try:
        if is_new and file.suffix.lower() == ".py":
            try_loading(file, given)
        with redirect_stdout(sys.stderr if is_new else sys.stdout):
            load_file(file, in_folder=given)
    except InputError as error:
        forget(file.resolve())
        inside = file.relative_to(folder)
        return Forfeit.by(plain_word(str(inside.with_suffix(""))), error, given / inside)
    return None


def load_folder(given: Path) -> list[Forfeit]:
    """Returns those that failed to load. While no file changes, none is tried again."""
    with _loading:
        files = _files_in(folder := (working_folder() / given).resolve())
        state = [(it, source_of(it)) for it in files], [it.package for it in PLUGINS.values()]
        state_before, bots, forfeits = _known.get(folder, (None, [], {}))
        if is_new := state != state_before:
            for gone in set(bots) - set(bots := _bots_among(folder, files)):
                forget(gone.resolve())
            if not bots:
                raise InputError(f"{given} holds no .py or .toml file with a strategy.")
            forfeits = {}
        forfeits = {it: forfeits.get(it) or _load(folder, it, given, is_new) for it in bots}
        _known[folder] = state, bots, forfeits
        return list(filter(None, forfeits.values()))


def load_all(paths: Iterable[str | Path]) -> list[Forfeit]:
    """Files and folders. A file that is named by itself must load."""
    forfeits = []
    for path in (Path(each).expanduser() for each in paths):
        if (working_folder() / path).is_dir():
            forfeits += load_folder(path)
        else:
            load_file(path)
    return forfeits
