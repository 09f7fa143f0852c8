"""Knocklab's own files that cannot be imported. Each is told by what it is, and where it goes."""

import re
from pathlib import PurePath

from knocklab.exchange import bundles
from knocklab.model.errors import InputError
from knocklab.model.experiment import ID_LENGTH

HEAD_BYTES = 16_000
MATCHUP_COLUMNS = {"id", "game", "matchup", "first", "second", "mean"}
TO_MOVE = "To bring a result into a store, export it as a bundle (.zip) and import that."
BY_EXTENSION = {
    ".html": f"A report is for reading in a browser. {TO_MOVE}",
    ".parquet": f"A Parquet export is for pandas and the like, and holds no rounds. {TO_MOVE}",
    ".toml": "An experiment file holds no results. `knocklab run FILE` plays it.",
    ".duckdb": f"A store is not imported: open it with `knocklab --db FILE`. {TO_MOVE}",
}


def refuse_own_export(name: str, data: bytes) -> None:
    path = PurePath(name.lower())
    if path.suffix in BY_EXTENSION:
        raise InputError(BY_EXTENSION[path.suffix])
    if path.suffix == ".zip":
        return
    # Our column names are ASCII, so this finds them however a spreadsheet saved the file again.
    head = data[:HEAD_BYTES].replace(b"\0", b"").decode("ascii", "ignore").lower()
    headers = [{cell.strip("\"' ") for cell in re.split("[,;\t|]", it)} for it in head.splitlines()]
    if path.name == bundles.MANIFEST or any(set(it) in headers for it in bundles.TABLES.values()):
        raise InputError("This is one part of an unpacked bundle. Import the whole .zip.")
    if any(header >= MATCHUP_COLUMNS for header in headers):
        id = re.search(rf"\b[0-9a-f]{{{ID_LENGTH}}}\b", head)
        raise InputError(
            f"This is Knocklab's own export of {f'experiment {id[0]}' if id else 'an experiment'}: "
            "a row of averages for each matchup, for a spreadsheet. It holds no single rounds to "
            f"rank. {TO_MOVE}"
        )
