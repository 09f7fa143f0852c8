"""People's own results: a CSV of first, second and score, one row a round."""

import re
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from engine.model.errors import InputError, quoted

COLUMNS = ("first", "second", "score")
MAX_TITLE_LINES = 50
_SEPARATORS = ",;\t|"
_THOUSANDS = r"[+-]?[1-9]\d{{0,2}}[{}]\d{{3}}"


def read_results(text: str) -> pd.DataFrame:
    """Columns first, second and score, indexed by line number."""
    lines = [
        (number, line)
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)
        if line.strip(f'{_SEPARATORS} "')
    ]
    header = next(
        (at for at, (_, line) in enumerate(lines[:MAX_TITLE_LINES]) if _is_header(line)), None
    )
    if header is None:
        raise InputError("No header found. The file needs the columns first, second and score.")
    numbers, body = zip(*lines[header:], strict=True)
    cells, separator = _cells(body, numbers)
    names = cells.iloc[0].str.lower().tolist()
    for column in COLUMNS:
        if names.count(column) != 1:
            raise InputError(f"Line {numbers[0]}: the header needs the column {column} once.")
    _refuse(
        cells.iloc[:, -1] != "",
        cells.iloc[:, -1],
        "lies beyond the header's columns. With decimal commas, put semicolons between columns.",
    )
    rows = cells.iloc[1:, [names.index(column) for column in COLUMNS]].set_axis(COLUMNS, axis=1)
    if rows.empty:
        raise InputError("There are no rounds under the header.")
    for column in COLUMNS:
        _refuse(rows[column] == "", rows[column], f"is empty, where {column} belongs.")
    return rows.assign(score=_numbers(rows["score"], separator))


def _is_header(line: str) -> bool:
    return {cell.strip(" \"'\xa0") for cell in re.split(f"[{_SEPARATORS}]", line.lower())} >= set(
        COLUMNS
    )


def _cells(lines: tuple[str, ...], numbers: tuple[int, ...]) -> tuple[pd.DataFrame, str]:
    """DuckDB finds the dialect in the header alone, where no decimal comma can mislead it."""
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as connection:
        header, whole = Path(folder) / "header.csv", Path(folder) / "results.csv"
        header.write_text(lines[0] + "\n", "utf-8")
        whole.write_text("\n".join(lines) + "\n", "utf-8")
        try:
            [(separator, width)] = connection.execute(
                "SELECT Delimiter, len(Columns) FROM sniff_csv(?)", [str(header)]
            ).fetchall()
            # One column more than the header has, to catch what spills over.
            columns = {f"column{number}": "VARCHAR" for number in range(width + 1)}
            cells = connection.execute(
                """FROM read_csv(?, delim = ?, columns = ?, quote = '"', escape = '"',
                    header = false, auto_detect = false, null_padding = true, parallel = false)""",
                [str(whole), separator, columns],
            ).df()
        except duckdb.Error as error:
            row = re.search(r"Line: (\d+)", str(error))
            where = f"Line {numbers[min(int(row[1]), len(numbers)) - 1]}" if row else "The header"
            raise InputError(f"{where} has too many cells, or a stray quotation mark.") from None
    if len(cells) != len(lines):
        broken = next(
            (n for n, line in zip(numbers, lines, strict=True) if line.count('"') % 2), "?"
        )
        raise InputError(
            f"Line {broken}: a quoted cell runs on into the next line. Keep it on one."
        )
    cells.index = pd.Index(numbers)
    return cells.fillna("").apply(lambda column: column.astype("str").str.strip()), separator


def _refuse(faulty: pd.Series, texts: pd.Series, cause: str) -> None:
    if faulty.any():
        line = int(str(faulty.idxmax()))
        raise InputError(f"Line {line}: {quoted(texts[line]) if texts[line] else 'a cell'} {cause}")


def _numbers(texts: pd.Series, separator: str) -> pd.Series:
    plain = texts.str.replace("−", "-")
    commas, points = plain.str.contains(",", regex=False), plain.str.contains(".", regex=False)
    if points.any():
        _refuse(
            commas,
            texts,
            "has a comma among scores with points. Use one decimal mark, and no other.",
        )
    # 1,234 is a decimal among semicolons and 1.234 is one elsewhere. The reverse is ambiguous.
    mark, marked = (".", points) if separator == ";" else (",", commas)
    if plain[marked].str.fullmatch(_THOUSANDS.format(mark)).all():
        _refuse(marked, texts, "may mean thousands or decimals. Leave out thousands separators.")
    scores = pd.to_numeric(plain.str.replace(",", "."), errors="coerce").astype(float)
    _refuse(pd.Series(~np.isfinite(scores), scores.index), texts, "is not a number.")
    return scores
