"""Strategies that one loop defines. Python gives all its last values, and here each has its own."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from types import CellType, FunctionType
from typing import Any

from knocklab.model.strategy import Strategy
from knocklab.user_strategies.values import functions_of, surroundings_of


def variables_around(code: Any) -> dict[str, Any]:
    """What it reads, and what the functions of its file that it calls do."""
    found: dict[str, Any] = {}
    waiting = functions_of(code)
    files = {each.__code__.co_filename for each in waiting}
    while waiting:
        if (function := waiting.pop()).__code__.co_filename in files:
            for name, value in surroundings_of(function).items():
                if name not in found and name != "__class__":
                    found[name] = value
                    waiting += functions_of(value)
    return found


def bound_apart(old: Strategy, new: Strategy) -> tuple[Strategy, Strategy]:
    """If one `def` made both, each is bound to the variables that changed between the two."""
    one, other = old.python, new.python
    if one is None or other is None or _definition(one.code) != _definition(other.code):
        return old, new
    then, now = one.declared_with, other.declared_with
    changed = [name for name in then if name in now and then[name] is not now[name]]
    return (
        replace(old, choose=replace(one, bound={**one.bound, **{k: then[k] for k in changed}})),
        replace(new, choose=replace(other, bound={**other.bound, **{k: now[k] for k in changed}})),
    )


def _definition(code: Any) -> set[int]:
    return {id(function.__code__) for function in functions_of(code)}


def with_bound_variables(code: Any, bound: Mapping[str, Any]) -> Any:
    """A twin of the function or class that reads these values, as do its file's other functions."""
    if not bound:
        return code
    original = functions_of(code)[-1].__globals__
    namespace = {**original, **bound}

    def twin(function: Any) -> Any:
        if not isinstance(function, FunctionType) or function.__globals__ is not original:
            return function
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        closure = tuple(CellType(bound[name]) if name in bound else cell for name, cell in cells)
        made = FunctionType(function.__code__, namespace, None, function.__defaults__, closure)
        made.__kwdefaults__ = function.__kwdefaults__
        return made

    namespace |= {name: twin(value) for name, value in namespace.items()}
    if not inspect.isclass(code):
        return twin(code)
    methods = inspect.getmembers_static(code, inspect.isfunction)
    return type(code.__name__, (code,), {name: twin(method) for name, method in methods})
