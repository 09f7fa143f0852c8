"""What the functions have in common: the store, and ids from frames."""

from pathlib import Path
from typing import TypeAlias

import pandas as pd

Db: TypeAlias = str | Path | None
# An id, or the frame that a function like `match`, `show` or `tune` returned.
Stored: TypeAlias = str | pd.DataFrame


def id_of(stored: Stored) -> str:
    if isinstance(stored, str):
        return stored
    return str(stored["id"].iloc[0] if "id" in stored else stored.attrs["id"])
