"""TOML that a user brings, perhaps pasted from a web page or a word processor."""

import re
import tomllib
import unicodedata
from typing import Any

from knocklab.model.errors import InputError, quoted

_CURLY = dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‘’‚‛‹›", "'")  # noqa: RUF001
# Comments and strings are matched whole, since any of these characters may stand in them.
_TOKENS = re.compile(
    r"""
      \#.*
    | "{3} (?: \\[\s\S] | [^\\] )*? (?: "{3,5} | \\?\Z )
    | '{3} [\s\S]*? (?: '{3,5} | \Z )
    | " (?: \\. | [^"\\\n] )*+ "
    | ' [^'\n]* '
    | (?P<unclosed> ["'].* )
    | (?P<stray> [^\x00-\x7f] )
    """,
    re.VERBOSE,
)


def _mend(char: str) -> str:
    """Nothing for a character that a person can see is wrong."""
    if char in _CURLY:
        return f"Replace it with a straight {_CURLY[char]}"
    if char.isspace():
        return f"Replace it with an ordinary {'space' if char.splitlines()[0] else 'line break'}"
    return "It is invisible: delete it" if unicodedata.category(char) == "Cf" else ""


def _look_alike(text: str) -> int | None:
    """The place of the first character that only looks like TOML."""
    for token in _TOKENS.finditer(text):
        if token["stray"] and _mend(token[0]):
            return token.start()
        if token["unclosed"]:  # a curly quote on its line may have been meant to close a string
            line = range(text.rfind("\n", 0, token.start()) + 1, token.end())
            return next((place for place in line if text[place] in _CURLY), None)
    return None


def _named(text: str, place: int) -> str:
    char, lines = text[place], text[:place].split("\n")
    name = "curly quote" if char in _CURLY else unicodedata.name(char, "line break").lower()
    where = f"after {quoted(lines[-1][-20:])}" if lines[-1].strip() else "at its start"
    return f"line {len(lines)} has the character U+{ord(char):04X} ({name}) {where}. {_mend(char)}"


def read_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = error if (place := _look_alike(text)) is None else _named(text, place)
        raise InputError(f"This is not valid TOML: {cause}.") from None
