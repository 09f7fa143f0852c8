"""A strategy's version in Python: its file, the files that it imports, and the values it reads.

What cannot be known from those, such as a file of weights that it opens while it plays, is caught
by `lab/rechecking.py`.
"""

import ast
import inspect
import linecache
import marshal
from array import array
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from numbers import Number
from pathlib import PurePath
from types import FunctionType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from knocklab.model.experiment import Side
from knocklab.model.parameters import Parameter
from knocklab.model.strategy import PythonCode
from knocklab.user_strategies.neighbours import (
    digest_of,
    digests,
    is_local,
    local_modules,
    parsed,
)
from knocklab.user_strategies.variables import (
    Variable,
    functions_of,
    names_in,
    surroundings_of,
    variables_of,
)

DEEPEST = 6  # levels of containers

# By function or class, and then by id: a value with its text when it was first seen. So a list
# that a strategy fills while it plays is no new version, and another list in its place is.
_first_seen: WeakKeyDictionary[Any, dict[int, tuple[Any, str]]] = WeakKeyDictionary()


def source_of(function: FunctionType) -> bytes:
    """Its whole file or notebook cell, since it may call anything there."""
    linecache.checkcache(path := function.__code__.co_filename)
    return "".join(linecache.getlines(path)).encode() or marshal.dumps(function.__code__)


def _text(value: Any, depth: int = DEEPEST) -> str:
    """The same in every process. An object that is not data counts by its type alone."""
    if value is None or isinstance(
        value, bool | int | float | str | bytes | range | np.generic | Number | array
    ):
        return repr(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype} {value.shape} {digest_of(value.tobytes())}"
    if hasattr(type(value), "to_csv"):  # a table of pandas, which workers need not import
        return digest_of(value.to_csv().encode())
    if depth and isinstance(value, partial):
        return _text([value.func, value.args, value.keywords], depth)
    if isinstance(value, PurePath):
        return value.name  # its folder differs from machine to machine
    if inspect.isroutine(value) or inspect.isclass(value):
        return f"{value.__name__} {getattr(getattr(value, '__code__', None), 'co_firstlineno', '')}"
    if depth and isinstance(value, list | tuple | deque | set | frozenset):
        items = [_text(item, depth - 1) for item in value]
        return str(sorted(items) if isinstance(value, set | frozenset) else items)
    if depth and isinstance(value, dict):
        return _text(list(value.items()), depth)
    if depth and (
        isinstance(value, SimpleNamespace) or any(map(_is_users, functions_of(type(value))))
    ):
        return _text(getattr(value, "__dict__", None), depth)
    return type(value).__name__


def _is_users(function: FunctionType) -> bool:
    """A dataclass's generated methods are as much the user's as the class is."""
    file = function.__code__.co_filename
    return is_local(function.__globals__.get("__file__", file) if file == "<string>" else file)


def _settings(code: Any) -> Iterator[Variable]:
    """What it reads from around it, and its defaults or class attributes."""
    functions = list(filter(_is_users, functions_of(code)))
    for function in functions:
        yield from variables_of(function)
        for name, each in inspect.signature(function, follow_wrapped=False).parameters.items():
            if each.default is not each.empty:
                yield Variable(name, each.default, function.__code__.co_filename)
    if inspect.isclass(code) and functions:
        for name, value in inspect.getmembers_static(code):
            if not name.startswith("_") or not name.endswith("__"):
                yield Variable(name, value, functions[0].__code__.co_filename)


@lru_cache(256)
def _spelled_out(source: bytes) -> dict[str, str]:
    """The names that the source gives one literal value, with the text of that."""
    texts: dict[str, set[str]] = {}

    def note(name: str, value: ast.expr | None) -> None:
        with suppress(ValueError, TypeError):
            texts.setdefault(name, set()).add(_text(ast.literal_eval(value or "None")))

    for node in ast.walk(parsed(source)):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                note(getattr(target, "id", ""), node.value)
        elif isinstance(node, ast.arguments):
            given = zip(reversed(node.args), reversed(node.defaults), strict=False)
            for argument, default in (*given, *zip(node.kwonlyargs, node.kw_defaults, strict=True)):
                note(argument.arg, default)
    return {name: found.pop() for name, found in texts.items() if len(found) == 1}


def _beyond_the_source(python: PythonCode) -> set[str]:
    """All that decides its play and that its own file's text does not say."""
    facts, modules = set[str](), dict(python.imports)
    literals, seen = _spelled_out(python.source), _first_seen.setdefault(python.code, {})
    waiting, visited = [python.code], {id(python.code)}
    attributes = set[str]()
    while waiting:
        code = waiting.pop()
        for function in filter(_is_users, functions_of(code)):
            attributes |= names_in(function, "LOAD_ATTR", "LOAD_METHOD")
            file = function.__code__.co_filename
            is_generated = file == "<string>"  # as the methods of a dataclass are
            if not (file == str(python.file) or function.__module__ in modules or is_generated):
                facts.add(digest_of(source_of(function)))
        variables = list(_settings(code))
        while variables:
            name, value, home = variables.pop()
            value = python.bound.get(name, value) if home == str(python.file) else value
            if inspect.ismodule(value):
                if is_local(getattr(value, "__file__", None) or "<frozen"):
                    modules = digests(local_modules([value.__name__])) | modules
                    read = (each for each in vars(value).items() if each[0] in attributes)
                    variables += [
                        Variable(*each, "") for each in read if not inspect.ismodule(each[1])
                    ]
                continue
            is_code = inspect.isclass(value) or inspect.isroutine(value) or functions_of(value)
            if id(value) not in visited:
                visited.add(id(value))
                waiting.append(value if is_code else type(value))
            if isinstance(value, Parameter | property) or (is_code and _is_named(value, name)):
                continue
            if id(value) not in seen:
                seen[id(value)] = value, _text(value)
            text = seen[id(value)][1]
            if home != str(python.file) or literals.get(name) != text:
                facts.add(f"{name}={digest_of(text.encode())}")
    return facts | {f"{name}:{digest}" for name, digest in modules.items()}


def _is_named(code: Any, name: str) -> bool:
    return getattr(code, "__name__", name) == name


def present_values(python: PythonCode) -> str:
    """A digest of the variables around it as they are now, with those that it writes to."""
    texts, waiting, visited = set[str](), [python.code], {id(python.code)}
    while waiting:
        code = waiting.pop()
        values = [(name, value) for name, value, _ in _settings(code)]
        for function in filter(_is_users, functions_of(code)):
            values += surroundings_of(function).items()
            attributes = names_in(function, "LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")
            for _, module in list(values):
                if inspect.ismodule(module) and is_local(
                    getattr(module, "__file__", "") or "<frozen"
                ):
                    values += [each for each in vars(module).items() if each[0] in attributes]
        for name, value in values:
            texts.add(f"{name}={_text(python.bound.get(name, value))}")
            if id(value) not in visited and not inspect.ismodule(value):
                visited.add(id(value))
                waiting.append(value if functions_of(value) else type(value))
    return digest_of(" ".join(sorted(texts)).encode())


def version_of(python: PythonCode, base: Side) -> str:
    parts = [digest_of(python.source), digest_of(base.identity.encode())[:4]]
    if facts := _beyond_the_source(python) | ({"compiled"} if python.compiled else set()):
        parts.append(digest_of(" ".join(sorted(facts)).encode())[:8])
    return "-".join(parts)
