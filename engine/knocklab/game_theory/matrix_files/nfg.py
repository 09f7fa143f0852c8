"""Gambit's strategic game file, in its payoff version and its outcome version."""

import re
from typing import Any

from knocklab.game_theory.matrix_files.cells import Grid
from knocklab.game_theory.matrix_files.lists import nested
from knocklab.model.errors import InputError, quoted

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]|[^\s,{}"]+|"', re.DOTALL)


def is_nfg(text: str) -> bool:
    return bool(re.match(r"\s*[NE]FG\s+\d", text, re.IGNORECASE))


def _damaged(cause: str) -> InputError:
    return InputError(f"This .nfg file is damaged: {cause}.")


def _is_quoted(item: Any) -> bool:
    return isinstance(item, str) and item.startswith('"')


def _names(items: list[Any]) -> list[str]:
    if not all(map(_is_quoted, items)):
        raise _damaged("a name lacks its quotation marks")
    return [re.sub(r"\\(.)", r"\1", item[1:-1]).strip() for item in items]


def _choices(item: Any) -> list[str]:
    """A player's are named in a list, or only counted."""
    if isinstance(item, list) and item:
        return _names(item)
    if isinstance(item, str) and re.fullmatch(r"[1-9][0-9]{0,2}", item):
        return [""] * int(item)
    raise _damaged("a player has no strategies")


def _cells(body: list[Any]) -> list[str]:
    if not body or isinstance(body[0], str):
        if len(body) % 2 or not all(isinstance(item, str) for item in body):
            raise _damaged("its payoffs do not come in pairs")
        return list(map("{}, {}".format, body[::2], body[1::2]))
    outcomes = {"0": "0, 0"}
    for position, outcome in enumerate(body[0], 1):
        payoffs = [item for item in outcome if isinstance(item, str) and not _is_quoted(item)]
        if isinstance(outcome, str) or len(payoffs) != 2:
            raise _damaged(f"outcome {position} needs two payoffs")
        outcomes[str(position)] = ", ".join(payoffs)
    for item in body[1:]:
        if not isinstance(item, str) or item not in outcomes:
            raise _damaged(f"there is no outcome {quoted(item)}")
    return [outcomes[item] for item in body[1:]]


def read_nfg(text: str) -> Grid:
    if text.lstrip().upper().startswith("EFG"):
        raise InputError("This is a game tree. Have Gambit save it as a strategic game, in .nfg.")
    if '"' in (tokens := _TOKEN.findall(text)):
        raise _damaged("a quotation mark is never closed")
    everything = nested(tokens)[3:]
    notes = _names([item for item in everything if _is_quoted(item)])  # its title and comment
    items = [item for item in everything if not _is_quoted(item)]
    if len(items) < 2 or not all(isinstance(item, list) for item in items[:2]):
        raise _damaged("it names no players or no strategies")
    players, strategies, *body = items
    if len(players) != 2 or len(strategies) != 2:
        raise InputError(f"This game has {len(players)} players, and Knocklab solves games of two.")
    (rows, columns), cells = map(_choices, strategies), _cells(body)
    if len(cells) != (needed := len(rows) * len(columns)):
        raise _damaged(f"it needs payoffs for {needed} cells, and has {len(cells)}")
    # The first player's strategy changes fastest.
    table = [cells[row :: len(rows)] for row in range(len(rows))]
    return Grid(table, rows, columns, _names(players), comma="pair", ignored=notes)
