"""A matrix as a program writes it: in Python, JSON, NumPy, MATLAB or Mathematica."""

import re
from typing import Any

from knocklab.game_theory.matrix_files.cells import Grid
from knocklab.model.errors import InputError, quoted

_WRAPPERS = re.compile(r'#.*|(?:\w+\.)?(?:array|matrix|Matrix)(?=\()|,\s*dtype=[\w.]+|["\']')
_NAME = re.compile(r"\w+\s*[=:]")
_START = re.compile(r"\s*(\(\s*)?([\[{]\s*[\[{(]|\[[^\[\]]*[;\n][^\[\]]*\d|\(\s*\(.*\)\s*,\s*\()")
_CLOSES = {"[": "]", "{": "}", "(": ")"}
_DECIMAL = r"[-+]?\d+(,\d+)?"
_DECIMALS = re.compile(rf"{_DECIMAL}((,? +| *; *){_DECIMAL})+")
MOST_NESTING = 8


def _bare(text: str) -> str:
    return _NAME.sub(" ", _WRAPPERS.sub("", text))


def is_list(text: str) -> bool:
    return bool(_START.match(_bare(text)))


def _closed(opening: str, items: list[Any]) -> Any:
    """MATLAB ends a row with a semicolon or a line break. Only a pair stays a tuple."""
    values = [item for item in items if item not in (";", "\n", ",")]
    if opening == "(" and len(values) == 1:
        return f"({values[0]})" if isinstance(values[0], str) else values[0]
    if not all(isinstance(value, str) for value in values):
        return values
    rows: list[list[str]] = [[]]
    for before, item in zip([None, *items], items, strict=False):
        if item == ";" or (item == "\n" and before != ","):
            rows.append([])
        elif item not in ("\n", ","):
            rows[-1].append(item)
    rows = [row for row in rows if row]
    if len(rows) > 1 and (";" in items or len(rows[0]) > 1):
        return rows
    return tuple(values) if opening == "(" else values


def _parsed(text: str) -> list[Any]:
    stack: list[tuple[str, list[Any]]] = [("", [])]
    for token in re.findall(r"[\[\]{}(),;\n]|[^\s\[\]{}(),;]+", text):
        if token in _CLOSES and len(stack) < MOST_NESTING:
            stack.append((token, []))
        elif token == _CLOSES.get(stack[-1][0]):
            closed = _closed(*stack.pop())
            stack[-1][1].append(closed)
        elif token in "[]{}()":
            break
        else:
            stack[-1][1].append(token)
    else:
        if len(stack) == 1:
            return [item for item in stack[0][1] if item not in (";", "\n", ",")]
    raise InputError("The brackets do not match, or are nested too deep.")


def _depth(value: Any) -> int:
    return 0 if isinstance(value, str) else 1 + max(map(_depth, value), default=0)


def _are_two_matrices(lists: Any, apart: bool) -> bool:
    """Two rows of pairs have the shape of two matrices of two columns."""
    if len(lists) != 2 or _depth(lists) != 3 or any(isinstance(each, str) for each in lists):
        return False
    inner = [row for matrix in lists for row in matrix]
    if all(isinstance(row, tuple) and len(row) == 2 for row in inner):
        return False
    return apart or any(len(row) != 2 for row in inner)


def _refuse_decimal_commas(text: str) -> None:
    """In [0,5, 1,5] some commas part the numbers and others seem to lie inside them."""
    rows = re.findall(r"[\[{]([^\[\]{}]*)[\]}]", text)
    rows = re.split(r"[;\n]", rows[0]) if len(rows) == 1 else rows
    inside = re.search(r"\d+,\d+", " ".join(rows))
    if inside and all(_DECIMALS.fullmatch(row.strip()) for row in rows if row.strip()):
        raise InputError(
            f"The comma in {quoted(inside[0])} may be a decimal comma. Inside brackets, write "
            "decimals with a point, and put the same separator between all numbers."
        )


def read_lists(text: str) -> Grid:
    _refuse_decimal_commas(text)
    found, remarks = _parsed(_bare(text.replace("\r", ""))), []
    rows = found[0] if len(found) == 1 else found
    while _depth(rows) > 2 and len(rows) == 1 and (_depth(rows) > 3 or _NAME.search(text)):
        rows = rows[0]
    is_apart = len(found) == 2 or len(_NAME.findall(_WRAPPERS.sub("", text))) == 2
    if _are_two_matrices(rows, is_apart):
        if len({tuple(map(len, matrix)) for matrix in rows}) > 1:
            raise InputError(
                "The two players' matrices differ in shape. Give both the same number of rows and "
                "columns."
            )
        rows = [list(zip(*pair, strict=True)) for pair in zip(*rows, strict=True)]
        remarks.append("The first matrix is read as the row player's, the second as the other's.")
    elif _depth(rows) == 3:
        remarks.append("The innermost lists are read as cells.")
    if _depth(rows) > 3 or not rows or any(isinstance(row, str) or not row for row in rows):
        raise InputError("Write a list of rows, like [[0, -1], [1, 0]].")
    cells = [[cell if isinstance(cell, str) else ", ".join(cell) for cell in row] for row in rows]
    return Grid(cells, comma="pair", remarks=remarks)
