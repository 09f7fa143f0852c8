"""Workbooks and JSON Lines become text with tabs, a row a line, and are then read like CSV."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from knocklab.model.errors import InputError, UnclearError, quoted, unknown
from knocklab.model.limits import MAX_IMPORTED_COLUMNS, MAX_WORKBOOK_BYTES

LONGEST_LIST = 20  # a longer one is no list of players or scores
LAST_ROW = 2**20  # of a sheet
_RECORD = TypeAdapter(dict[str, Any])


def with_tabs(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.TextIOWrapper(data := io.BytesIO(), "utf-8", newline="")
    csv.writer(text, delimiter="\t").writerows(rows)
    text.flush()
    return data.getvalue()


def _cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # many programs write wrong ones
    for row in islice(sheet.values, LAST_ROW):
        if any(row[MAX_IMPORTED_COLUMNS:]):
            raise InputError(f"It has more columns than the limit of {MAX_IMPORTED_COLUMNS:,}.")
        cells = (f"{it:.15g}" if isinstance(it, float) else it for it in row[:MAX_IMPORTED_COLUMNS])
        yield ["" if cell is None else " ".join(str(cell).split()) for cell in cells]


def from_workbook(data: bytes, sheet: str | None) -> tuple[bytes, str]:
    """The only sheet that holds a table, or the one that is named. With a remark on the others."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # of styles, which are not read
    try:
        parts = zipfile.ZipFile(file := io.BytesIO(data)).infolist()
        if sum(part.file_size for part in parts) > MAX_WORKBOOK_BYTES:
            raise InputError(f"It unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        book = {it.title: it for it in openpyxl.load_workbook(file, True, data_only=True)}
        tables = [
            title
            for title, each in book.items()
            if sum(sum(map(bool, row)) > 1 for row in islice(_cells(each), 100)) > 1
        ]
        if sheet is None and len(tables) > 1:
            raise UnclearError(f"The sheets {quoted(tables)} each hold a table.", "sheet")
        if (sheet := sheet or [*tables, *book][0]) not in book:
            raise unknown("sheet", sheet, book)
        others = ", ".join(quoted(title) for title in book if title != sheet)
        return with_tabs(_cells(book[sheet])), f"Ignored sheets: {others}." * bool(others)
    except InputError:
        raise
    except Exception:  # the library lets through whatever its parsers raise
        raise InputError("This is no .xlsx workbook, or it is damaged or has a password.") from None


def _flat(items: Iterable[tuple[Any, Any]], above: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in items:
        if isinstance(value, dict):
            yield from _flat(value.items(), f"{above}{key} ")
        elif isinstance(value, list) and len(value) <= LONGEST_LIST:
            yield from _flat(enumerate(value, 1), f"{above}{key} ")
        else:
            yield f"{above}{key}", value


def from_json_lines(data: bytes) -> bytes:
    """A header, and then a row for each line. `{"seats": [3, 5]}` has `seats 1` and `seats 2`."""
    header: dict[str, Any] = {}

    def rows() -> Iterator[Iterable[object]]:
        for number, line in enumerate(io.BytesIO(data), 1):
            try:
                record = _RECORD.validator.validate_json(line.strip() or "{}")
            except ValidationError:
                raise InputError(f"Line {number} is not one JSON object.") from None
            if b"[" in line or line.count(b"{") > 1:
                record = dict(_flat(record.items()))
            header.update(record)
            if len(header) > MAX_IMPORTED_COLUMNS:
                raise InputError(f"It has more keys than the limit of {MAX_IMPORTED_COLUMNS:,}.")
            yield map(record.get, header)

    body = with_tabs(rows())
    return with_tabs([header]) + body
