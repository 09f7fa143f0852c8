"""The store's format version, and the numbered migrations that lead up to it."""

from functools import cache
from importlib.resources import files

import duckdb
from duckdb import DuckDBPyConnection as Connection


@cache
def migrations() -> tuple[str, ...]:
    """Script n takes a store from version n - 1 to n. A released one is never edited."""
    scripts = sorted(files(__package__).joinpath("migrations").iterdir(), key=lambda it: it.name)
    return tuple(script.read_text("utf-8") for script in scripts if script.name.endswith(".sql"))


def version_of(connection: Connection) -> int | None:
    """None for a database that is no Knocklab store."""
    try:
        rows = connection.execute("SELECT version FROM knocklab_format").fetchall()
    except (duckdb.CatalogException, duckdb.BinderException):
        return None
    return int(rows[0][0]) if rows else None


def migrate(connection: Connection, version: int) -> None:
    """All steps or none."""
    connection.begin()
    for script in migrations()[version:]:
        connection.execute(script)
    connection.execute(
        f"CREATE OR REPLACE TABLE knocklab_format AS SELECT {len(migrations())} AS version"
    )
    connection.commit()
