"""The records that the play loop shares with every game."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

# One element of a structured array. Compiled code reads its fields as attributes.
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]


def record(**fields: Any) -> np.dtype[Any]:
    """A record type. A field is a NumPy type, another record, or (type, length)."""
    return np.dtype([(name, _for_numba(kind)) for name, kind in fields.items()], align=True)


def _for_numba(given: Any) -> np.dtype[Any]:
    """It has no array of booleans inside a record."""
    kind: np.dtype[Any] = np.dtype(given)
    return np.dtype((np.uint8, kind.shape)) if kind.shape and kind.base == np.bool_ else kind


def set_of(names: Mapping[int, str]) -> np.dtype[Any]:
    """A field that holds a set as bits. `names` has the name of each bit that can be in it."""
    return np.dtype(np.int64, metadata={"names": dict(names)})


def names_in(kind: np.dtype[Any]) -> Mapping[int, str] | None:
    """Of a field, or of an array's items, if `set_of` made it."""
    metadata = kind.base.metadata
    return metadata.get("names") if metadata else None


MAX_SEATS = 5
MAX_ACTIONS = 1024
MAX_DECISIONS = 8  # kinds of them in one game
MAX_HISTORY = 4096  # moves of one round
NOBODY = -1

# Actions are integers from 0. These stand in for one.
UNANSWERED = -1
DEFER = -2  # leave it to the seat's strategy, or to a hybrid's base
DECLINE = -3  # turn down an offer, like the knock, and leave the rest of the move open
FAILED = -4  # a user's strategy broke down, and the loop stops

STREAM = record(state=np.uint64)
NO_FIELDS = record(unused=np.uint8)  # Numba fails on a record without any

# A strategy that is ready to play, as addresses. Only an oracle has that of the state.
PLAYER = record(choose=np.int64, params=np.int64, tables=np.int64, state=np.int64)

# Exact sums for one slot of one side. A deal's rotations form a group, which is one observation:
# with a group's count c, total t and rounds r, the last four sum c*c, c*t, t*t and c*r.
SUMS = ("count", "total", "squares", "count_count", "count_total", "total_total", "count_rounds")
CELL = record(**dict.fromkeys(SUMS, np.int64), group_count=np.int32, group_total=np.int32)

SLOTS = 4053  # per side; not a power of two, or the sides would fight over the same cache sets
TABLE_SIDE = MAX_SEATS  # holds the facts that belong to a round and to no side
CELLS = (TABLE_SIDE + 1) * SLOTS
SHEET = record(
    cells=(CELL, CELLS),
    first_cell=(np.uint32, MAX_SEATS),  # by seat: where the side that sits there starts
    touched=(np.uint32, CELLS + 1),  # the cells that the open group has written
    touched_count=np.uint64,
)

# Slots that the loop fills for every game.
MAX_PAYOFF = 1500  # the histogram's end bars take all that lies beyond
BLOCKS = 64  # deals are dealt out over blocks, whose means pair one matchup with another
PAYOFF, WON, TURNS, GAME_WON, FIRST_SEAT_PAYOFF, SEAT_PAYOFF = range(6)
BLOCK_PAYOFF = SEAT_PAYOFF + MAX_SEATS
PAYOFF_ZERO = BLOCK_PAYOFF + BLOCKS + MAX_PAYOFF  # the middle of the histogram
FIRST_GAME_SLOT = PAYOFF_ZERO + MAX_PAYOFF + 1

# The first side's result in one rotation of one deal.
KEPT_ROUND = record(payoff=np.int64, turns=np.int64)

# Where the loop takes up again.
NEW_GAME, NEW_ROUND, IN_ROUND, ROUND_OVER = range(4)
