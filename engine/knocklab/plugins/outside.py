"""Refuses a game that rests on a user's file outside its version, whose edit would go unnoticed."""

import ast
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from types import FrameType
from typing import Any

from knocklab.kernel.cache import PACKAGE, user_cache
from knocklab.model.errors import InputError
from knocklab.plugins.source import Source

_loading: ContextVar[Source | None] = ContextVar("loading", default=None)


@cache
def _not_the_users() -> list[Path]:
    python = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    ours = map(str, (PACKAGE, files("knocklab_data"), user_cache() / "kernels"))
    return [Path(each).resolve() for each in (*python, *ours, "/proc", "/sys", "/dev", "/etc")]


@lru_cache(4096)
def is_local(file: str) -> bool:
    """As opposed to installed. A notebook's cell is too."""
    path = Path(file).resolve()
    is_installed = any(map(path.is_relative_to, _not_the_users())) or "site-packages" in path.parts
    return not (is_installed or file.startswith("<frozen"))


def _is_outside(source: Source, file: str) -> bool:
    own = {(source.folder / it).resolve() for it in source.files}
    return is_local(str(path := Path(file).resolve())) and path.is_file() and path not in own


def _is_by_the_game(source: Source, frame: FrameType | None) -> bool:
    """And not by a library that is being imported."""
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        if frame.f_globals.get("__name__", "").startswith(source.package):
            return True
        frame = frame.f_back
    return False


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (source := _loading.get()) and not isinstance(arguments[0], int):
        file, is_read = os.fsdecode(arguments[0]), not arguments[2] & os.O_WRONLY
        if is_read and _is_by_the_game(source, sys._getframe()) and _is_outside(source, file):
            raise InputError(
                f"{Path(file).name} is not among the game's files, so a change to it would go "
                "unnoticed. Put it in the game's folder, and open Path(__file__).with_name(…)."
            )


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _imports(text: bytes) -> Iterator[tuple[int, str]]:
    with suppress(SyntaxError, ValueError):  # in a file that the game does not import
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from ((node.lineno, it.name) for it in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.lineno, node.module or ""


@contextmanager
def kept_inside(source: Source) -> Iterator[None]:
    """Around the loading of a game."""
    _listen()
    token = _loading.set(source)
    try:
        yield
    finally:
        _loading.reset(token)
    for path, text in source.files.items():
        is_loaded = f"{source.package}.{path.removesuffix('.py').replace('/', '.')}" in sys.modules
        for line, name in _imports(text) if is_loaded else ():
            if (file := getattr(sys.modules.get(name), "__file__", None)) and is_local(file):
                raise InputError(
                    f"{source.place(str(source.folder / path), line)}: A change to {name} would go "
                    f"unnoticed. Keep it in the game's folder, and import it with a dot: "
                    f"from .{name.rpartition('.')[2]} import …"
                )
