"""Runs a user's file of strategies. Code comes from a local file or an import only."""

import re
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from knocklab.games import GAMES, find_game, reload_game
from knocklab.model.encodings import text_of
from knocklab.model.errors import InputError, KnocklabError, one_line
from knocklab.model.formula import Formula, toml_table
from knocklab.model.game import Game
from knocklab.model.limits import MAX_STRATEGY_FILE_BYTES
from knocklab.model.strategy import Strategy, checked_name
from knocklab.model.text import strategy_named
from knocklab.plugins.outside import is_local
from knocklab.user_strategies.home import Home, working_folder
from knocklab.user_strategies.naming import declared_name, told_apart
from knocklab.user_strategies.values import Values
from knocklab.user_strategies.versions import versioned

LONGEST_ERROR = 2000  # characters

LOADED: dict[Path, Home] = {}
_loading = threading.RLock()


def fault_in(error: BaseException) -> str:
    """An exception, and the last line of the user's that it passed."""
    frames = (each for each in traceback.extract_tb(error.__traceback__) if is_local(each.filename))
    where = [f" ({Path(each.filename).name}, line {each.lineno})" for each in frames] or [""]
    kind = "" if isinstance(error, KnocklabError) else f"{type(error).__name__}: "
    said = ""
    with suppress(Exception):  # its text is the user's code too
        said = str(error).rstrip(".")[:LONGEST_ERROR]
    return one_line(f"{kind}{said}{where[-1]}")


def load_file(file: str | Path, *, in_folder: Path | None = None) -> None:
    """Make known the strategies of a Python file, or the formula of a .toml file."""
    path = (working_folder() / Path(file).expanduser()).resolve()
    try:
        with path.open("rb") as opened:
            source = opened.read(MAX_STRATEGY_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    if len(source) > MAX_STRATEGY_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_STRATEGY_FILE_BYTES:,} bytes.")
    load_source(path, source, str(in_folder or Path(file).expanduser()), bool(in_folder))


def as_given(file: Path | None) -> Path | None:
    """A loaded file's path as its user wrote it, since the full one may end up in a bundle."""
    if (home := LOADED.get(file) if file else None) is None or not home.given:
        return file and Path(file.name)
    given = Path(home.given)
    if home.in_folder and home.file.is_relative_to(folder := (working_folder() / given).resolve()):
        return given / home.file.relative_to(folder)
    return given / home.file.name if home.in_folder else given


def load_source(path: Path, source: bytes, given: str, in_folder: bool) -> Home:
    """A file is run again only if it has changed, or a file that it has read."""
    with _loading:
        home = LOADED.get(path)
        is_same = home and (home.source, home.in_folder) == (source, in_folder)
        if home and is_same and _strategies_of(path) and not home.reads.have_changed:
            home.given = given
            _renew(_strategies_of(path), with_values=False)
            return home
        forget(path)
        home = LOADED[path] = Home(path, source, given, in_folder)
        try:
            _load_formula(path, source) if path.suffix.lower() == ".toml" else home.load()
        except (Exception, SystemExit) as error:
            forget(path)
            raise InputError(f"{path.name} cannot be loaded. {fault_in(error)}.") from error
        if not _strategies_of(path):
            raise InputError(f"{path.name} holds no strategy. Mark one: @knocklab.strategy(GAME).")
        _renew(_strategies_of(path), with_values=True)
        home.harmless.append(Values(home).state())
        return home


def _load_formula(path: Path, source: bytes) -> None:
    table = {"name": path.stem} | toml_table(text_of(source)[0])
    if "game" not in table:
        raise InputError(f'It names no game. Add a line like game = "{next(iter(GAMES))}".')
    game = find_game(table["game"])
    strategy = strategy_named(game, Formula.of_table(game, table).text)
    others = making_room(game, strategy.name, path)
    GAMES[game.name] = told_apart(game, [*others, replace(strategy, file=path)])


def _renew(strategies: list[Strategy], *, with_values: bool) -> None:
    for name, game in GAMES.items():
        renewed = tuple(
            versioned(game, it, with_values=with_values) if it.python and it in strategies else it
            for it in game.strategies
        )
        GAMES[name] = game if renewed == game.strategies else replace(game, strategies=renewed)


def up_to_date(game: str, mentioned: object) -> None:
    """Before a question is asked: its strategies get the versions of their files and values now."""
    words = set(re.findall(r"\w+", str(mentioned).lower()))
    reload_game(game)
    for each in find_game(game).strategies:
        if each.python and declared_name(each.name) in words:
            if (home := each.python.home).given and not home.executing:
                load_source(home.file, home.source, home.given, home.in_folder)
                continue
            paths, home.reads.found = [path for path, _ in home.reads.found], frozenset()
            home.reads.add(paths)
            _renew([each], with_values=True)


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


def _strategies_of(path: Path) -> list[Strategy]:
    """Those that loading this file has made known."""
    every = (strategy for game in GAMES.values() for strategy in game.strategies)
    return [it for it in every if (it.python.home.file if it.python else it.file) == path]


def forget(path: Path) -> None:
    if home := LOADED.pop(path, None):
        home.close()
    if gone := _strategies_of(path):
        for name, game in GAMES.items():
            GAMES[name] = told_apart(game, (each for each in game.strategies if each not in gone))
