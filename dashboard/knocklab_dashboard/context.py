"""The lab that this server works on."""

import os
from functools import cache
from pathlib import Path

from knocklab.lab.lab import Lab
from knocklab.store.database import default_path
from knocklab.user_strategies.folders import load_all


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


def load_user_strategies() -> list[str]:
    """On every redraw, so that an edit takes effect at once. Returns why some did not load."""
    paths = filter(None, os.environ.get("KNOCKLAB_STRATEGIES", "").split(os.pathsep))
    return [forfeit.cause for forfeit in load_all(paths)]
