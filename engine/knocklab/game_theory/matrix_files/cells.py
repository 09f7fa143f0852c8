"""From the text of a matrix's cells to exact payoffs."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Literal

from knocklab.model.errors import InputError, UnclearError, quoted
from knocklab.model.limits import MAX_CHOICE_LENGTH

Comma = Literal["pair", "decimal", "thousands"]
Payoffs = list[list[list[Fraction]]]  # [row][column][player]

_UNSIGNED = r"(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
_CURRENCY = re.compile(r"[$€£¥]\s*|\s+(?=[$€£¥])")
_THOUSANDS = r"[-+(]?[1-9]\d{{0,2}}(?:{}\d{{3}})+(?:[.,]\d+)?\)?"
SPACED_NUMBER = re.compile(_THOUSANDS.format(" "))
_BARE_COMMA = re.compile(r"([-+]?\d+),(\d+)(?:[eE][-+]?\d+)?")
_BETWEEN_PAYOFFS = re.compile(r"\s*[,;]\s*|(?<=[\d.)])\s+(?=[-+\d.(])")
_USUAL_DECIMALS = {"0", "5", "25", "50", "75"}
_READINGS: dict[Comma, str] = {
    "decimal": "Commas are read as decimal commas.",
    "thousands": "Commas are read as thousands separators.",
}


@dataclass
class Grid:
    """A matrix's cells and names, still as text. What has no name has an empty one."""

    cells: list[list[str]]
    rows: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    players: list[str] = field(default_factory=list)
    from_spreadsheet: bool = False  # which may write a comma inside a number
    comma: Comma | None = None  # where the layout leaves no doubt
    remarks: list[str] = field(default_factory=list)  # on how it was read
    ignored: list[str] = field(default_factory=list)  # titles, comments and the like


def is_cell(text: str) -> bool:
    """It looks like payoffs, and not like a name."""
    marks = r"[-+\s.,;/()$€£¥]"
    return bool(re.fullmatch(rf"{marks}*\d(?:\d|{marks}|(?<=[\d.])[eE](?=[-+]?\d))*", text))


def number(text: str) -> Fraction:
    """An accountant's (2.5) is -2.5."""
    found = re.fullmatch(rf"\(\s*([-+]?)({_UNSIGNED})\s*\)|([-+]?{_UNSIGNED})", text.strip())
    if not found or re.search(r"/0+\b", text):
        raise InputError(f"{quoted(text)} is not a number. Write one like 3, -0.5, 2e-3 or 1/3.")
    plain = found[3] or f"{found[1] or '-'}{found[2]}"
    if len(plain) > MAX_CHOICE_LENGTH or re.search(r"[eE][-+]?0*[1-9]\d\d", plain):
        limit = f"{MAX_CHOICE_LENGTH} characters, with an exponent of ±99"
        raise InputError(f"{quoted(text)} is past the limit of {limit}.")
    return Fraction(plain)


def _parts(cell: str, comma: Comma) -> list[str]:
    if comma == "decimal":
        if re.fullmatch(_THOUSANDS.format(r"\."), cell):
            cell = cell.replace(".", "")
        cell = re.sub(r"(?<=\d),(?=\d)", ".", cell)
    elif comma == "thousands":
        cell = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", cell)
    if SPACED_NUMBER.fullmatch(cell):
        return [cell.replace(" ", "")]
    inside = re.fullmatch(r"\(((?:[^()]|\([^()]*\))*)\)", cell)
    parts = _BETWEEN_PAYOFFS.split((inside[1] if inside else cell).strip())
    if len(parts) > 2:
        raise InputError(
            f"{quoted(cell)} holds {len(parts)} numbers. A comma joins a cell's two payoffs: put | "
            "or a space between cells, and leave out thousands separators."
        )
    return parts if len(parts) == 2 else [cell]


def _meaning_of_commas(cells: list[str], from_spreadsheet: bool) -> Comma:
    """`3,5` is two payoffs where it is typed, and may be 3.5 where a spreadsheet wrote it."""
    if not (marked := [cell for cell in cells if "," in cell]):
        return "pair"
    mixed = len(marked) < len(cells)
    slip = "Some cells hold one payoff and some two, or they have decimal commas. " * mixed
    question = (
        f"The comma in {quoted(marked[0])} may separate two payoffs, or be a decimal comma or a "
        "thousands separator. Put a space after it for two payoffs, or write decimals with a point."
    )
    if all(re.fullmatch(_THOUSANDS.format(","), cell) for cell in marked):
        if any(cell.count(",") > 1 or "." in cell for cell in cells):
            return "thousands"
        if mixed or any(",0" in cell for cell in marked):
            raise UnclearError(question, "comma")
    if mixed and from_spreadsheet:
        marked = [re.sub(r"[. ](?=\d{3})", "", cell).strip("()") for cell in marked]
    found = [each for cell in marked if (each := _BARE_COMMA.fullmatch(cell))]
    if len(found) < len(marked):
        return "pair"
    seconds = {each[2] for each in found}
    is_no_pair = any(each[1] == "-0" or re.match(r"0\d", each[2]) for each in found)
    # A spreadsheet drops the 0 of 3,0, and a game that has losses mostly has them for both.
    if from_spreadsheet and ("0" not in seconds if mixed else is_no_pair):
        return "decimal"
    is_unlike_pairs = "0" not in seconds or any(each[1].startswith("-") for each in found)
    is_like_decimals = seconds <= _USUAL_DECIMALS and (from_spreadsheet or "0" not in seconds)
    if mixed or is_no_pair or is_like_decimals or (from_spreadsheet and is_unlike_pairs):
        raise UnclearError(slip + question, "comma")
    return "pair"


def payoffs_in(grid: Grid, comma: Comma | None) -> tuple[Payoffs, str]:
    """With a remark on its commas, if they call for one."""
    cells = [[_CURRENCY.sub("", cell).strip() for cell in row] for row in grid.cells]
    comma = grid.comma or comma or _meaning_of_commas([*chain(*cells)], grid.from_spreadsheet)
    table: Payoffs = []
    for position, row in enumerate(cells, 1):
        if not all(row):
            place = f"Row {position}: Cell {row.index('') + 1}"
            raise InputError(f"{place} is empty. Write 0 for a payoff of nothing.")
        try:
            table.append([list(map(number, _parts(cell, comma))) for cell in row])
        except InputError as error:
            raise InputError(f"Row {position}: {error}") from None
    if len({len(cell) for row in table for cell in row}) > 1:
        raise InputError("Some cells hold one payoff and some two. Write them all the same way.")
    return table, _READINGS.get(comma, "")
