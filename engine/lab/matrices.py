"""Payoff matrices as people type them, and the ones that ship."""

import re
import tomllib
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from engine.analysis.intervals import Floats
from engine.model.errors import InputError, quoted
from engine.model.limits import (
    MAX_CHOICE_LENGTH,
    MAX_MATRIX_CHOICES,
    MAX_MATRIX_LENGTH,
    MAX_MATRIX_PAYOFF,
)

PLAYERS = ("Row", "Column")

_NUMBER = re.compile(r"[-+]?(\d+/\d+|\d+\.?\d*|\.\d+)")


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each pair holds the row player's and then the column player's."""

    players: tuple[str, str]
    choices: tuple[list[str], list[str]]
    payoffs: tuple[Floats, Floats]  # [own choice, the other's choice]
    half: Floats | None = None  # of measured cells' 95% intervals, by row and column

    @property
    def is_zero_sum(self) -> bool:
        return bool(np.array_equal(self.payoffs[0], -self.payoffs[1].T))


def _number(text: str) -> float:
    if not _NUMBER.fullmatch(text) or re.search(r"/0+$", text):
        raise InputError(f"{quoted(text)} is not a number. Write one like 3, -0.5 or 1/3.")
    if len(text) > MAX_CHOICE_LENGTH or abs(Fraction(text)) > MAX_MATRIX_PAYOFF:
        raise InputError(
            f"{quoted(text)} is too long, or past the limit of ±{MAX_MATRIX_PAYOFF:,}."
        )
    return float(Fraction(text))


def _cells(text: str) -> list[list[float]]:
    joined = re.sub(r"\s*,\s*", ",", text)
    cells = [cell.split(",") for cell in re.sub(r"[|;()]", " ", joined).split()]
    if any(len(cell) > 2 for cell in cells):
        raise InputError("A comma joins a cell's two payoffs. Put | or a space between cells.")
    return [list(map(_number, cell)) for cell in cells]


def _heading(line: str) -> list[str] | None:
    """The columns' names, if the line has no name of its own and does not start as a cell does."""
    names = re.split(r"[|;\t]" if re.search(r"[|;\t]", line.strip()) else r"\s+", line.strip())
    if ":" in line or _NUMBER.fullmatch(re.split(r"[\s,|;)]", line.strip(" \t|("))[0]):
        return None
    return [name.strip() for name in names if name.strip()]


def _checked(names: list[str], kind: str) -> list[str]:
    if len(names) > MAX_MATRIX_CHOICES:
        raise InputError(f"There are {len(names)} {kind}s, and the limit is {MAX_MATRIX_CHOICES}.")
    for name in names:
        if len(name) > MAX_CHOICE_LENGTH:
            raise InputError(f"{quoted(name)} is longer than {MAX_CHOICE_LENGTH} characters.")
        if names.count(name) > 1:
            raise InputError(f"Two {kind}s are named {quoted(name)}. Rename one.")
    return names


def read_matrix(text: str, players: tuple[str, str] = PLAYERS) -> Matrix:
    """A row a line, perhaps after `name:`. A cell is `3, -1`, or one number if it is zero-sum."""
    if len(text) > MAX_MATRIX_LENGTH:
        raise InputError(
            f"The matrix is longer than the limit of {MAX_MATRIX_LENGTH:,} characters."
        )
    lines = [line for line in text.replace("−", "-").splitlines() if line.strip()]
    columns = _heading(lines[0]) if lines else None
    rows, cells = [], []
    for number, line in enumerate(lines[columns is not None :], 1):
        name, _, payoffs = line.rpartition(":")
        rows.append(name.strip() or f"R{number}")
        try:
            cells.append(_cells(payoffs))
        except InputError as error:
            raise InputError(f"Row {number}: {error}") from None
    if not any(cells):
        raise InputError("The matrix has no payoffs. Type a row a line, like 3, 3 | 0, 5.")
    columns = columns or [f"C{number + 1}" for number in range(len(cells[0]))]
    for number, row in enumerate(cells, 1):
        if len(row) != len(columns):
            raise InputError(f"Row {number} needs {len(columns)} cells, and has {len(row)}.")
    if len({len(cell) for row in cells for cell in row}) > 1:
        raise InputError("Some cells hold one payoff and some two. Write them all the same way.")
    table = np.array(cells)
    second = table[..., 1] if table.shape[-1] == 2 else -table[..., 0]
    choices = _checked(rows, "row"), _checked(columns, "column")
    return Matrix(players, choices, (table[..., 0], second.T))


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
