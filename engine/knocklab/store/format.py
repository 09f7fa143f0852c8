"""The store's format version, and the numbered migrations that lead up to it."""

from functools import cache
from importlib.resources import files

import duckdb
from duckdb import DuckDBPyConnection as Connection

HEADER_BYTES = 3 * 4096  # of a DuckDB file, before its first block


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


def is_cut_short(connection: Connection, size: int) -> bool:
    """DuckDB opens a file that lacks some of its data, and would write on beyond the gap."""
    [(block_size, blocks)] = connection.execute(
        """SELECT block_size, total_blocks FROM pragma_database_size()
           WHERE database_name = current_database()"""
    ).fetchall()
    present = (size - HEADER_BYTES) // block_size
    if present >= blocks:
        return False
    # A sound file may end before its last blocks too, if they are free.
    beyond = """SELECT 1 FROM pragma_storage_info(?)
                WHERE list_max(list_append(additional_block_ids, block_id)) >= ? LIMIT 1"""
    tables = connection.execute("SELECT table_name FROM duckdb_tables()").fetchall()
    ours = (name for (name,) in tables if name.startswith("stored_"))
    return any(connection.execute(beyond, [name, present]).fetchall() for name in ours)


def migrate(connection: Connection, version: int) -> None:
    """All steps or none."""
    connection.begin()
    for number, script in enumerate(migrations()[version:], version + 1):
        connection.execute(script)
        if version:
            from knocklab.store.upgrades import STEPS  # slow to import, and seldom needed

            if number in STEPS:
                STEPS[number](connection)
    connection.execute(
        f"CREATE OR REPLACE TABLE knocklab_format AS SELECT {len(migrations())} AS version"
    )
    connection.commit()
