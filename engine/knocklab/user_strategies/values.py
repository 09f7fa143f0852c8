"""A digest of the values that a user's code can reach, whole and at any depth."""

import ast
import copyreg
import inspect
import os
import random
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from knocklab.model.parameters import Parameter
from knocklab.plugins.outside import is_local
from knocklab.user_strategies.home import Home
from knocklab.user_strategies.reads import digest_of

_LOOKS_UP_BY_TEXT = {"globals", "vars", "eval", "exec"}


def functions_of(code: Any) -> list[FunctionType]:
    """The function that this is or wraps, or the methods of a class."""
    if inspect.isclass(code):
        members = (member for cls in code.__mro__[:-1] for member in vars(cls).values())
        unbound = (getattr(each, "__func__", getattr(each, "fget", each)) for each in members)
        return [it for each in unbound if not inspect.isclass(each) for it in functions_of(each)]
    inner = code.func if isinstance(code, partial) else code
    inner = inspect.unwrap(inner) if callable(inner) else inner
    return [inner] if isinstance(inner, FunctionType) else []


def names_in(code: CodeType) -> set[str]:
    """Of variables, modules and attributes alike. One too many does no harm."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(names_in, inner))


def surroundings_of(function: FunctionType) -> dict[str, Any]:
    """The variables that it can read from outside itself."""
    names, space = names_in(function.__code__), function.__globals__
    found = _public(space) if names & _LOOKS_UP_BY_TEXT else {}
    found |= {name: space[name] for name in names & space.keys()}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            found[name] = cell.cell_contents
    return found


def _public(space: Mapping[str, Any]) -> dict[str, Any]:
    """Without Python's own bookkeeping, which differs between its versions."""
    return {
        name: value
        for name, value in space.items()
        if not name.startswith(("__annotate", "_abc_"))
        and (inspect.isfunction(value) or not name.startswith("__") or not name.endswith("__"))
    }


def _is_users(code: Any) -> bool:
    if isinstance(code, FunctionType):
        return is_local(code.__globals__.get("__file__") or code.__code__.co_filename)
    if isinstance(code, ModuleType):
        places = vars(code).get("__path__") or filter(None, [vars(code).get("__file__")])
        return code.__name__ == "__main__" or any(map(is_local, places))
    if not isinstance(code, type):
        return False
    return _is_users(sys.modules.get(code.__module__)) or any(map(_is_users, functions_of(code)))


def _is_a_wrapper(value: Any) -> bool:
    """One that adds nothing to its function, like those of `functools.cache` and `numba.njit`."""
    marks = "cache_info", "inspect_llvm"
    return type(value) in (staticmethod, classmethod) or any(
        hasattr(type(value), it) for it in marks
    )


@lru_cache(64)
def _literals(source: bytes) -> dict[str, list[Any]]:
    """By name: the literal values that the source gives it."""
    found: dict[str, list[Any]] = {}
    with suppress(SyntaxError, ValueError):  # a notebook has syntax of its own
        for node in ast.walk(ast.parse(source)):
            pairs: list[tuple[Any, Any]] = []
            if isinstance(node, ast.Assign | ast.AnnAssign):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                pairs = [(getattr(each, "id", ""), node.value) for each in targets]
            elif isinstance(node, ast.arguments):
                names = [each.arg for each in node.args + node.kwonlyargs]
                pairs = [*zip(names[::-1], (node.defaults + node.kw_defaults)[::-1], strict=False)]
            for name, value in pairs:
                with suppress(ValueError, TypeError):
                    literal = ast.literal_eval(value)
                    found.setdefault(name, []).append(literal)
    return found


class Values:
    """Texts for values, the same in every process and folder. What has none gets a random one."""

    def __init__(self, home: Home, *, whole: bool = False) -> None:
        """`whole`: also what the source says. A function that was pickled has lost its file."""
        self._source = b"" if whole else home.source
        self._home, self._texts = home, dict[int, tuple[Any, str]]()
        self._with_caches = False
        self.files = set[Path]()  # of the user's code that it has met

    def variables(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Those that hold anything that the source does not spell out."""
        found, literals = {}, _literals(self._source)
        for name, value in sorted(values.items()):
            is_installed = isinstance(value, ModuleType) and not _is_users(value)
            if not (is_installed or isinstance(value, Parameter)):
                spelled = literals.get(name, [])
                text = self.text(value)
                if text != f"<{name}>" and {text} != set(map(self.text, spelled)):
                    found[name] = text
        return found

    def state(self) -> dict[str, str]:
        """Every variable in the modules of a loaded file."""
        self._with_caches = True
        spaces = ((name, _public(vars(it))) for name, it in self._home.modules.items())
        return {f"{name}.{k}": self.text(v) for name, space in spaces for k, v in space.items()}

    def text(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex):
            return hex(value) if type(value) is int else repr(value)
        if type(value) is str or isinstance(value, PurePath):
            folder = str(self._home.file.parent).rstrip(os.sep + ".") or "\0"
            return ascii(str(value).replace(folder, "…").replace(self._home.package, "…"))
        if id(value) not in self._texts:
            is_code = isinstance(value, type | FunctionType | ModuleType)
            name = value.__name__.rpartition(".")[2] if is_code else ""
            self._texts[id(value)] = value, f"<{name}>"  # for whatever leads back to it
            try:
                if parts := list(self._of_code(value) if is_code else self._of_data(value)):
                    named = parts[0].startswith("<") and len(parts) == 1 and not is_code
                    whole = parts[0] if named else digest_of(ascii([name, parts]).encode())
                    self._texts[id(value)] = value, whole
            except Exception:
                self._texts[id(value)] = value, uuid.uuid4().hex
        return self._texts[id(value)][1]

    def _of_code(self, code: Any) -> Iterator[str]:
        """Nothing for code that is installed, or that the source covers with all that it reads."""
        if isinstance(code, FunctionType):
            values = self._around(code)
            if _is_users(code) and not self._is_in_the_source(code.__code__):
                self.files.add(Path(code.__code__.co_filename))
                yield self.text(code.__code__)
        elif not _is_users(code):
            return
        else:
            values = _public(vars(code)) | {
                it.__name__: it for it in getattr(code, "__bases__", ())
            }
            self.files.update(map(Path, filter(None, [vars(code).get("__file__")])))
        yield from map("=".join, self.variables(values).items())

    def _around(self, function: FunctionType) -> dict[str, Any]:
        values, code = surroundings_of(function), function.__code__
        if not _is_users(function):  # it may still wrap the user's function or values
            return {name: values[name] for name in code.co_freevars if name in values}
        if not self._home.given:
            imported = {name: sys.modules.get(name) for name in names_in(code)}
            values = {name: it for name, it in imported.items() if _is_users(it)} | values
        if not names_in(code).isdisjoint(("environ", "getenv")):
            values |= {f"${it}": os.getenv(it) for it in code.co_consts if type(it) is str}
        names = code.co_varnames[: code.co_argcount][::-1]
        values |= zip(names, (function.__defaults__ or ())[::-1], strict=False)
        return values | (function.__kwdefaults__ or {}) | vars(function)

    def _is_in_the_source(self, code: CodeType) -> bool:
        """A lambda has no name to tell it from the next."""
        is_text = bool(self._source) and b"\0" not in self._source  # as opposed to byte code
        is_there = is_text and code.co_filename == str(self._home.file)
        return code.co_name != "<lambda>" and (is_there or bool(self._home.given))

    def _of_data(self, value: Any) -> Iterator[str]:
        kind = type(value)
        if isinstance(value, property | cached_property):
            yield self.text(value.fget if isinstance(value, property) else value.func)
        elif _is_a_wrapper(value):
            yield self.text(value.__wrapped__)
            if self._with_caches and hasattr(value, "cache_info"):
                yield repr(value.cache_info())  # what it hands out may have been changed
        elif value is random._inst or value is np.random.mtrand._rand:
            yield "chance"  # which is seeded for each call
        elif kind in (bytes, bytearray):
            yield digest_of(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{kind.__name__} {value.dtype} {value.shape} {digest_of(value.tobytes())}"
        elif kind is CodeType:
            yield self.text((value.co_code, value.co_consts, value.co_names, value.co_freevars))
        elif kind in (list, tuple, set, frozenset, dict, MappingProxyType):
            items = (
                [it for pair in value.items() for it in pair] if hasattr(kind, "items") else value
            )
            texts = map(self.text, items)
            yield from (kind.__name__, *(sorted(texts) if kind in (set, frozenset) else texts))
        else:  # all that `pickle` or `copy` would keep of it
            parts = copyreg.dispatch_table.get(kind, lambda it: it.__reduce_ex__(4))(value)
            if isinstance(parts, str):
                yield f"<{parts}>"
            else:
                yield from (self.text(list(it) if isinstance(it, Iterator) else it) for it in parts)
