"""A table of results, read a column at a time as numbers that stand for its distinct texts."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NoReturn, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knocklab.exchange.result_files.layout import is_header
from knocklab.model.errors import InputError, quoted
from knocklab.model.limits import MAX_IMPORTED_COLUMNS, MAX_UPLOAD_BYTES

Flags = NDArray[np.bool_]

MOST_TITLE_LINES = 50
PREVIEW_ROWS = 6
CELLS_AT_ONCE = 10**6
SEPARATORS = ",;\t|"
_SPILLED = "lies beyond the header's columns. With decimal commas, put semicolons between columns."


@dataclass
class Column:
    """Row r holds texts[codes[r]]. A text may be listed more than once."""

    codes: NDArray[np.integer]
    texts: pd.Series

    @classmethod
    def of(cls, parts: Iterable["Column"]) -> "Column":
        listed = [column_of(np.zeros(0, object)), *parts]
        starts = np.cumsum([0, *(len(part.texts) for part in listed)])
        kind = np.min_scalar_type(-starts[-1] - 1)  # most files have few distinct texts
        codes = [
            part.codes.astype(kind) + int(start)
            for part, start in zip(listed, starts[:-1], strict=True)
        ]
        return cls(np.concatenate(codes), pd.concat([it.texts for it in listed], ignore_index=True))

    def where(self, flags: pd.Series) -> Flags:
        """From a flag for each text to one for each row."""
        return np.asarray(flags.to_numpy(bool)[self.codes])

    def text(self, row: int) -> str:
        return str(self.texts[int(self.codes[row])])


def column_of(cells: NDArray[np.object_]) -> Column:
    codes, texts = pd.factorize(cells)
    return Column(
        codes.astype(np.min_scalar_type(-len(texts) - 1)), pd.Series(texts, dtype="str").str.strip()
    )


class Table(Protocol):
    header: list[str]
    separator: str

    def preview(self) -> list[list[str]]: ...

    def columns(self, positions: Sequence[int]) -> list[Column]: ...

    def place(self, row: int) -> str:
        """Where a person finds that row."""


def refuse(table: Table, column: Column, faulty: Flags, cause: str) -> NoReturn:
    row = int(faulty.argmax())
    text = column.text(row)
    raise InputError(f"{table.place(row)}: {quoted(text) if text else 'a cell'} {cause}")


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("'") for cell in row]


def _header_among(lines: list[str]) -> tuple[int, str]:
    """Its place and its separator. Failing known words, it is the first line of the usual width."""
    shapes = []
    for at, line in enumerate(lines):
        separator = max(SEPARATORS, key=lambda each: len(_cells(line, each)))
        cells = _cells(line, separator)
        if is_header(cells):
            return at, separator
        shapes.append((separator, len(cells)) if sum(map(bool, cells)) > 1 else None)
    for shape, _ in Counter(filter(None, shapes)).most_common(1):
        return shapes.index(shape), shape[0]
    raise InputError(
        "No table found. A row needs two names and a result, separated by commas, semicolons or "
        "tabs."
    )


class CsvTable:
    def __init__(self, data: bytes, encoding: str) -> None:
        self._data, self._encoding = data, encoding
        csv.field_size_limit(MAX_UPLOAD_BYTES)
        text = self._text()
        lines = [text.readline(10**5) for _ in range(MOST_TITLE_LINES)]
        at, self.separator = _header_among(lines)
        self.header = _cells(lines[at], self.separator)
        while not self.header[-1]:
            self.header.pop()
        if len(self.header) > MAX_IMPORTED_COLUMNS:
            raise InputError(
                f"The file has more columns than the limit of {MAX_IMPORTED_COLUMNS:,}."
            )
        self._padding = len(_cells(lines[at], self.separator)) - len(self.header)
        self._above = at + 1  # lines
        self._repeated = self.header
        if not is_header(self.header) and self._is_a_game(self.header):
            self._above, self._repeated = at, []
            self.header = [f"column {number + 1}" for number in range(len(self.header))]

    def _is_a_game(self, cells: list[str]) -> bool:
        """A header has no number, and none of its words comes again below it."""
        below = {cell.strip() for _, row in islice(self._rows(), 1000) for cell in row} - {""}
        return any(cell in below or cell.lstrip("-+")[:1].isnumeric() for cell in cells)

    def _text(self, skipped: int = 0) -> io.TextIOWrapper:
        text = io.TextIOWrapper(io.BytesIO(self._data), self._encoding)
        for _ in range(skipped):
            text.readline()
        return text

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """With the line on which each starts: a quoted cell may run over several."""
        rows = csv.reader(self._text(self._above), delimiter=self.separator, skipinitialspace=True)
        line = self._above + 1
        for row in rows:
            yield line, row
            line = self._above + rows.line_num + 1

    def place(self, row: int) -> str:
        return f"Line {next(islice(self._rows(), row, None))[0]}"

    def preview(self) -> list[list[str]]:
        rows = (row for _, row in islice(self._rows(), 1000) if any(row))
        return [
            (row + [""] * len(self.header))[: len(self.header)]
            for row in islice(rows, PREVIEW_ROWS)
        ]

    def _chunks(self) -> Iterator[pd.DataFrame]:
        """With one column more than the header has, to catch what spills over."""
        width = len(self.header) + self._padding + 1
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.ParserWarning):
                yield from pd.read_csv(
                    self._text(self._above),
                    sep=self.separator,
                    names=range(width),
                    index_col=False,
                    dtype=object,
                    na_filter=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    low_memory=False,
                    chunksize=CELLS_AT_ONCE // width,
                )
        except pd.errors.ParserError:
            for line, row in self._rows():
                if len(row) > width:
                    raise InputError(f"Line {line} has too many cells.") from None
            raise InputError(f"Line {line} opens a quotation mark that never closes.") from None

    def columns(self, positions: Sequence[int]) -> list[Column]:
        parts: list[list[Column]] = [[] for _ in positions]
        for chunk in self._chunks():
            cells = [chunk[at].to_numpy() for at in positions]
            found = list(map(column_of, cells))
            spill = column_of(chunk.iloc[:, -1].to_numpy())
            if (spilled := spill.where(spill.texts != "")).any():
                row = int(spilled.argmax())
                place = self.place(int(chunk.index[row]))
                raise InputError(f"{place}: {quoted(spill.text(row))} {_SPILLED}")
            if self._repeated:  # as in files that were joined end to end
                pairs = list(zip(found, positions, strict=True))
                again = np.all([c.where(c.texts == self._repeated[at]) for c, at in pairs], axis=0)
                if again.any():
                    found = [column_of(np.where(again, "", each)) for each in cells]
            for part, column in zip(parts, found, strict=True):
                part.append(column)
        return [Column.of(parts.pop(0)) for _ in positions]
