"""Errors that a user can mend. Every front end shows their message and no traceback."""

import difflib
import warnings
from collections.abc import Iterable, Mapping
from typing import TypeVar

from pydantic import ValidationError

Found = TypeVar("Found")
# By the type of a complaint of Pydantic's, or by its first word.
_TAKES = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "on or off",
    "string_type": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "a table of keys and values",
    "model": "a table of keys and values",
    "literal": "{expected}",
    "greater_than": "more than {gt:,}",
    "greater_than_equal": "{ge:,} or more",
    "less_than_equal": "{le:,} at most",
    "too_long": "{max_length:,} at most",
    "string_too_long": "{max_length:,} characters at most",
}


class KnocklabError(Exception):
    """The message names the cause and, where there is one, the mend."""


class InputError(KnocklabError, ValueError):
    """What was asked makes no sense or is past a limit. Nothing was stored."""


class UnclearError(InputError):
    """A file can be read in several ways. `keys` are the keywords, or flags, that say which."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


class MissingPartError(InputError):
    """The game has not what this needs. That is no slip of whoever asked."""


class StoreError(KnocklabError):
    """The store cannot be opened or written."""


class ClusterError(KnocklabError):
    """The Dask scheduler or one of its workers cannot play. What was played is kept."""


class StrategyError(KnocklabError):
    """A strategy in Python raised an exception or took an illegal action."""

    def __init__(self, message: str, deal: int = 0) -> None:
        super().__init__(message)
        self.deal = deal


def quoted(text: object) -> str:
    """A user's text for a message, cut short when it is long."""
    shown = repr(text)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def one_line(text: object) -> str:
    """A user's text without what would steer a terminal, or pass for a line of ours."""
    return "".join(char if char.isprintable() else " " for char in str(text))


def in_lines(text: object) -> str:
    return "\n".join(map(one_line, str(text).split("\n")))


def tame_warnings() -> None:
    """For a process of ours: Python prints a warning with the name and a line of a user's file."""
    if (usual := warnings.formatwarning).__module__ != __name__:
        warnings.formatwarning = lambda *parts, **keys: in_lines(usual(*parts, **keys))


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    names = list(known)
    if not names:
        return InputError(f"Unknown {kind} {quoted(name)}: there are none.")
    nearest = difflib.get_close_matches(str(name).lower()[:80], names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {quoted(name)}.{hint} Choose from: {', '.join(names)}.")


def look_up(kind: str, name: str, known: Mapping[str, Found]) -> Found:
    """Find a name in any letter case, or suggest the nearest."""
    try:
        return known[str(name).strip().lower()]
    except KeyError:
        raise unknown(kind, name, known) from None


def explained(error: ValidationError, keys: Iterable[str]) -> InputError:
    """Pydantic's complaint in our words. A misspelt key comes first: it explains a missing one."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key = fault["loc"][0] if fault["loc"] else "It"
    if fault["type"] == "extra_forbidden":
        return unknown("key", key, keys)
    if fault["type"] == "missing":
        return InputError(f"The key {key!r} is missing.")
    if fault["type"] == "too_short" and not fault["input"]:
        return InputError(f"{str(key).capitalize()} is empty. Name at least one.")
    kind = fault["type"] if fault["type"] in _TAKES else fault["type"].partition("_")[0]
    if kind not in _TAKES:
        return InputError(f"{key}: {fault['msg']}, not {quoted(fault['input'])}.")
    takes = _TAKES[kind].format(**fault.get("ctx", {}))
    return InputError(f"{key} cannot be {quoted(fault['input'])}: it takes {takes}.")
