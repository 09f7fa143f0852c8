"""Runs a user's file of strategies. Code comes from a local file or an import only."""

import importlib
import os
import sys
import threading
import traceback
import types
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from knocklab.games import GAMES, find_game
from knocklab.model.encodings import encoding_of
from knocklab.model.errors import InputError, KnocklabError
from knocklab.model.formula import Formula, toml_table
from knocklab.model.game import Game
from knocklab.model.limits import MAX_STRATEGY_FILE_BYTES
from knocklab.model.strategy import Strategy, checked_name
from knocklab.model.text import strategy_named
from knocklab.user_strategies.naming import declared_name, told_apart
from knocklab.user_strategies.neighbours import digest_of, imported_by, importing_from_source


@dataclass
class Loaded:
    given: str  # its path as the user wrote it
    source: bytes
    imports: dict[str, tuple[Path, bytes]] = field(default_factory=dict)
    in_folder: bool = False  # of bots, so it plays under a time limit

    @property
    def has_edited_imports(self) -> bool:
        with suppress(OSError):
            return any(path.read_bytes() != source for path, source in self.imports.values())
        return True


LOADED: dict[Path, Loaded] = {}
_loading = threading.RLock()
_folders: list[str] = []  # that were put on the import path


def fault_in(path: Path, error: BaseException) -> str:
    """An exception, and the last line of the user's file that it passed."""
    lines = [
        frame.lineno
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == str(path)
    ]
    where = f" ({path.name}, line {lines[-1]})" if lines else ""
    kind = "" if isinstance(error, KnocklabError) else f"{type(error).__name__}: "
    return f"{kind}{str(error).rstrip('.')}{where}"


def load_file(file: str | Path) -> None:
    """Make known the strategies of a Python file, or the formula of a .toml file."""
    path = Path(file).expanduser().resolve()
    try:
        with path.open("rb") as opened:
            source = opened.read(MAX_STRATEGY_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    if len(source) > MAX_STRATEGY_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_STRATEGY_FILE_BYTES:,} bytes.")
    if path.suffix.lower() == ".toml":
        _load_formula(path, source)
    else:
        run_source(path, source)
    LOADED[path].given, LOADED[path].in_folder = str(Path(file).expanduser()), False


def making_room(game: Game, name: str, file: Path) -> list[Strategy]:
    """The game's strategies, without the one that this replaces. Another file's stays."""
    checked_name(name)
    if any(each.name == name and each.file is None for each in game.strategies):
        raise InputError(f"{name} is a built-in strategy. Give yours another name.")
    return [
        each
        for each in game.strategies
        if declared_name(each.name) != name
        or (each.file and each.file != file and all(map(_is_a_file, (each.file, file))))
    ]


def _is_a_file(path: Path) -> bool:
    """As opposed to a notebook's cell, which some kernels save to a file that is no module."""
    modules = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    return path.is_file() and (
        path in LOADED or any(m.get("__file__") == str(path) for m in modules)
    )


def _load_formula(path: Path, source: bytes) -> None:
    with _loading:
        if path in LOADED and LOADED[path].source == source and _strategies_in(path):
            return
        forget(path)
        LOADED[path] = Loaded(str(path), source)
        try:
            table = {"name": path.stem} | toml_table(source.decode(encoding_of(source)))
            if "game" not in table:
                raise InputError(f'It names no game. Add a line like game = "{next(iter(GAMES))}".')
            game = find_game(table["game"])
            strategy = strategy_named(game, Formula.of_table(game, table).text)
            others = making_room(game, strategy.name, path)
            GAMES[game.name] = told_apart(game, [*others, replace(strategy, file=path)])
        except InputError as error:
            raise InputError(f"{path.name} cannot be loaded. {error}") from None


def run_source(path: Path, source: bytes, *, again: bool = False) -> None:
    """An unchanged file is not run again."""
    with _loading:
        before = LOADED.get(path)
        edited = before is not None and before.has_edited_imports
        if before and before.source == source and not (edited or again) and _strategies_in(path):
            return
        forget(path)
        _open_folder(path, edited)
        LOADED[path] = loaded = Loaded(str(path), source)
        module = types.ModuleType(f"knocklab_strategies_{digest_of(os.fsencode(path))}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        try:
            with importing_from_source():
                exec(compile(source, str(path), "exec"), vars(module))
        except (Exception, SystemExit) as error:
            forget(path)
            raise InputError(f"{path.name} cannot be loaded. {fault_in(path, error)}.") from error
        finally:
            loaded.imports = imported_by(source)
        if not _strategies_in(path):
            raise InputError(f"{path.name} holds no strategy. Mark one: @knocklab.strategy(GAME).")


def _open_folder(path: Path, edited: bool) -> None:
    """As a script can, it imports its neighbours: those of today, and no other file's."""
    folder = str(path.parent)
    for other, loaded in LOADED.items():
        for name, (file, _) in loaded.imports.items():
            is_foreign = other.parent != path.parent and file.is_relative_to(other.parent)
            if (is_foreign and str(other.parent) in _folders) or (edited and other == path):
                _unload(name)
    if folder in _folders or folder not in sys.path:
        _folders[:] = dict.fromkeys([folder, *_folders])
        sys.path[:] = [*(each for each in sys.path if each not in _folders), *_folders]
    importlib.invalidate_caches()


def _unload(name: str) -> None:
    """A folder without `__init__.py` stays loaded, and would hand out its old module."""
    sys.modules.pop(name, None)
    package, _, module = name.rpartition(".")
    getattr(sys.modules.get(package), "__dict__", {}).pop(module, None)


def _strategies_in(path: Path) -> list[Strategy]:
    every = (strategy for game in GAMES.values() for strategy in game.strategies)
    return [strategy for strategy in every if strategy.file == path]


def forget(path: Path) -> None:
    if gone := _strategies_in(path):
        for name, game in GAMES.items():
            GAMES[name] = told_apart(game, (each for each in game.strategies if each not in gone))
