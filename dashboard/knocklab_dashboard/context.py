"""The lab that this server works on."""

import os
from functools import cache
from pathlib import Path

from knocklab.games import load_game
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.store.database import default_path
from knocklab.user_strategies.folders import load_all


@cache
def _lab(db: Path, threads: str, scheduler: str, time_limit: str, read_only: str) -> Lab:
    return Lab(
        db,
        threads=int(threads) if threads else None,
        scheduler=scheduler or None,
        time_limit=float(time_limit) if time_limit else None,
        read_only=bool(read_only),
    )


def lab() -> Lab:
    """`knocklab serve` hands its flags over in the environment."""
    names = "THREADS", "SCHEDULER", "TIME_LIMIT", "READ_ONLY"
    return _lab(default_path(), *(os.environ.get(f"KNOCKLAB_{name}", "") for name in names))


def read_only() -> bool:
    return lab().database.read_only


def _paths(name: str) -> list[str]:
    return list(filter(None, os.environ.get(f"KNOCKLAB_{name}", "").split(os.pathsep)))


def load_users_code() -> list[str]:
    """On every redraw, so that an edit takes effect at once. Returns why some did not load."""
    causes = []
    for path in _paths("PLUGINS"):
        try:
            load_game(path)
        except InputError as error:
            causes.append(str(error))
    for path in _paths("STRATEGIES"):
        try:
            causes += [forfeit.cause for forfeit in load_all([path])]
        except InputError as error:
            causes.append(str(error))
    return causes
