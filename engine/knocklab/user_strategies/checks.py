"""After a strategy in Python has played some deals: whether its version stands for that play."""

import time
from collections import Counter
from itertools import groupby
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

LONG_LOOK_SECONDS, LOOKING_SHARE = 0.1, 0.2  # very large values are read for that share of the time
MOST_RESTARTS = 50

Fault = TypeVar("Fault", bound=Exception)

_restarts = Counter[object]()
_last_look: WeakKeyDictionary[Home, tuple[float, dict[str, str]]] = WeakKeyDictionary()


def check_files(player: PythonPlayer) -> None:
    name, python = player.side.strategy, player.python
    if not (files := uncovered(python)):
        return
    known = {path for path, _ in python.files}
    for file in (each for each in files if each in known):
        cause = f"{one_line(file.name)} changed while {name} was reading it. Ask again"
        raise StrategyFaultError(f"{cause}. A strategy must not write what it reads.", 0, name)
    message = (
        f"{name} reads {one_line(files[0].name)}, which its version does not cover. Ask again."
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
            return StrategyFaultError(f"{name} keeps opening other files, like {file}.", 0, name)
        python.home.reads.add(fault.files)
        python.home.reads.remember()
        up_to_date(fault.game, name)
    return fault


def check_memory(player: PythonPlayer) -> bool:
    """A file that changes its own variables must answer as it does when it is freshly loaded.

    A cache or a log passes. A memory of other deals would make a result depend on their order,
    and could hold the opponent's cards, since every deal is played from each seat.
    Returns False if these deals must be played again, now with its answers kept.
    """
    home, started = player.python.home, time.monotonic()
    due, before = _last_look.get(home, (0, None))
    if not player.calls or not home.harmless or started < due:
        return True
    state = Values(home).state()
    seconds = time.monotonic() - started
    _last_look[home] = started + seconds / LOOKING_SHARE * (seconds > LONG_LOOK_SECONDS), state
    if state in home.harmless:
        return True
    if player.asked is None:
        home.is_restless = True
        del _last_look[home]
        return False
    if not _answers_alike(player, player.asked):
        name, first = player.side.strategy, home.harmless[0]
        changed = [key.rpartition(".")[2] for key in state if state[key] != first.get(key)]
        raise StrategyFaultError(
            f"{name} does not repeat its play: it changes {', '.join(changed[:3])} outside itself, "
            "and answers otherwise when it is freshly loaded. Keep its memory in the instance of a "
            "class, and take chance from an argument named random.",
            0,
            name,
        )
    if state == before:  # so all of these deals were played with it
        home.harmless[1:] = [state]
    return True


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
