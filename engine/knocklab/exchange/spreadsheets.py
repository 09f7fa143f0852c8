"""Tables on their way to a spreadsheet, which would run text that starts like a formula."""

import re

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def _harmless(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def disarmed(table: pd.DataFrame) -> pd.DataFrame:
    """Such text gets an apostrophe in front, in the header too. Numbers stay numbers."""
    safe = table.copy()
    for name, texts in table.select_dtypes(["object", "str"]).items():
        safe[name] = pd.Series(list(map(_harmless, texts)), texts.index, texts.dtype)
    return safe.rename(columns=_harmless)


def as_csv(table: pd.DataFrame, *, continued: bool = False) -> bytes:
    """Rows that continue a file come without the header and the byte-order mark."""
    text = disarmed(table).to_csv(index=False, header=not continued)
    return text.encode("utf-8" if continued else "utf-8-sig")
