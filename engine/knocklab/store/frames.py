"""Queries that Knocklab writes itself, which need no sandbox."""

from contextlib import closing

import duckdb
import pandas as pd

from knocklab.model.errors import InputError, quoted
from knocklab.store.database import SETTINGS, Database


def literal(text: str) -> str:
    if "\0" in text:
        raise InputError(f"No stored value is {quoted(text)}.")
    return "'" + text.replace("'", "''") + "'"


def from_store(database: Database, sql: str) -> pd.DataFrame:
    """The frame is remembered, so it must not be changed."""
    return database.remembered(("frame", sql), lambda connection: connection.execute(sql).df())


def from_table(name: str, table: pd.DataFrame, sql: str) -> pd.DataFrame:
    with closing(duckdb.connect(config=SETTINGS)) as connection:
        connection.register(name, table)
        return connection.execute(sql).df()
