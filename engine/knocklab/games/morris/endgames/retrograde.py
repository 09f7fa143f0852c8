"""Solves endgames backwards from their ends, a ply at a time. Three men fly."""

from collections.abc import Callable
from math import comb

import numpy as np

from knocklab.games.morris.board import BOARD, SIZE, completing, neighbours
from knocklab.games.morris.endgames.index import (
    DRAWN,
    FIRST_SET,
    LOST,
    MIRRORED,
    SETS,
    SHAPES,
    SPANS,
    entry_of,
    is_win,
    look_up,
    pairings,
)
from knocklab.games.morris.moves import (
    MOST_LEGAL,
    PLACING_TURNS,
    after,
    goes_anywhere,
    list_turns,
    takes,
)
from knocklab.kit import Array, inline, kernel

SEEDING = 0  # the pass before the first, which settles what captures and dead ends decide


@inline
def _spread(column: int, own: int) -> int:
    """From a set on the board without the mover's points to a set on the whole board."""
    while own:
        lower = (own & -own) - 1
        column = column & lower | (column & ~lower) << 1
        own &= own - 1
    return column


@kernel
def _judge(tables: Array, own: int, other: int, known: int, turns: Array) -> int:
    """What follows from the smaller tables and from this one's bytes up to `known`.

    A win through a capture may yet give way to a quicker one. A loss is final.
    """
    quickest_win, slowest_loss, escapes = MIRRORED, LOST, False
    for index in range(list_turns(own, other, PLACING_TURNS, True, turns)):
        turn = turns[index]
        theirs, ours = after(own, other, turn)
        if takes(turn):
            reply = look_up(tables, theirs, ours)
        else:
            reply = DRAWN if known == SEEDING else look_up(tables, theirs, ours)
            if reply > known or not is_win(reply):
                escapes = True
                break
        if is_win(reply):
            slowest_loss = max(slowest_loss, reply + 1)
        elif reply == DRAWN:
            escapes = True
        else:
            quickest_win = min(quickest_win, reply + 1)
    if quickest_win != MIRRORED:
        return quickest_win
    return DRAWN if escapes else slowest_loss


@inline
def _step_back(tables: Array, judged: Array, own: int, other: int, byte: int, turns: Array) -> int:
    """Settle the positions that lead here without a capture. Returns the highest byte written."""
    highest, empty = 0, BOARD & ~(own | other)
    arrived = other & ~completing(other)  # a man that came into a mill would have taken one
    while arrived:
        man = arrived & -arrived
        arrived ^= man
        origins = empty if goes_anywhere(other, PLACING_TURNS, True) else empty & neighbours(man)
        while origins:
            earlier = other ^ man | origins & -origins
            origins &= origins - 1
            entry = entry_of(earlier, own)
            value = int(np.int64(tables[entry]))
            if not is_win(byte):
                value = byte + 1 if value == DRAWN else min(value, byte + 1)
            elif value == DRAWN and judged[entry] != byte:  # once a pass is enough
                judged[entry] = byte
                value = _judge(tables, earlier, own, byte, turns)
            tables[entry] = value
            highest = max(highest, value)
    return highest


@kernel
def _sweep(
    tables: Array, judged: Array, start: int, shapes: Array, columns: Array, byte: int
) -> int:
    """One pass over one table, for the entries that hold this byte. Returns the highest written."""
    turns, highest = np.empty(MOST_LEGAL, np.int64), 0
    for row in range(len(shapes)):
        for column in range(len(columns)):
            entry = start + row * len(columns) + column
            if tables[np.uint64(entry)] != byte:
                continue
            own = shapes[row]
            other = _spread(columns[column], own)
            if byte != SEEDING:
                highest = max(highest, _step_back(tables, judged, own, other, byte, turns))
            elif entry_of(own, other) != entry:
                tables[entry] = MIRRORED
            else:
                value = _judge(tables, own, other, SEEDING, turns)
                tables[entry], highest = value, max(highest, value)
    return highest


def _solve_pair(tables: Array, pair: tuple[int, int]) -> None:
    """Both sides to move at once, since each table leads into the other."""
    parts = [
        (
            SPANS[own, other].start,
            SHAPES[own].astype(np.int64),
            SETS[FIRST_SET[other] :][: comb(SIZE - own, other)].astype(np.int64),
        )
        for own, other in {pair, pair[::-1]}
    ]
    byte = highest = SEEDING
    judged = np.zeros(len(tables), np.uint8)
    while byte <= highest:
        highest = max(highest, *(_sweep(tables, judged, *part, byte) for part in parts))
        byte += 1


def solve(most: int, progress: Callable[[str], None]) -> Array:
    """All tables with up to this many men a side."""
    tables, pairs = np.zeros(SPANS[most, most].stop, np.uint8), pairings(most)
    for number, pair in enumerate(pairs, 1):
        progress(f"Solving Morris endgames, {number} of {len(pairs)}: {pair[0]} men v {pair[1]}")
        _solve_pair(tables, pair)
    return tables
