"""Answers one query on a copy of the store. It imports little, so that it starts quickly.

The query comes on standard input, which closes when the asker is gone, however that came about.
"""

import os
import pickle
import shutil
import sys
import threading
from decimal import Decimal
from pathlib import Path
from typing import Any, NoReturn

import duckdb

MAX_ANSWER_BYTES = 100 * 10**6
READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)

Rows = tuple[list[str], list[tuple[Any, ...]]]


def answer(copy: Path, sql: str, most_rows: int, memory: int) -> Rows | str | duckdb.IOException:
    connection = duckdb.connect(
        copy,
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
    # An open file needs no name, and then no kill can leave it behind. Windows declines.
    shutil.rmtree(copy.parent, ignore_errors=True)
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
    except duckdb.IOException as error:
        return error
    except duckdb.Error as error:
        return str(error)
    columns: list[str] = []
    for name, *_ in cursor.description:
        columns.append(f"{name}_{len(columns)}" if name in columns else name)
    return columns, [tuple(float(v) if isinstance(v, Decimal) else v for v in row) for row in rows]


def leave(copy: Path, code: int) -> NoReturn:
    shutil.rmtree(copy.parent, ignore_errors=True)
    os._exit(code)


def leave_with_the_asker(copy: Path) -> None:
    sys.stdin.buffer.read()
    leave(copy, 1)


def main() -> None:
    copy = Path(sys.argv[1])
    try:
        seconds, *task = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        leave(copy, 1)
    threading.Thread(target=leave_with_the_asker, args=(copy,), daemon=True).start()
    threading.Timer(seconds, leave, [copy, 1]).start()  # should the asker be suspended
    packed = pickle.dumps(answer(copy, *task))
    if len(packed) > MAX_ANSWER_BYTES:
        packed = pickle.dumps(f"The answer is larger than the limit of {MAX_ANSWER_BYTES:,} bytes.")
    sys.stdout.buffer.write(packed)
    sys.stdout.buffer.flush()
    leave(copy, 0)


if __name__ == "__main__":
    main()
