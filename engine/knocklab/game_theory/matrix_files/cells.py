"""From the text of a matrix's cells to exact payoffs."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from knocklab.model.errors import InputError, quoted
from knocklab.model.limits import MAX_CHOICE_LENGTH, MAX_MATRIX_PAYOFF

Comma = Literal["pair", "decimal", "thousands"]
Payoffs = list[list[list[Fraction]]]  # [row][column][player]

_UNSIGNED = r"(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
_CURRENCY = re.compile(r"[$€£¥]\s*|\s+(?=[$€£¥])")
_THOUSANDS = r"[-+(]?[1-9]\d{{0,2}}(?:{}\d{{3}})+(?:[.,]\d+)?\)?"
_BARE_COMMA = re.compile(r"([-+]?\d+),(\d+)(?:[eE][-+]?\d+)?")
_USUAL_DECIMALS = {"0", "5", "25", "50", "75"}
_READINGS: dict[Comma, str] = {
    "pair": "",
    "decimal": "Commas are read as decimal commas.",
    "thousands": "Commas are read as thousands separators.",
}


class UnclearCommaError(InputError):
    """The reader must say what a comma means."""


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


def is_cell(text: str) -> bool:
    """It looks like payoffs, and not like a name."""
    marks = r"[-+\s.,;/()$€£¥]"
    return bool(re.fullmatch(rf"{marks}*\d(?:\d|{marks}|(?<=[\d.])[eE](?=[-+]?\d))*", text))


def is_spaced_number(text: str) -> bool:
    return bool(re.fullmatch(_THOUSANDS.format(" "), text))


def number(text: str) -> Fraction:
    """An accountant's (2.5) is -2.5."""
    found = re.fullmatch(rf"\(\s*([-+]?)({_UNSIGNED})\s*\)|([-+]?{_UNSIGNED})", text.strip())
    if not found or re.search(r"/0+\b", text):
        raise InputError(f"{quoted(text)} is not a number. Write one like 3, -0.5, 2e-3 or 1/3.")
    plain = found[3] or f"{found[1] or '-'}{found[2]}"
    is_long = len(plain) > MAX_CHOICE_LENGTH or re.search(r"[eE][-+]?0*[1-9]\d\d", plain)
    if is_long or abs(Fraction(plain)) > MAX_MATRIX_PAYOFF:
        raise InputError(
            f"{quoted(text)} is too long, or past the limit of ±{MAX_MATRIX_PAYOFF:,}."
        )
    return Fraction(plain)


def _parts(cell: str, comma: Comma) -> list[str]:
    if comma == "decimal":
        if re.fullmatch(_THOUSANDS.format(r"\."), cell):
            cell = cell.replace(".", "")
        cell = re.sub(r"(?<=\d),(?=\d)", ".", cell)
    elif comma == "thousands":
        cell = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", cell)
    if is_spaced_number(cell):
        return [cell.replace(" ", "")]
    inside = re.fullmatch(r"\(((?:[^()]|\([^()]*\))*)\)", cell)
    parts = re.split(
        r"\s*[,;]\s*|(?<=[\d.)])\s+(?=[-+\d.(])", (inside[1] if inside else cell).strip()
    )
    if len(parts) > 2:
        raise InputError(
            f"{quoted(cell)} holds {len(parts)} numbers. A comma joins a cell's two payoffs: put | "
            "or a space between cells, and leave out thousands separators."
        )
    return parts if len(parts) == 2 else [cell]


def _is_textbook_game(cells: list[list[str]]) -> bool:
    """Read as pairs it is symmetric, constant-sum or of common interest, as decimals rarely are."""
    pairs = {
        (row, column): [int(half) for half in re.findall(r"[-+]?\d+", cell)[:2]]
        for row, line in enumerate(cells)
        for column, cell in enumerate(line)
    }
    return len(pairs) > 1 and (
        all(pairs.get(place[::-1]) == pair[::-1] for place, pair in pairs.items())
        or len({sum(pair) for pair in pairs.values()}) == 1
        or all(first == second for first, second in pairs.values())
    )


def _meaning_of_commas(grid: Grid, cells: list[list[str]]) -> Comma:
    """`3,5` is two payoffs where it is typed, and may be 3.5 where a spreadsheet wrote it."""
    every = [cell for row in cells for cell in row]
    marked = [cell for cell in every if "," in cell]
    mixed = len(marked) < len(every)
    if not marked:
        return "pair"
    if all(re.fullmatch(_THOUSANDS.format(","), cell) for cell in marked):
        if any(cell.count(",") > 1 or "." in cell for cell in every):
            return "thousands"
        if mixed or any(",0" in cell for cell in marked):
            raise _unclear(marked[0])
    if mixed and grid.from_spreadsheet:
        in_points = (re.sub(r"[. ](?=\d{3})", "", cell).strip("()") for cell in marked)
        return "decimal" if _are_decimals(list(in_points), marked[0]) else "pair"
    found = [each for cell in marked if (each := _BARE_COMMA.fullmatch(cell))]
    if len(found) < len(marked):
        return "pair"
    is_no_pair = any(each[1] == "-0" or re.match(r"0\d", each[2]) for each in found)
    if is_no_pair and grid.from_spreadsheet:
        return "decimal"
    if is_no_pair or mixed:
        raise _unclear(marked[0], mixed)
    seconds = {each[2] for each in found}
    if _is_textbook_game(cells):
        return "pair"
    # A spreadsheet drops the 0 of 3,0, and a game that has losses mostly has them for both.
    has_lopsided_losses = any(each[1].startswith("-") for each in found)
    if grid.from_spreadsheet and ("0" not in seconds or has_lopsided_losses):
        raise _unclear(marked[0])
    if seconds <= _USUAL_DECIMALS and (grid.from_spreadsheet or "0" not in seconds):
        raise _unclear(marked[0])
    return "pair"


def _are_decimals(cells: list[str], example: str) -> bool:
    """Among cells that have no comma. One that ends in ,0 is rather a pair, beside a slip."""
    found = [_BARE_COMMA.fullmatch(cell) for cell in cells]
    if all(found) and any(each and each[2] == "0" for each in found):
        raise _unclear(example, mixed=True)
    return all(found)


def _unclear(cell: str, mixed: bool = False) -> UnclearCommaError:
    slip = "Some cells hold one payoff and some two, or they have decimal commas. " * mixed
    return UnclearCommaError(
        f"{slip}The comma in {quoted(cell)} may separate two payoffs, or be a decimal comma or a "
        "thousands separator. Put a space after it for two payoffs, or write decimals with a point."
    )


def payoffs_in(grid: Grid, comma: Comma | None) -> tuple[Payoffs, str]:
    """With a remark on its commas, if they call for one."""
    cells = [[_CURRENCY.sub("", cell).strip() for cell in row] for row in grid.cells]
    comma = grid.comma or comma or _meaning_of_commas(grid, cells)
    table: Payoffs = []
    for position, row in enumerate(cells, 1):
        try:
            if not all(row):
                raise InputError(
                    f"Cell {row.index('') + 1} is empty. Write 0 for a payoff of nothing."
                )
            table.append([list(map(number, _parts(cell, comma))) for cell in row])
        except InputError as error:
            raise InputError(f"Row {position}: {error}") from None
    if len({len(cell) for row in table for cell in row}) > 1:
        raise InputError("Some cells hold one payoff and some two. Write them all the same way.")
    return table, _READINGS[comma]
