"""The endgame tables of a process: built on first use, and kept beside the compiled code.

That folder is named after the sources, so a file in it is never out of date.
"""

import hashlib
import threading
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knocklab.games.morris.endgames.index import DRAWN, MIRRORED, SPANS
from knocklab.games.morris.endgames.retrograde import solve
from knocklab.games.morris.house_rules import FEWEST_MEN
from knocklab.kernel.cache import cache_folder
from knocklab.kernel.status import announce
from knocklab.kit import Array

_DIGEST_BYTES = hashlib.sha256().digest_size

_loaded: dict[int, Array] = {}
_building = threading.Lock()


def _read(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    try:
        saved = path.read_bytes()
    except OSError:
        return None
    digest, data = saved[:_DIGEST_BYTES], saved[_DIGEST_BYTES:]
    return data if hashlib.sha256(data).digest() == digest else None


def _write(path: Path, data: bytes) -> None:
    """Whole or not at all, whoever else writes. With no place to write, the next start builds."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(hashlib.sha256(data).digest() + data)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def read_or_build(most: int, folder: Path) -> Array:
    path = folder / f"morris-endgames-{most}.bin"
    data = _read(path)
    if data is None or len(data) != SPANS[most, most].stop:
        data = solve(most, announce).tobytes()
        _write(path, data)
    return np.frombuffer(data, np.uint8)


def endgame_tables(most: int) -> Array:
    """Read-only, for up to this many men a side."""
    if most < FEWEST_MEN:
        return np.frombuffer(b"", np.uint8)
    if most not in _loaded:
        with _building:
            if most not in _loaded:
                _loaded[most] = read_or_build(most, cache_folder(__name__))
    return _loaded[most]


class Census(NamedTuple):
    """One table's positions up to symmetry, by what they are for the side to move."""

    wins: int
    draws: int
    losses: int
    longest: int  # in plies


def census(tables: Array, own: int, other: int) -> Census:
    counts = np.bincount(tables[SPANS[own, other]], minlength=MIRRORED)[:MIRRORED]
    by_plies = counts[1:]
    wins, losses = int(by_plies[1::2].sum()), int(by_plies[::2].sum())
    return Census(wins, int(counts[DRAWN]), losses, int(np.flatnonzero(by_plies).max()))
