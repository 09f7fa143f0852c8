"""From Numba's page about an error to the user's line and one sentence."""

import difflib
import dis
import linecache
import re
from collections.abc import Iterable, Iterator
from typing import Any

from knocklab.plugins.faults import Bounds, GameError, Place, expected_of

_HEADINGS = re.compile(r"Failed in \w+ mode pipeline.*|\x1b\[\d*m")


def no_field(name: str, fields: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(name, list(fields), n=1)
    return f"The record has no field `{name}`." + "".join(
        f" Did you mean `{it}`?" for it in nearest
    )


def _fields(kinds: Iterable[Any]) -> Iterator[str]:
    for kind in kinds:
        for name, field in getattr(kind, "fields", {}).items():
            yield name
            yield from _fields([field.type])


def _short(kinds: str) -> str:
    """Numba spells out each field of a record."""
    while (
        shorter := re.sub(r"Record\((?:(?!Record\().)*?;(True|False)\)", "record", kinds)
    ) != kinds:
        kinds = shorter
    kinds = re.sub(r"Literal\[(\w+)\]\([^)]*\)", r"\1", kinds)
    kinds = re.sub(
        r"(readonly |unaligned )*(nested)?array\(\w+, (\dd, \w|\([\d, ]+\))\)", "array", kinds
    )
    return (
        re.sub(r"u?int\d+", "int", kinds).replace("unicode_type", "str").replace("float64", "float")
    )


def _cause(function: Any, text: str, arguments: Any) -> str:
    if found := re.search(r"(?:Untyped global name|assigned to variable) '(\w+)'", text):
        kind = type(value := function.__globals__.get(name := found[1])).__name__
        if kind == "function":
            is_own = Place.of(value).file
            return f"Put @inline above {name}." if is_own else f"Compiled code cannot call {name}."
        return f"Compiled code cannot use {name}, a {kind}. Use a number, a tuple or a NumPy array."
    if found := re.search(r"name '(\w+)' is not defined", text):
        return f"The name {found[1]} is not defined."
    if found := re.search(r"Field '(\w+)' was not found|attribute '(\w+)' .*type Record", text):
        return no_field(found[1] or found[2], _fields(arguments))
    if found := re.search(r"Unknown attribute '(\w+)' of type (.*)", text):
        return f"Compiled code knows no `{found[1]}` of this {_short(found[2])}."
    if re.search(r"setitem\(readonly|Cannot modify readonly", text):
        return "A round must not change a global array. Keep it in STATE."
    if found := re.search(r"Cannot unify (.*) and (.*) for '(\w+)", text):
        return (
            f"{found[3]} must keep one type, and is both {_short(found[1])} and {_short(found[2])}."
        )
    if found := re.search(r"Cannot bind .* to signature '(.*?)' due to", text, re.DOTALL):
        return f"This call does not fit the function, which takes {found[1].split(' ->')[0]}."
    result = expected_of(function)
    if result is not None and re.search(r"No conversion from .* for '\$\w*return_value", text):
        must = result.cause if isinstance(result, Bounds) else "observe must return a VIEW record."
        return must + " Here it can return nothing." * ("from none" in text)
    if found := re.search(r"No implementation of function.*?>>> (\w+)(\([^\n]*)", text, re.DOTALL):
        return f"Compiled code has no {found[1].lstrip('_')}{_short(found[2])}."
    first = next((it for it in map(str.strip, text.splitlines()) if it), "")
    return f"Numba cannot compile this: {_short(first)[:200].rstrip('.')}."


def in_plain_words(function: Any, error: Exception, arguments: Any) -> GameError:
    text, code = _HEADINGS.sub("", str(error)), function.__code__
    if isinstance(error, KeyError):  # Numba's answer to a misspelt field, with no line
        for step in dis.get_instructions(code):
            if step.argval == error.args[0] and step.positions:
                cause = no_field(str(step.argval), _fields(arguments))
                return GameError(Place.of(function, step.positions.lineno), cause)
    own = {line for *_, line in code.co_lines() if line}
    named = re.findall(rf'{re.escape(code.co_filename)}(?:", line | \()(\d+)', text)
    lines = [getattr(getattr(error, "loc", None), "line", None), *map(int, named)]
    line = next((it for it in lines if it in own), None)
    cause = _cause(function, text, arguments)
    if cause.startswith("Numba") and ":=" in linecache.getline(code.co_filename, line or 0):
        cause = "Numba cannot compile := here. Assign on a line of its own."
    return GameError(Place.of(function, line), cause)
