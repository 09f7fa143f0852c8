"""The lab that this server works on."""

import os
from functools import cache
from pathlib import Path

from engine.lab.lab import Lab
from engine.play.own import load_strategies
from engine.store.database import default_path


@cache
def _lab(db: Path, threads: str | None, read_only: bool) -> Lab:
    return Lab(db, threads=int(threads) if threads else None, read_only=read_only)


def lab() -> Lab:
    """`knocklab serve` hands its flags over in the environment."""
    read_only = bool(os.environ.get("KNOCKLAB_READ_ONLY"))
    return _lab(default_path(), os.environ.get("KNOCKLAB_THREADS"), read_only)


def read_only() -> bool:
    return lab().database.read_only


def load_own_strategies() -> None:
    """On every redraw, so that an edit takes effect at once."""
    for file in filter(None, os.environ.get("KNOCKLAB_STRATEGIES", "").split(os.pathsep)):
        load_strategies(file)
