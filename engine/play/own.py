"""People's own strategies in Python. Code comes from a local file or an import only."""

import hashlib
import inspect
import linecache
import marshal
import re
import sys
import threading
import traceback
import types
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from engine.games import GAMES, find_game
from engine.model.errors import InputError, KnocklabError, look_up
from engine.model.game import Game, Own, Strategy
from engine.model.limits import MAX_STRATEGY_FILE_BYTES
from engine.model.parameters import Choice, Integer, IntegerList, Parameter, Real, Switch
from engine.model.text import read_side

Code = TypeVar("Code", bound=Callable[..., Any])

ANY_ACTION = "act"
GIVEN = ("legal", "random")  # what a function or method may ask for by name, beside the view

_loaded: dict[Path, bytes] = {}
_loading = threading.RLock()


def integer(default: int, low: int, high: int, help: str = "") -> Any:
    """A whole-number parameter."""
    return Integer(name="", default=default, low=low, high=high, help=help)


def real(default: float, low: float, high: float, help: str = "") -> Any:
    """A parameter that is any number in a range."""
    return Real(name="", default=default, low=low, high=high, step=(high - low) / 100, help=help)


def switch(default: bool, help: str = "") -> Any:
    """A parameter that is on or off."""
    return Switch(name="", default=default, help=help)


def choice(default: str, *others: str, help: str = "") -> Any:
    """A parameter that is one of some lower-case words."""
    options = tuple(dict.fromkeys(option.lower() for option in (default, *others)))
    return Choice(name="", default=default, options=options, help=help)


def integers(default: list[int], low: int, high: int, help: str = "") -> Any:
    """A parameter that is a list of whole numbers."""
    return IntegerList(name="", default=tuple(default), low=low, high=high, help=help)


def _parameters(code: Any) -> tuple[Parameter, ...]:
    if inspect.isclass(code):
        declared = {
            name: value for cls in reversed(code.__mro__) for name, value in vars(cls).items()
        }
    else:
        declared = {name: each.default for name, each in inspect.signature(code).parameters.items()}
    found = [
        replace(each, name=name) for name, each in declared.items() if isinstance(each, Parameter)
    ]
    for each in found:
        if each.name != each.name.lower() or each.name in GIVEN:
            raise InputError(
                f"A parameter's name is in lower case and not {' or '.join(GIVEN)}: {each.name}."
            )
    return tuple(each.preset(each.read(each.default)) for each in found)


def _hooks(game: Game, code: Any, decides: str | None) -> tuple[str, ...]:
    steering = game.optional("steering")
    known = {name: name for name in (ANY_ACTION, *(steering.DECISIONS if steering else ()))}
    if not inspect.isclass(code):
        return (look_up("decision", decides or ANY_ACTION, known),)
    hooks = tuple(name for name in known if callable(getattr(code, name, None)))
    if not hooks or (ANY_ACTION in hooks and len(hooks) > 1):
        raise InputError(
            f"{code.__name__} needs either the method act or some of: {', '.join(list(known)[1:])}."
        )
    return hooks


def _digest(function: Any) -> str:
    """Of the whole file or notebook cell, since the strategy may call anything in it."""
    path = function.__code__.co_filename
    if (source := _loaded.get(Path(path))) is None:
        linecache.checkcache(path)
        source = "".join(linecache.getlines(path)).encode() or marshal.dumps(function.__code__)
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:12]


def strategy(
    game: str, *, decides: str | None = None, base: str | None = None, name: str | None = None
) -> Callable[[Code], Code]:
    """Make a function or a class a strategy of a game. `base` decides what it leaves open."""

    def register(code: Code) -> Code:
        found, label = find_game(game), (name or code.__name__).lower()
        if not re.fullmatch(r"\w{1,50}", label):
            raise InputError(f"A strategy's name is letters, digits and _, not {label!r}.")
        if any(each.name == label and each.own is None for each in found.strategies):
            raise InputError(f"{label} is a built-in strategy. Give yours another name.")
        under = read_side(found, base or found.showcase.assumed_strategy)
        if (built_in := found.strategy(under.strategy)).own or built_in.oracle:
            raise InputError(f"A base must be built in and no oracle, and {under.strategy} is not.")
        hooks = _hooks(found, code, decides)
        function = inspect.unwrap(getattr(code, hooks[0]) if inspect.isclass(code) else code)
        own = Strategy(
            name=label,
            summary=(code.__doc__ or "Your own strategy.").strip().partition("\n")[0],
            code=built_in.code,
            version=f"{_digest(function)}-{hashlib.sha256(under.identity.encode()).hexdigest()[:4]}",
            parameters=_parameters(code),
            own=Own(code, hooks, under, Path(function.__code__.co_filename)),
        )
        others = tuple(each for each in found.strategies if each.name != label)
        GAMES[found.name] = replace(found, strategies=(*others, own))
        return code

    return register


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


def load_strategies(file: str | Path) -> None:
    """Run a Python file, so that its strategies are known. An unchanged one is not run again."""
    path = Path(file).expanduser().resolve()
    try:
        with path.open("rb") as opened:
            source = opened.read(MAX_STRATEGY_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from None
    if len(source) > MAX_STRATEGY_FILE_BYTES:
        raise InputError(f"{file} is larger than the limit of {MAX_STRATEGY_FILE_BYTES:,} bytes.")
    run_source(path, source)


def source_of(path: Path) -> bytes | None:
    """As it was loaded. None for a notebook or an imported module."""
    return _loaded.get(path)


def run_source(path: Path, source: bytes) -> None:
    with _loading:
        if _loaded.get(path) == source and _strategies_in(path):
            return
        _loaded[path] = source
        for name, game in GAMES.items():
            if gone := _strategies_in(path):
                GAMES[name] = replace(
                    game, strategies=tuple(s for s in game.strategies if s not in gone)
                )
        module = types.ModuleType(f"knocklab_strategies_{path.stem}")
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # as a script can, it may import its neighbours
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del _loaded[path]
            raise InputError(f"{path.name} cannot be loaded. {fault_in(path, error)}.") from error
        if not _strategies_in(path):
            raise InputError(f"{path.name} holds no strategy. Mark one: @knocklab.strategy(GAME).")


def _strategies_in(path: Path) -> list[Strategy]:
    return [s for game in GAMES.values() for s in game.strategies if s.own and s.own.file == path]
