"""The lab that this server works on."""

import os
from functools import cache
from pathlib import Path

from engine.lab.lab import Lab
from engine.play.own import load_strategies
from engine.store.database import default_path


@cache
def _lab(db: Path, threads: str | None, scheduler: str | None, read_only: str | None) -> Lab:
    count = int(threads) if threads else None
    return Lab(db, threads=count, scheduler=scheduler or None, read_only=bool(read_only))


def lab() -> Lab:
    """`knocklab serve` hands its flags over in the environment."""
    flags = (os.environ.get(f"KNOCKLAB_{name}") for name in ("THREADS", "SCHEDULER", "READ_ONLY"))
    return _lab(default_path(), *flags)


def read_only() -> bool:
    return lab().database.read_only


def load_own_strategies() -> None:
    """On every redraw, so that an edit takes effect at once."""
    for file in filter(None, os.environ.get("KNOCKLAB_STRATEGIES", "").split(os.pathsep)):
        load_strategies(file)
