"""Payoff matrices: read from text, or shipped."""

import math
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knocklab.analysis.intervals import Floats
from knocklab.game_theory.matrix_files.cells import Comma, Grid, payoffs_in
from knocklab.game_theory.matrix_files.lists import is_list, read_lists
from knocklab.game_theory.matrix_files.nfg import is_nfg, read_nfg
from knocklab.game_theory.matrix_files.tables import read_table
from knocklab.model.encodings import text_of
from knocklab.model.errors import InputError, UnclearError, quoted
from knocklab.model.limits import (
    MAX_CHOICE_LENGTH,
    MAX_MATRIX_CHOICES,
    MAX_MATRIX_DIGITS,
    MAX_MATRIX_LENGTH,
    MAX_WORKBOOK_BYTES,
)
from knocklab.table_files.formats import from_workbook

PLAYERS = ("Row", "Column")

_TOO_LONG = f"The matrix is longer than the limit of {MAX_MATRIX_LENGTH:,} characters."
_PLAIN_SIGNS = str.maketrans("\u2212\xa0\u202f\u2009\u201c\u201d", '-   ""', "\ufeff\u200b")


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each pair holds the row player's and then the column player's."""

    players: tuple[str, str]
    choices: tuple[list[str], list[str]]
    # [own choice, the other's choice]: fractions if they were typed, floats if measured
    payoffs: tuple[NDArray[Any], NDArray[Any]]
    half: Floats | None = None  # of measured cells' 95% intervals, by row and column
    reading: str = ""  # how its text was read

    @property
    def is_zero_sum(self) -> bool:
        return bool(np.array_equal(self.payoffs[0], -self.payoffs[1].T))


def _checked(names: list[str], count: int, kind: str) -> list[str]:
    """One that has no name gets a number."""
    names = [name or f"{kind[0].upper()}{n}" for n, name in enumerate(names or [""] * count, 1)]
    if len(names) > MAX_MATRIX_CHOICES:
        raise InputError(f"There are {len(names)} {kind}s, and the limit is {MAX_MATRIX_CHOICES}.")
    for name in names:
        if len(name) > MAX_CHOICE_LENGTH:
            raise InputError(f"{quoted(name)} is longer than {MAX_CHOICE_LENGTH} characters.")
        if names.count(name) > 1:
            raise InputError(f"Two {kind}s are named {quoted(name)}. Rename one.")
    return names


def _grid(text: str) -> Grid:
    if len(text) > MAX_MATRIX_LENGTH:
        raise InputError(_TOO_LONG)
    text = re.sub(r"(?<![\w)])[\u2013\u2014](?=[\d.])", "-", text.translate(_PLAIN_SIGNS))
    text = re.sub(r"\r\n?", "\n", text)
    comments = re.findall(r"(?m)^\s*(//.*)", text)
    text = re.sub(r"(?m)^\s*(```|//).*", "", text)
    grid = (read_nfg if is_nfg(text) else read_lists if is_list(text) else read_table)(text)
    grid.ignored = [each.strip() for each in comments + grid.ignored if each]
    return grid


def read_matrix(text: str, comma: Comma | None = None, remark: str = "") -> Matrix:
    """In any layout that docs/game-theory.md lists.

    `comma` says what one inside a cell means. `remark` is on the file that the text came from.
    """
    grid, players = _grid(text), PLAYERS
    width = len(grid.columns or grid.cells[0])
    for number, row in enumerate(grid.cells, 1):
        if len(row) != width:
            why = f", one for each of {quoted(', '.join(grid.columns))}" * bool(grid.columns)
            raise InputError(f"Row {number} needs {width} cells{why}, and has {len(row)}.")
    rows = _checked(grid.rows, len(grid.cells), "row")
    columns = _checked(grid.columns, width, "column")
    payoffs, commas = payoffs_in(grid, comma)
    table = np.array(payoffs, object)
    if math.lcm(*(payoff.denominator for payoff in table.flat)) > 10**MAX_MATRIX_DIGITS:
        raise InputError(
            f"The payoffs' common denominator is past the limit of {MAX_MATRIX_DIGITS} digits."
        )
    has_pairs = table.shape[-1] == 2
    second = table[..., 1] if has_pairs else -table[..., 0]
    remarks = [
        f"Read as {len(rows)} × {width} cells of "
        + ("two payoffs." if has_pairs else "one payoff, which the other player loses."),
        remark,
        *grid.remarks,
        commas,
        f"Ignored: {', '.join(map(quoted, grid.ignored))}." * bool(grid.ignored),
    ]
    if not has_pairs and any(re.match(r"\(\W?[\d.]", cell) for row in grid.cells for cell in row):
        remarks.append("A number in parentheses is negative.")
    if len(set(filter(None, grid.players)) - {"Kind", "Payoffs"}) == 2:
        first, other = _checked(grid.players, 2, "player")
        players = first, other
    reading = " ".join(filter(None, remarks))
    return Matrix(players, (rows, columns), (table[..., 0], second.T), reading=reading)


class FileText(NamedTuple):
    text: str
    remark: str = ""  # on its encoding, or on a workbook's other sheets
    is_utf8: bool = True


def _sheet_text(workbook: bytes, sheet: str | None) -> FileText:
    data, remark = from_workbook(workbook, sheet)
    # Cells that only have a style would count towards the limit on length.
    text = "\n".join(line.rstrip("\t") for line in data.decode().splitlines()).strip("\n")
    if len(text) > MAX_MATRIX_LENGTH:
        raise InputError(_TOO_LONG)
    if date := re.search(r"[^\t\n]*\d:\d\d:\d\d", text):
        raise InputError(
            f"{quoted(date[0])} is a date or a time, which a spreadsheet makes of 1/3 or 3:3. "
            "Format the cell as text, and type it again."
        )
    return FileText(text, remark)


def matrix_text(file: BinaryIO, encoding: str | None = None, sheet: str | None = None) -> FileText:
    """Of a text file, or of a sheet of an .xlsx workbook."""
    most = 4 * MAX_MATRIX_LENGTH  # bytes
    data = file.read(most + 1)
    if data.startswith(b"PK\x03\x04"):
        if len(data := data + file.read(MAX_WORKBOOK_BYTES)) > MAX_WORKBOOK_BYTES:
            raise InputError(f"The workbook is past the limit of {MAX_WORKBOOK_BYTES:,} bytes.")
        return _sheet_text(data, sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an .xls workbook, or it has a password. Save it as .xlsx or CSV.")
    if sheet:
        raise InputError("Only an .xlsx workbook has sheets.")
    if len(data) > most:
        raise InputError(_TOO_LONG)
    try:
        text, remark = text_of(data, encoding)
    except InputError as error:
        raise UnclearError(str(error), "encoding") from None
    return FileText(text, remark, is_utf8=not remark)


@dataclass(frozen=True)
class Example:
    """A typed `matrix`, or a `sweep` of a game whose values are the `choices`."""

    title: str
    note: str
    players: tuple[str, str] = PLAYERS
    matrix: str = ""
    sweep: dict[str, Any] | None = None
    choices: tuple[str, ...] = ()


@cache
def examples() -> dict[str, Example]:
    """By the name that links use, which is that of the file."""
    shipped = sorted((files("knocklab_data") / "matrices").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".toml"): Example(**tomllib.loads(path.read_text("utf-8")))
        for path in shipped
    }
