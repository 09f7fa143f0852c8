"""What the functions have in common: results as frames, and ids from those."""

from pathlib import Path
from typing import TypeAlias

import pandas as pd

from knocklab.play.result import Result

Db: TypeAlias = str | Path | None
# An id, or the frame that a function like `match`, `show` or `tune` returned.
Stored: TypeAlias = str | pd.DataFrame


def frame_of(result: Result) -> pd.DataFrame:
    table = result.matchups.copy()
    table.insert(0, "status", result.status)
    table.insert(0, "id", result.id)
    table.attrs["reused"] = result.reused
    return table


def id_of(stored: Stored) -> str:
    if isinstance(stored, str):
        return stored
    return str(stored.attrs["id"] if "id" in stored.attrs else stored["id"].iloc[0])
