"""After a strategy in Python has played some deals: whether its version stands for that play."""

import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from types import FunctionType, ModuleType
from typing import TypeVar
from weakref import WeakKeyDictionary

from knocklab.games import find_game
from knocklab.model.errors import one_line
from knocklab.user_strategies.home import Home
from knocklab.user_strategies.loading import up_to_date
from knocklab.user_strategies.loops import with_bound_variables
from knocklab.user_strategies.naming import declared_name
from knocklab.user_strategies.python_player import Asking, Memory, PythonPlayer, StrategyFaultError
from knocklab.user_strategies.values import Values
from knocklab.user_strategies.versions import UnseenFileError, uncovered

LOOKING_SHARE = 0.2  # of the time goes to checking a memory
FIRST_REPLAYS = 4  # are made whatever they cost, and so is that of a matchup's last deals
MOST_RESTARTS = 50

Fault = TypeVar("Fault", bound=Exception)


@dataclass
class _Looks:
    """At the variables of one loaded file."""

    state: dict[str, str] = field(default_factory=dict)  # at the last
    due: float = 0.0
    replays: int = 0


_looks: WeakKeyDictionary[Home, _Looks] = WeakKeyDictionary()
_restarts = Counter[object]()


def check_files(player: PythonPlayer) -> None:
    name, python = player.side.strategy, player.python
    if not (files := uncovered(python)):
        return
    known = {path for path, _ in python.files}
    for file in (each for each in files if each in known):
        cause = f"{one_line(file.name)} changed while {name} was reading it. Ask again"
        raise StrategyFaultError(
            f"{cause}. A strategy must not write a file that it reads.", 0, name
        )
    message = (
        f"{name} reads {one_line(files[0].name)}, which its version does not cover. Ask again, so "
        "that the version includes that file."
    )
    raise UnseenFileError(message, player.game.name, name, tuple(files))


def covered(fault: Fault) -> Fault | StrategyFaultError:
    """If it is about unseen files, the strategy gets a version with them. They may have no end."""
    if isinstance(fault, UnseenFileError):
        name, python = fault.strategy, find_game(fault.game).strategy(fault.strategy).python
        assert python is not None
        _restarts[key := (python.home.file, python.home.source)] += 1
        if _restarts[key] > MOST_RESTARTS:
            file = one_line(fault.files[0].name)
            return StrategyFaultError(
                f"{name} keeps opening other files, like {file}. Have it read all its files when "
                "it is loaded.",
                0,
                name,
            )
        python.home.reads.add(fault.files)
        python.home.reads.remember()
        up_to_date(fault.game, name)
    return fault


def check_memory(player: PythonPlayer, is_last: bool) -> bool:
    """A file that changes its own variables must answer as it does when it is freshly loaded.

    A cache or a log passes. A memory of other deals would make a result depend on their order,
    and could hold the opponent's cards, since every deal is played from each seat.
    Returns False if these deals must be played again, now with its answers kept.
    """
    if not (player.calls and (home := player.python.home).harmless):
        return True
    looks, started = _looks.setdefault(home, _Looks()), time.monotonic()
    is_in_doubt = home.is_restless and looks.state not in home.harmless
    if started < looks.due and not (is_in_doubt and (is_last or looks.replays < FIRST_REPLAYS)):
        return True
    before, looks.state = looks.state, Values(home).state()
    if looks.state not in home.harmless:
        home.is_restless = True
        if player.answers is None:
            return False
        looks.replays += 1
        if not _answers_alike(player, player.answers):
            raise _unrepeatable(player.side.strategy, home, looks.state)
        if looks.state == before:  # so all of these deals were played with it
            home.harmless[1:] = [before]
    looks.due = started + (time.monotonic() - started) / LOOKING_SHARE
    return True


def _unrepeatable(name: str, home: Home, state: dict[str, str]) -> StrategyFaultError:
    changed = [key.rpartition(".") for key in state if state[key] != home.harmless[0].get(key)]
    values = {it: vars(home.modules[module]).get(it) for module, _, it in changed}
    data = [it for it, value in values.items() if not isinstance(value, FunctionType | ModuleType)]
    return StrategyFaultError(
        f"{name} does not repeat its play: it changes {', '.join((data or list(values))[:3])} "
        "outside itself, and answers differently when it is freshly loaded. Keep its memory in the "
        "instance of a class, and take random numbers from an argument named random.",
        0,
        name,
    )


def _answers_alike(player: PythonPlayer, asked: list[tuple[Asking, object]]) -> bool:
    """The last game comes first, so each follows other games than it did."""
    home, name = player.python.home, declared_name(player.side.strategy)
    twin, memories = Home(home.file, home.source, home.given, home.in_folder), dict[int, Memory]()
    twin.is_twin = True
    try:
        twin.load()
        python = {each.name: each.python for each in twin.strategies}[name]
        assert python is not None
        code = with_bound_variables(python.code, python.bound)
        games = [list(game) for _, game in groupby(asked, lambda each: each[0].game)]
        again = (each for game in reversed(games) for each in game)
        return all(player.answer(code, twin, memories, each) == said for each, said in again)
    except Exception:
        return False
    finally:
        twin.close()
