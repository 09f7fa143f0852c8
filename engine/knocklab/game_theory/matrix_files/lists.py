"""A matrix as a program writes it: in Python, JSON, NumPy, MATLAB or Mathematica."""

import ast
import re
from typing import Any

from knocklab.game_theory.matrix_files.cells import Grid
from knocklab.model.errors import InputError, quoted

_WRAPPERS = re.compile(r'#.*|(?:\w+\.)?(?:array|matrix|Matrix)(?=\()|,\s*dtype=[\w.]+|["\']')
_NAME = re.compile(r"\w+\s*[=:]")
_START = re.compile(r"\s*(\(\s*)?([\[{]\s*[\[{(]|\[[^\[\]]*[;\n][^\[\]]*\d|\(\s*\(.*\)\s*,\s*\()")
_WORD = r"[^\s\[\]{}(),;]+"
# An accountant's (2.5) is one word. So is a semicolon in parentheses, to be refused.
_TOKEN = re.compile(rf"\(\s*{_WORD}\s*\)|{_WORD}|[\[\]{{}}()]|;(?=[^(\[]*\))")
_ROW_END = re.compile(r"(?:;|(?<![,\s])\s*\n)(?![^(]*\))")
_IN_PYTHON = {"[": "[", "{": "[", "(": "(", "]": "],", "}": "],", ")": "),"}
_DECIMAL = r"[-+]?\d+(,\d+)?"
_DECIMALS = re.compile(rf"{_DECIMAL}((,? +| *; *){_DECIMAL})+")


def _bare(text: str) -> str:
    return _NAME.sub(" ", _WRAPPERS.sub("", text))


def is_list(text: str) -> bool:
    return bool(_START.match(_bare(text)))


def nested(tokens: list[str]) -> Any:
    """The words in lists and tuples, as the brackets among them say."""
    source = ""
    for token in tokens:
        if token == ")":  # parentheses around one item make no tuple
            source = source.removesuffix(",")
        source += _IN_PYTHON.get(token, f"{token!r},")
    try:
        return list(ast.literal_eval(source or "()"))
    except (SyntaxError, MemoryError):
        raise InputError("The brackets do not match, or are nested too deep.") from None


def _with_bracketed_rows(inside: re.Match[str]) -> str:
    """MATLAB ends a row with a semicolon or a line break."""
    rows = list(filter(_TOKEN.search, _ROW_END.split(inside[0])))
    has_rows = len(rows) > 1 and (";" in inside[0] or len(_TOKEN.findall(rows[0])) > 1)
    return "".join(f"[{row}]" for row in rows) if has_rows else inside[0]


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
    bare = re.sub(r"(?<=[\[{])[^\[\]{}]*(?=[\]}])", _with_bracketed_rows, _bare(text))
    found, remarks = nested(_TOKEN.findall(bare)), []
    rows = found[0] if len(found) == 1 else found
    while _depth(rows) > 2 and len(rows) == 1 and (_depth(rows) > 3 or _NAME.search(text)):
        rows = rows[0]
    is_apart = len(found) == 2 or len(_NAME.findall(_WRAPPERS.sub("", text))) == 2
    if _are_two_matrices(rows, is_apart):
        if len({tuple(map(len, matrix)) for matrix in rows}) > 1:
            raise InputError("Give both players' matrices the same number of rows and columns.")
        rows = [list(zip(*pair, strict=True)) for pair in zip(*rows, strict=True)]
        remarks.append("The first matrix is read as the row player's, the second as the other's.")
    elif _depth(rows) == 3:
        remarks.append("The innermost lists are read as cells.")
    if _depth(rows) > 3 or not rows or any(isinstance(row, str) or not row for row in rows):
        raise InputError("Write a list of rows, like [[0, -1], [1, 0]].")
    cells = [[cell if isinstance(cell, str) else ", ".join(cell) for cell in row] for row in rows]
    return Grid(cells, comma="pair", remarks=remarks, ignored=re.findall("#.*", text))
