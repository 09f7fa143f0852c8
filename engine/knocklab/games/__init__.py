"""The only list of games: our own, the installed ones, and those that are loaded from a folder."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from knocklab.model.errors import InputError, look_up, quoted
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.outline import Outline
from knocklab.model.strategy import ANY_ACTION, Strategy
from knocklab.model.text import strategy_named
from knocklab.plugins.parts import game_in
from knocklab.plugins.source import Source

FOLDERS = [
    "ninecard",
    "gin",
    "dix",
    "klaverjas",
    "morris",
]
GAMES: dict[str, Game] = {name: import_module(f"{__name__}.{name}").GAME for name in FOLDERS}
PLUGINS: dict[str, Source] = {}  # by name
BROKEN: dict[str, str] = {}  # why an installed game did not load, by its name

_loading = threading.RLock()


def find_game(name: str) -> Game:
    if (key := str(name).strip().lower()) in BROKEN and key not in GAMES:
        raise InputError(BROKEN[key])
    try:
        return look_up("game", name, GAMES)
    except InputError as error:
        raise InputError(f"{error} For a game of your own, add --plugin FOLDER.") from None


def usual_game() -> str:
    """That the pages open with: whoever names a folder has come for its game."""
    return next((name for name, source in PLUGINS.items() if source.given), FOLDERS[0])


def game_of(experiment: Experiment) -> Game:
    """For showing it. A user's game may have changed since, or not be here at all."""
    name, loaded = experiment.game, GAMES.get(experiment.game)
    if name in FOLDERS or (loaded and loaded.version == experiment.game_version):
        return GAMES[name]
    return (experiment.outline or Outline(name=name, title=name)).game


def check_free(name: str) -> None:
    if name in FOLDERS:
        raise InputError(f"{quoted(name)} is a game of Knocklab's. Give your folder another name.")


def _still_fitting(earlier: Iterable[Strategy], game: Game) -> Iterator[Strategy]:
    """Users' strategies for an earlier version. A formula's code was made for that one's view."""
    taken, decisions = {it.name for it in game.strategies}, {*game.decisions.names, ANY_ACTION}
    for each in (it for it in earlier if it.name not in taken):
        if each.formula:
            with suppress(InputError):
                yield replace(strategy_named(game, each.formula), name=each.name, file=each.file)
        elif each.python and decisions.issuperset(each.decides):
            yield each


def add_game(source: Source) -> Game:
    """It takes the place of another version, and keeps the strategies that users gave that."""
    check_free(source.name)
    with _loading:
        game, known = game_in(source), GAMES.get(source.name)
        if known is None or known.package != game.package:
            users = _still_fitting(known.strategies if known else (), game)
            GAMES[game.name] = replace(game, strategies=(*game.strategies, *users))
        PLUGINS[game.name] = source
        return GAMES[game.name]


def load_game(folder: str | Path) -> Game:
    path = Path(folder).expanduser().resolve()
    return add_game(Source.read(path.name, path, str(folder)))


def reload_game(name: str) -> None:
    """If it comes from a folder: as its files are now."""
    if (source := PLUGINS.get(str(name).strip().lower())) and source.given:
        add_game(Source.read(source.name, source.folder, source.given))


def _add_installed() -> None:
    """A broken one stops nothing but itself."""
    for entry in entry_points(group="knocklab.games"):
        try:
            spec = find_spec(entry.module)
            if not (spec and spec.submodule_search_locations):
                raise InputError(f"Its entry point must name a package, not {quoted(entry.value)}.")
            add_game(Source.read(entry.name, Path(next(iter(spec.submodule_search_locations)))))
        except (InputError, ImportError) as error:
            BROKEN[entry.name.lower()] = f"The installed game {entry.name} does not work. {error}"


_add_installed()
