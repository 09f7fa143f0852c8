"""`@knocklab.strategy`, and the parameters that a strategy in Python can declare."""

import difflib
import inspect
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from knocklab.games import GAMES, find_game
from knocklab.model.errors import InputError, look_up
from knocklab.model.game import Game
from knocklab.model.parameters import Choice, Integer, IntegerList, Parameter, Real, Switch
from knocklab.model.strategy import ANY_ACTION, PythonCode, Strategy
from knocklab.model.text import read_side, strategies_in
from knocklab.user_strategies.loading import LOADED, making_room
from knocklab.user_strategies.naming import told_apart
from knocklab.user_strategies.neighbours import digests, imported_by
from knocklab.user_strategies.variables import functions_of, names_in, variables_of
from knocklab.user_strategies.versions import source_of, version_of

Code = TypeVar("Code", bound=Callable[..., Any])

GIVEN = ("legal", "random")  # what a function or method may ask for by name, beside the view

# By function or class: the variables around it, as they were when it was declared.
_declared_with: WeakKeyDictionary[Any, dict[str, Any]] = WeakKeyDictionary()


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


def _decisions(game: Game, code: Any, decides: str | None) -> tuple[str, ...]:
    names = game.decisions.names
    if not inspect.isclass(code):
        return (look_up("decision", decides or ANY_ACTION, {n: n for n in (ANY_ACTION, *names)}),)
    if callable(getattr(code, ANY_ACTION, None)):
        return (ANY_ACTION,)  # any other method is its helper
    methods = {name for name, _ in inspect.getmembers(code, callable)}
    helpers = {name for f in functions_of(code) for name in names_in(f, "LOAD_ATTR", "LOAD_METHOD")}
    missing = [name for name in (ANY_ACTION, *names) if name not in methods]
    for method in sorted(methods - helpers - set(names)):
        near = difflib.get_close_matches(method.lower(), missing, 1, 0.74)
        if near and not method.startswith("_"):
            raise InputError(
                f"{code.__name__} has a method {method}, which is no decision: "
                f"did you mean {near[0]}? A helper's name can start with _."
            )
    if methods.isdisjoint(names):
        raise InputError(f"{code.__name__} needs the method act, or some of: {', '.join(names)}.")
    return tuple(name for name in names if name in methods)


def _bind_loop_variables(others: list[Strategy], new: Strategy) -> list[Strategy]:
    """The others with this one. Python would give all that one loop defines its last
    values, so each keeps those of its own turn."""
    python = new.python
    assert python is not None
    kept, now = [], _declared_with[python.code]
    for each in others:
        if each.python and _definition(each.python.code) == _definition(python.code):
            then = _declared_with[each.python.code]
            changed = {name for name in then if name in now and then[name] is not now[name]}
            each = _binding(each, {name: then[name] for name in changed})
            new = _binding(new, {name: now[name] for name in changed})
        kept.append(each)
    return [*kept, new]


def _definition(code: Any) -> set[int]:
    return {id(function.__code__) for function in functions_of(code)}


def _binding(strategy: Strategy, values: dict[str, Any]) -> Strategy:
    python = strategy.python
    assert python is not None
    return replace(strategy, choose=replace(python, bound={**python.bound, **values}))


def _surroundings(code: Any, file: Path) -> dict[str, Any]:
    """What it reads, and what the functions of its file that it calls do."""
    found: dict[str, Any] = {}
    waiting = functions_of(code)
    while waiting:
        for name, value, home in variables_of(waiting.pop()):
            if name not in found and home == str(file) and name != "__class__":
                found[name] = value
                waiting += functions_of(value)
    return found


def strategy(
    game: str,
    *,
    decides: str | None = None,
    base: str | None = None,
    name: str | None = None,
    compiled: bool = False,
) -> Callable[[Code], Code]:
    """Make a function or a class a strategy of a game. `base` decides what it leaves open.

    With `compiled`, Numba compiles the function, and its view has the facts of the formulas.
    """

    def register(code: Code) -> Code:
        found, label = find_game(game), (name or code.__name__).lower()
        under = read_side(found, base or found.showcase.assumed_strategy)
        for part in (each for each in strategies_in(found, under) if each.python or each.oracle):
            raise InputError(f"A base must be built in and no oracle, and {part.name} is not.")
        if compiled and inspect.isclass(code):
            raise InputError(f"compiled=True takes a function, and {code.__name__} is a class.")
        decisions = _decisions(found, code, decides)
        function = inspect.unwrap(getattr(code, decisions[0]) if inspect.isclass(code) else code)
        file = Path(function.__code__.co_filename)
        others = making_room(found, label, file)
        source = LOADED[file].source if file in LOADED else source_of(function)
        python = PythonCode(
            code, file, source, imports=digests(imported_by(source)), compiled=compiled
        )
        _declared_with[code] = _surroundings(code, file)
        declared = Strategy(
            name=label,
            summary=(code.__doc__ or "Your own strategy.").strip().partition("\n")[0],
            version=version_of(python, under),
            parameters=_parameters(code),
            choose=python,
            decides=decisions,
            base=under,
            file=file,
        )
        GAMES[found.name] = told_apart(found, _bind_loop_variables(others, declared))
        return code

    return register


def up_to_date(game: str) -> Game:
    """The game, with versions that follow the variables that its strategies in Python read."""
    found = find_game(game)
    strategies = tuple(map(_up_to_date, found.strategies))
    if strategies != found.strategies:
        found = GAMES[found.name] = replace(found, strategies=strategies)
    return found


def _up_to_date(strategy: Strategy) -> Strategy:
    if strategy.python is None or strategy.base is None:
        return strategy
    version = version_of(strategy.python, strategy.base)
    return strategy if version == strategy.version else replace(strategy, version=version)
