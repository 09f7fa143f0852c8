"""The variables that a strategy in Python reads from around it: globals and closures."""

import dis
import inspect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple


class Variable(NamedTuple):
    name: str
    value: Any
    home: str  # the file of the function that reads it


def functions_of(code: Any) -> list[FunctionType]:
    """A function with those that it wraps, or the methods of a class."""
    if inspect.isclass(code):
        members = (member for cls in code.__mro__[:-1] for member in vars(cls).values())
        unbound = (getattr(each, "__func__", getattr(each, "fget", each)) for each in members)
        return [
            found for each in unbound if not inspect.isclass(each) for found in functions_of(each)
        ]
    if not callable(code):
        return []
    return [each for each in (code, inspect.unwrap(code)) if isinstance(each, FunctionType)]


@lru_cache(4096)
def names_in(function: FunctionType, *operations: str) -> frozenset[str]:
    def walk(code: CodeType) -> Iterator[str]:
        yield from (each.argval for each in dis.get_instructions(code) if each.opname in operations)
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from walk(constant)

    return frozenset(walk(function.__code__))


def surroundings_of(function: FunctionType) -> dict[str, Any]:
    """The variables that it reads from outside itself."""
    found = {
        name: function.__globals__[name]
        for name in sorted(names_in(function, "LOAD_GLOBAL") & function.__globals__.keys())
    }
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            found[name] = cell.cell_contents
    return found


def variables_of(function: FunctionType) -> Iterator[Variable]:
    """Without those that it assigns itself, which are its memory and not its settings."""
    assigned = names_in(function, "STORE_GLOBAL", "STORE_DEREF")
    for name, value in surroundings_of(function).items():
        if name not in assigned:
            yield Variable(name, value, function.__code__.co_filename)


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
