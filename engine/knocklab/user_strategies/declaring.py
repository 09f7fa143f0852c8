"""`@knocklab.strategy`, and the parameters that a strategy in Python can declare."""

import difflib
import inspect
import linecache
import marshal
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from knocklab.games import GAMES, find_game
from knocklab.model.errors import InputError, look_up
from knocklab.model.game import Game
from knocklab.model.parameters import Choice, Integer, IntegerList, Parameter, Real, Switch
from knocklab.model.strategy import ANY_ACTION, PythonCode, Strategy
from knocklab.model.text import read_side, strategies_in
from knocklab.user_strategies.home import Home, now
from knocklab.user_strategies.loading import LOADED, making_room
from knocklab.user_strategies.loops import bound_apart, variables_around
from knocklab.user_strategies.naming import told_apart
from knocklab.user_strategies.values import functions_of, names_in
from knocklab.user_strategies.versions import versioned

Code = TypeVar("Code", bound=Callable[..., Any])

GIVEN = ("legal", "random")  # what a function or method may ask for by name, beside the view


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
                f"Rename the parameter {each.name}. A parameter's name must be in lower case, and "
                f"cannot be {' or '.join(GIVEN)}."
            )
    return tuple(each.preset(each.read(each.default)) for each in found)


def _decisions(game: Game, code: Any, decides: str | None) -> tuple[str, ...]:
    names = game.decisions.names
    if not inspect.isclass(code):
        return (look_up("decision", decides or ANY_ACTION, {n: n for n in (ANY_ACTION, *names)}),)
    if callable(getattr(code, ANY_ACTION, None)):
        return (ANY_ACTION,)  # any other method is its helper
    methods = {name for name, _ in inspect.getmembers(code, callable)}
    helpers = {name for f in functions_of(code) for name in names_in(f.__code__)}
    missing = [name for name in (ANY_ACTION, *names) if name not in methods]
    for method in sorted(methods - helpers - set(names)):
        near = difflib.get_close_matches(method.lower(), missing, 1, 0.74)
        if near and not method.startswith("_"):
            raise InputError(
                f"{code.__name__} has a method {method}, which is not a decision: did you mean "
                f"{near[0]}? If it is a helper, start its name with _."
            )
    if methods.isdisjoint(names):
        raise InputError(f"{code.__name__} needs the method act, or some of: {', '.join(names)}.")
    return tuple(name for name in names if name in methods)


def _home_in_a_script(code: Any) -> Home:
    """Its source is its whole file or notebook cell, since it may call anything there."""
    function = functions_of(code)[0].__code__
    linecache.checkcache(file := function.co_filename)
    return Home(Path(file), "".join(linecache.getlines(file)).encode() or marshal.dumps(function))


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
            raise InputError(
                f"{part.name} cannot be a base. Choose a built-in strategy that is not an oracle."
            )
        if compiled and inspect.isclass(code):
            raise InputError(f"compiled=True takes a function, and {code.__name__} is a class.")
        decisions = _decisions(found, code, decides)
        home = now.home if now.home and now.home.executing else _home_in_a_script(code)
        file = (home.executing or [home.file])[-1]
        new = Strategy(
            name=label,
            summary=(code.__doc__ or "Your own strategy.").strip().partition("\n")[0],
            version="",
            parameters=_parameters(code),
            choose=PythonCode(code, home, compiled, declared_with=variables_around(code)),
            decides=decisions,
            base=under,
            file=file,
        )
        # A bot that imports another has not declared it.
        is_listed = not home.is_twin and (file == home.file or file not in LOADED)
        others = making_room(found, label, file) if is_listed else home.strategies
        for index, old in enumerate(others):
            others[index], new = bound_apart(old, new)
        others.append(versioned(found, new, with_values=not home.given))
        if is_listed:
            GAMES[found.name] = told_apart(found, others)
        return code

    return register
