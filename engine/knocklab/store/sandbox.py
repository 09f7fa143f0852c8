"""Users' SQL. It runs on a copy of the store, in a process that can be killed.

DuckDB's own limits are not enough: one large `repeat` outruns both its clock and its memory limit.
"""

import pickle
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import psutil

from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.store.copies import TemporaryCopy
from knocklab.store.database import DAMAGED, Database

WORKER = Path(__file__).with_name("sandbox_worker.py")
LACKING = re.compile(r"The details of experiment (\w+), matchup (\d+), are played on demand")


class LackingError(InputError):
    """The query reads details that have not been played."""

    def __init__(self, found: re.Match[str]) -> None:
        super().__init__(found.string)
        self.id, self.matchup = found[1], int(found[2])


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    cut_short: bool

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.columns)


def query(database: Database, sql: str) -> Rows:
    if len(sql) > limits.MAX_QUERY_LENGTH:
        raise InputError(
            f"The query is longer than the limit of {limits.MAX_QUERY_LENGTH:,} characters."
        )
    with database.making_a_copy():
        copy = TemporaryCopy()
    # -P: the worker's folder holds modules, like format.py, that must not shadow others.
    # In a session of its own, so that it outlives a kill of ours just long enough to tidy up.
    with (
        closing(copy),
        psutil.Popen(
            [sys.executable, "-P", str(WORKER), str(copy.path)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as worker,
    ):
        _snapshot(database, copy)
        outcome = _supervised(worker, sql)
    if isinstance(outcome, duckdb.IOException) and DAMAGED.search(str(outcome)):
        raise database.unreadable(outcome)
    if isinstance(outcome, str | duckdb.Error):
        found = LACKING.search(str(outcome))
        raise LackingError(found) if found else InputError(str(outcome))
    columns, rows = outcome
    return Rows(columns, rows[: limits.MAX_QUERY_ROWS], len(rows) > limits.MAX_QUERY_ROWS)


def _snapshot(database: Database, copy: TemporaryCopy) -> None:
    with database.turn() if database.exists else nullcontext():  # a turn would leave lock files
        database.copy_to(copy)


def _supervised(worker: psutil.Popen, sql: str) -> Any:
    deadline = time.monotonic() + limits.MAX_QUERY_SECONDS
    task = 2 * limits.MAX_QUERY_SECONDS, sql, limits.MAX_QUERY_ROWS, limits.MAX_QUERY_BYTES // 2
    with ThreadPoolExecutor(1) as reader:
        answer = reader.submit(worker.stdout.read)
        try:
            with suppress(BrokenPipeError):
                pickle.dump(task, worker.stdin)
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
    return pickle.loads(answer.result())


def _memory(worker: psutil.Process) -> int:
    try:
        # On Windows a virtual environment's python.exe only starts the real one.
        family = [worker, *(worker.children() if psutil.WINDOWS else [])]
        return sum(process.memory_info().rss for process in family)
    except psutil.NoSuchProcess:
        return 0
