"""Users' SQL. It runs on a copy of the store, in a process that can be killed.

DuckDB's own limits are not enough: one large `repeat` outruns both its clock and its memory limit.
"""

import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import psutil

from engine.model import limits
from engine.model.errors import InputError
from engine.store.database import Database

WORKER = Path(__file__).with_name("sandbox_worker.py")


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    cut_short: bool

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.columns)


def query(database: Database, sql: str) -> Answer:
    if len(sql) > limits.MAX_QUERY_LENGTH:
        raise InputError(
            f"The query is longer than the limit of {limits.MAX_QUERY_LENGTH:,} characters."
        )
    with tempfile.TemporaryDirectory(prefix="knocklab-") as name:
        folder = Path(name)
        _snapshot(database, folder / "store.duckdb")
        task = sql, limits.MAX_QUERY_ROWS, limits.MAX_QUERY_BYTES // 2, 2 * limits.MAX_QUERY_SECONDS
        (folder / "task").write_bytes(pickle.dumps(task))
        _supervise(folder)
        outcome = pickle.loads((folder / "answer").read_bytes())
    if isinstance(outcome, str):
        raise InputError(outcome)
    columns, rows = outcome
    return Answer(columns, rows[: limits.MAX_QUERY_ROWS], len(rows) > limits.MAX_QUERY_ROWS)


def _snapshot(database: Database, copy: Path) -> None:
    if not database.exists:
        with Database(copy).transaction(write=True):
            return
    with database.transaction():
        pass  # checks the format, and upgrades it
    with database.turn():
        for suffix in ("", ".wal"):
            if Path(f"{database.path}{suffix}").exists():
                shutil.copyfile(f"{database.path}{suffix}", f"{copy}{suffix}")


def _supervise(folder: Path) -> None:
    deadline = time.monotonic() + limits.MAX_QUERY_SECONDS
    # -P: the worker's folder holds modules, like format.py, that must not shadow others.
    command = [sys.executable, "-P", str(WORKER)]
    with psutil.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as worker:
        try:
            while worker.poll() is None:
                if time.monotonic() > deadline:
                    raise InputError(
                        f"The query was stopped at the limit of {limits.MAX_QUERY_SECONDS} s."
                    )
                if _memory(worker) > limits.MAX_QUERY_BYTES:
                    megabytes = limits.MAX_QUERY_BYTES // 10**6
                    raise InputError(
                        f"The query was stopped at the memory limit of {megabytes:,} MB."
                    )
                time.sleep(0.01)
        finally:
            if worker.poll() is None:
                for process in [*worker.children(recursive=True), worker]:
                    process.kill()
    if worker.returncode:
        raise InputError("The query ended without an answer.")


def _memory(worker: psutil.Process) -> int:
    try:
        # On Windows a virtual environment's python.exe only starts the real one.
        family = [worker, *(worker.children() if psutil.WINDOWS else [])]
        return sum(process.memory_info().rss for process in family)
    except psutil.NoSuchProcess:
        return 0
