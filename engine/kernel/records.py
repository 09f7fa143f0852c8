"""The records that the play loop shares with every game. Importing this does not load Numba."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

# One element of a structured array. Compiled code reads its fields as attributes.
Record: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]


def record(**fields: Any) -> np.dtype[Any]:
    """A record type. A field is a NumPy type, another record, or (type, length)."""
    return np.dtype(list(fields.items()), align=True)


MAX_SEATS = 5
MAX_ACTIONS = 1024
NOBODY = -1

# Actions are integers from 0. An outside seat can also give one of these.
UNANSWERED = -1
OWN_CHOICE = -2  # whatever the seat's built-in strategy would do

STREAM = record(state=np.uint64)
NO_MEMORY = record(unused=np.uint8)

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


@cache  # Numba recognises a type that it has seen far sooner than an equal one
def table_record(game: Any) -> np.dtype[Any]:
    """All that the loop knows of one matchup in progress."""
    return record(
        state=game.STATE,
        dealt=game.STATE,  # as the first rotation found it
        rules=game.RULES,
        params=(game.PARAMS, MAX_SEATS),  # by side
        memory=(game.MEMORY, MAX_SEATS),  # by seat
        blank_memory=game.MEMORY,
        streams=(STREAM, MAX_SEATS),  # by seat
        chance=STREAM,
        key=np.int64,  # of this round's streams
        side_at=(np.uint8, MAX_SEATS),
        seed=np.int64,
        sides=np.int64,
        seats=np.int64,
        whole_games=np.bool_,
        pause_after_round=np.bool_,
        outside=np.int64,  # a bit for each side whose actions come from outside
        oracles=np.int64,  # a bit for each side that sees the whole state
        first_deal=np.int64,
        end_deal=np.int64,
        deal=np.int64,
        first_rotation=np.int64,  # above 0 when one round is replayed alone
        rotation=np.int64,
        round=np.int64,
        stage=np.int64,
        asked=game.VIEW,  # of the outside seat that the loop has stopped for
        asked_seat=np.int64,
        answer=np.int64,
        opening=np.int64,  # the first action in each of some imagined worlds
        last_action=np.int64,
    )
