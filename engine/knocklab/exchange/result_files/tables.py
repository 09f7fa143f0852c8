"""A table of results. A column is read as numbers that stand for its distinct texts."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import array, compute

from knocklab.analysis.scored_games import Values
from knocklab.exchange.result_files.roles import role_of
from knocklab.model.errors import InputError, quoted
from knocklab.model.limits import MAX_IMPORTED_COLUMNS
from knocklab.table_files.formats import with_tabs
from knocklab.table_files.rows import rows_in, separator_of
from knocklab.verdicts.words import listed

MOST_TITLE_LINES, SAMPLE_ROWS, CELLS_AT_ONCE, MOST_ROWS_NAMED = 50, 1000, 10**6, 20
LAYOUT = "Give each game a row, under a header like White,Black,Result or Round,Ann,Bo,Cy."
NUMBER = re.compile(r"[-+−($€£]*[\d.,' ]*[\d½]([eE][-+]?\d+)?[) €]*|1/2")
_SPILLED = "lies beyond the header's columns. With decimal commas, put semicolons between columns."


@dataclass
class Column:
    """Row r holds texts[codes[r]]. A text may be listed more than once."""

    header: str
    codes: Values
    texts: pd.Series

    def by_row(self, values: Any) -> Values:
        return np.asarray(np.asarray(values)[self.codes])

    def matches(self, pattern: str) -> Values:
        """pandas would hand texts with accents to Python's slower engine."""
        return self.by_row(compute.match_substring_regex(array(self.texts), f"(?i)^({pattern})$"))


def _piece(cells: pd.Series) -> Column:
    codes, texts = pd.factorize(cells.to_numpy())
    narrow = codes.astype(np.min_scalar_type(len(texts)))
    return Column("", narrow, pd.Series(texts, dtype="str").str.strip())


def _joined(header: str, pieces: list[Column]) -> Column:
    *starts, count = np.cumsum([0, *(len(piece.texts) for piece in pieces)]).tolist()
    kind = np.min_scalar_type(count)  # most files have few distinct texts
    codes = [it.codes.astype(kind) + start for it, start in zip(pieces, starts, strict=True)]
    texts = pd.concat([piece.texts for piece in pieces], ignore_index=True)
    return Column(header, np.concatenate(codes), texts)


def _known_words(row: list[str]) -> int:
    return sum(bool(role_of(it).kind) for it in row[:200] if re.search(r"(?i)[a-z]\w", it))


def _header_among(rows: list[list[str]]) -> int:
    """Failing known words, it is the first row of the usual width."""
    if (most := max((sum(map(bool, row)) for row in rows), default=0)) < 2:
        raise InputError(f"No table found. {LAYOUT}")
    full = [row for row in rows if 2 * sum(map(bool, row)) > most]
    known = (row for row in rows if _known_words(row) > 1 and not any(map(NUMBER.fullmatch, row)))
    return rows.index(next(known, next(it for it in full if len(it) >= mode(map(len, full)))))


class Table:
    """Of UTF-8 text. `unit` is what a person calls a row. Made text starts with its header."""

    def __init__(self, data: bytes, unit: str, *remarks: str, is_made: bool = False) -> None:
        self._data, self._unit, self._is_made, self._above = data, unit, is_made, 0
        head = "".join(islice(self._text(), MOST_TITLE_LINES))[: 10**6]
        self.separator = "\t" if is_made else separator_of(head) or ","
        found = list(islice(rows_in(self._text(), self.separator), SAMPLE_ROWS))
        if any(len(row) > MAX_IMPORTED_COLUMNS for _, row in found):
            raise InputError(f"It has more columns than the limit of {MAX_IMPORTED_COLUMNS:,}.")
        rows = [[" ".join(cell.split()).strip("'") for cell in row] for _, row in found]
        at = 0 if is_made else _header_among(rows[:MOST_TITLE_LINES])
        header, titles = rows[at], filter(None, (" ".join(row).strip() for row in rows[:at]))
        self.remarks = [*remarks, *(f"Ignored above the header: {quoted(it)}." for it in titles)]
        comes_again = any(row[:1] == header[:1] for row in rows[at + 1 :])
        is_a_game = (comes_again or any(map(NUMBER.match, header))) and header[0]
        if is_a_game and not (is_made or _known_words(header)):
            header, at = [f"column {n + 1}" for n in range(len(header))], at - 1
        padded = ((row + [""] * len(header))[: len(header)] for row in rows[at + 1 :])
        self.header, self.sample = header, [row for row in padded if any(row) and row != header]
        if not self.sample:
            raise InputError("There are no rounds under the header.")
        self._above = found[at + 1][0] - 1  # lines

    def _text(self) -> io.TextIOWrapper:
        text = io.TextIOWrapper(io.BytesIO(self._data), "utf-8")
        for _ in range(self._above):
            text.readline()
        return text

    def turned(self) -> "Table":
        rows = (row for _, row in islice(rows_in(self._text(), self.separator), 2 * SAMPLE_ROWS))
        columns = zip_longest(["Round", *self.header[1:]], *rows, fillvalue="")
        return Table(with_tabs(columns), "column", *self.remarks)

    def _chunks(self) -> Iterator[pd.DataFrame]:
        """With one column more than the header has, to catch what spills over."""
        width = len(self.header) + 1
        how: dict[str, Any] = {"sep": self.separator, "names": range(width), "dtype": object}
        how |= dict.fromkeys(["index_col", "na_filter", "skip_blank_lines", "low_memory"], False)
        how |= {"skipinitialspace": True, "chunksize": CELLS_AT_ONCE // width}
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.ParserWarning):
                yield from pd.read_csv(self._text(), **how)
        except pd.errors.ParserError:
            for line, row in rows_in(self._text(), self.separator):
                if len(row) > width:
                    raise InputError(f"Line {self._above + line} has too many cells.") from None
            line += self._above
            raise InputError(f"Line {line} opens a quotation mark that never closes.") from None

    def load(self, positions: Iterable[int]) -> None:
        """Gives it those `columns`, and `kept`: the rows that are neither empty nor left out."""
        pieces: dict[int, list[Column]] = {at: [] for at in (0, *positions, len(self.header))}
        filled, names = [], [*self.header, ""]
        for chunk in self._chunks():
            for at, found in pieces.items():
                found.append(_piece(chunk[at]))
            filled.append(flags := ~pieces[0][-1].matches(""))
            flags[~flags] = [bool("".join(row).strip()) for row in chunk[~flags].to_numpy()]
        self.columns = {at: _joined(names[at], pieces.pop(at)) for at in list(pieces)}
        self.kept, spill = np.concatenate(filled), self.columns.pop(len(self.header))
        self.refuse(spill, ~spill.matches(""), _SPILLED)

    def place(self, flags: Values, most: int = 1) -> str:
        """Where a person finds those rows."""
        rows = np.flatnonzero(flags)[:most]
        numbers = rows + 1 + self._above * (not self._is_made)
        if not self._is_made and b'"' in self._data:  # a cell may run over several lines
            lines = (line for line, _ in rows_in(self._text(), self.separator))
            numbers = np.fromiter(lines, np.intp, rows[-1] + 1)[rows] + self._above
        more = f" and {flags.sum() - most:,} more" * bool(flags.sum() > most > 1)
        return f"{self._unit}{'s' * (len(rows) > 1)} {listed(list(map(str, numbers)), most)}{more}"

    def refuse(self, column: Column, faulty: Values, cause: str) -> None:
        """If any row that is kept is faulty."""
        if (faulty := faulty & self.kept).any():
            text = column.texts[int(column.codes[faulty.argmax()])]
            where = f" Its column is {quoted(column.header)}." * bool(column.header)
            raise InputError(f"{self.place(faulty).capitalize()}: {quoted(text)} {cause}{where}")

    def leave_out(self, rows: Values, why: str, column: Column | None = None) -> None:
        if (rows := rows & self.kept).any():
            why += f" in {quoted(column.header)}" if column and column.header else ""
            self.remarks.append(f"Left out for {why}: {self.place(rows, MOST_ROWS_NAMED)}.")
            self.kept = self.kept & ~rows
