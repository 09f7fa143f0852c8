"""What cells say: numbers and dates as people write them, and words for results."""

import re

import numpy as np
import pandas as pd

from knocklab.analysis.scored_games import Values
from knocklab.exchange.result_files.roles import WORDS
from knocklab.exchange.result_files.tables import LAYOUT, Column, Table
from knocklab.model.limits import MAX_IMPORTED_SCORE

WINS, LOSSES, DRAWS = WORDS["won"], WORDS["lost"], WORDS["drawn"]
BLANK = r"|-+|–|—|n/?a|nan|null"
CALLED_OFF = "postponed|cancell?ed|scheduled|not played|unplayed|tbd|.* in its tag and .*"
UNPLAYED = rf"{BLANK}|{CALLED_OFF}|\*|\?|abandoned|aborted|adjourned|unfinished|no result|abs(ent)?"
BYE = r"\W*(\w+.point )?(bye|spielfrei|freilos|vrij|exempt|not paired)\W*\d?"
FORFEIT = (
    r"[-+] ?[-/:]? ?\+|\+ ?[-/:]? ?-|- ?[-/:] ?-|.*\d ?\(?ff?\)?|ff|(.*(\d|by|double|win)\W+)?\W?"
    r"(w/o|w\.?o\.?|walk-? ?over|forfeit(ed)?|forfait|no.show|awarded)(\W.*)?"
)
TOTAL = r"(grand |sub|final )?(tota+ls?|sum|average|mean|gesamt|summe)( score| points)?\W*"
TEXTS_AT_ONCE = 500_000
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?"
_MONTH = "(jan|feb|m[aä]r|mrt|apr|ma[iy]|mei|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = rf"\d\d?\W+{_MONTH}.*|{_MONTH}\W+\d\d?|(\d+[/.]\d+[/.]|\d{{4}}-\d+-)\d+( .*)?|\d+:\d\d:00"
_SETS = r"set ?1|(\d+[-:]\d+(\(\d+\))?[ ,;]+){1,4}\d+[-:]\d+(\(\d+\))?"
_TWO_COLUMNS = "Give each side's score a column, like Home,Away,Home score,Away score."
UNREADABLE = {
    _SETS: f"looks like the sets of a tennis match. {_TWO_COLUMNS}",
    r"\d+[wb][01½=+-]": f"looks like a cell of a crosstable. {LAYOUT}",
}
_DAYS = "%Y-%m-%d %Y%m%d %d-%m-%Y %m-%d-%Y %d-%m-%y %m-%d-%y %d-%b-%Y %b-%d-%Y %d-%b-%y"


def _plain(texts: pd.Series) -> pd.Series:
    texts = texts.str.replace("[ \xa0\u202f'\u2019]([0-9]{3})| ?[$€£] ?", r"\1", regex=True)
    texts = texts.str.replace(r"^\(([0-9.,]+)\)$|^[−–]", r"-\1", regex=True)  # (5) is −5
    return texts.str.replace("^1/2$|½$", ".5", regex=True)


def numbers_in(texts: pd.Series) -> Values:
    """NaN for what is none. A comma is a decimal mark."""
    texts = texts.str.replace(",", ".")
    if not (fits := texts.str.fullmatch(_NUMBER)).all():
        texts[~fits] = _plain(texts[~fits])
        texts = texts.where(texts.str.fullmatch(_NUMBER))
    return np.array(texts.astype("double[pyarrow]").to_numpy(float, na_value=np.nan))


def decimals(table: Table, column: Column) -> Values:
    """The same for each text of a column, unless its marks are in doubt."""
    texts, starts = column.texts, range(0, len(column.texts), TEXTS_AT_ONCE)
    values = np.concatenate([numbers_in(texts.iloc[at : at + TEXTS_AT_ONCE]) for at in starts])
    marked = {it: texts.str.contains(it, regex=False).to_numpy() & ~np.isnan(values) for it in ",."}
    if marked["."].any():
        cause = "has a comma, but other scores have a decimal point. Use one decimal mark."
        table.refuse(column, column.by_row(marked[","]), cause)
    # 1,234 is a decimal among semicolons and 1.234 is one elsewhere. The reverse is ambiguous.
    doubtful = marked["." if table.separator == ";" else ","]
    if _plain(texts[doubtful][:TEXTS_AT_ONCE]).str.fullmatch(r"[+-]?[1-9]\d?\d?.\d{3}").all():
        cause = "may mean thousands or decimals. Leave out thousands separators."
        table.refuse(column, column.by_row(doubtful), cause)
    return values


def checked(table: Table, column: Column, values: Values, what: str, rows: Values) -> Values:
    """From a value for each text to one for each row. Those rows must have one."""
    if (faulty := column.by_row(np.isnan(values)) & rows).any():
        dated = f"looks like a score that a spreadsheet turned into a date. {_TWO_COLUMNS}"
        for pattern, cause in {**UNREADABLE, _DATE: dated, "(?s:.*)": f"is not {what}."}.items():
            table.refuse(column, faulty & column.matches(pattern), cause)
    is_large = column.by_row(np.abs(values) > MAX_IMPORTED_SCORE)
    table.refuse(column, is_large, f"is past the limit of {MAX_IMPORTED_SCORE:,}.")
    narrow = values.clip(-MAX_IMPORTED_SCORE, MAX_IMPORTED_SCORE).astype(np.float32)
    return column.by_row(narrow if np.array_equal(narrow, values, equal_nan=True) else values)


def days_in(column: Column, rows: Values) -> Values | None:
    """By row, since 1970. An empty cell repeats the one above. None if they are in doubt."""
    texts = column.texts.str.lower().str.replace(r"[ t]\d+:\d.*|^[a-z]*day\W+", "", regex=True)
    codes, distinct = pd.factorize(texts)
    plain = [re.sub(r"\W+|(?<=[a-z]{3})[a-z]*\W+", "-", it).strip("-") for it in distinct[:99_999]]
    texts, codes, found = pd.Series([*plain, "?"]), codes.clip(max=len(plain)), []
    is_needed = texts.index.isin(np.unique(codes[column.codes[rows]])) & (texts != "")
    for form in _DAYS.split() * bool(is_needed.any()):
        days = (pd.to_datetime(texts, format=form, errors="coerce") - pd.Timestamp(0)).dt.days
        if days[is_needed].notna().all():
            found.append(pd.Series(column.by_row(days.to_numpy(np.float32)[codes])).ffill().bfill())
    if not all(days[rows].equals(found[0][rows]) for days in found):
        # 01/02/2026 may be either way round, unless only one way puts the rows in order.
        found = [days for days in found if days[rows].is_monotonic_increasing]
    return (
        found[0].to_numpy() if len({it[rows].to_numpy().tobytes() for it in found}) == 1 else None
    )
