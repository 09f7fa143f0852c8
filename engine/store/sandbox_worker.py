"""Answers one query in the current folder. It imports little, so that it starts quickly."""

import os
import pickle
import threading
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

MAX_ANSWER_BYTES = 100 * 10**6
READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def answer(sql: str, most_rows: int, memory: int) -> tuple[list[str], list[tuple[Any, ...]]] | str:
    connection = duckdb.connect(
        "store.duckdb",
        read_only=True,
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": f"{memory}B",
            "temp_directory": "",
            "threads": 1,
        },
    )
    # These hold the line. The check of the statement below is only for a clear message.
    connection.execute("SET enable_progress_bar = false")
    connection.execute("SET enable_external_access = false")
    connection.execute("SET disabled_filesystems = 'LocalFileSystem'")
    connection.execute("SET lock_configuration = true")
    try:
        statements = connection.extract_statements(sql)
        if not statements or any(statement.type not in READING for statement in statements):
            # A PIVOT makes itself a temporary type first.
            if "pivot" not in sql.lower():
                return "Give a query that only reads, like SELECT * FROM experiments."
        elif len(statements) > 1:
            return "Give one query at a time."
        cursor = connection.execute(sql)
        rows = cursor.fetchmany(most_rows + 1)
    except duckdb.Error as error:
        return str(error)
    columns: list[str] = []
    for name, *_ in cursor.description:
        columns.append(f"{name}_{len(columns)}" if name in columns else name)
    return columns, [tuple(float(v) if isinstance(v, Decimal) else v for v in row) for row in rows]


def main() -> None:
    sql, most_rows, memory, seconds = pickle.loads(Path("task").read_bytes())
    last_resort = threading.Timer(seconds, os._exit, [1])  # should the supervisor die
    last_resort.daemon = True
    last_resort.start()
    packed = pickle.dumps(answer(sql, most_rows, memory))
    if len(packed) > MAX_ANSWER_BYTES:
        packed = pickle.dumps(f"The answer is larger than the limit of {MAX_ANSWER_BYTES:,} bytes.")
    Path("answer").write_bytes(packed)


if __name__ == "__main__":
    main()
