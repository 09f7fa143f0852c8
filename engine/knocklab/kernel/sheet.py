"""The score sheet: exact integer sums, so that no result depends on threads or chunks.

A group's total must fit 31 bits and its square is summed, so note large counts in thousands.
"""

import numpy as np

from knocklab.kernel.jit import inline
from knocklab.kernel.records import (
    BLOCK_PAYOFF,
    BLOCKS,
    PAYOFF,
    SLOTS,
    TABLE_SIDE,
    TURNS,
    Record,
)


@inline
def _note(sheet: Record, index: int, value: int) -> None:
    cell = sheet.cells[np.uint64(index)]
    # Written always and kept only when new, which saves an unpredictable branch.
    touched = sheet.touched_count
    sheet.touched[touched] = index
    sheet.touched_count = touched + np.uint64(cell.group_count == 0)
    cell.group_count += 1
    cell.group_total += value
    cell.squares += value * value


@inline
def note(sheet: Record, seat: int, slot: int, value: int) -> None:
    """Record one value of a measure for the side that sits at `seat`."""
    _note(sheet, sheet.first_cell[np.uint64(seat)] + slot, value)


@inline
def note_for_table(sheet: Record, slot: int, value: int) -> None:
    _note(sheet, TABLE_SIDE * SLOTS + slot, value)


@inline
def close_group(sheet: Record, deal: int, sides: int) -> None:
    for side in range(sides):
        payoff = sheet.cells[side * SLOTS + PAYOFF]
        block = sheet.cells[side * SLOTS + BLOCK_PAYOFF + deal % BLOCKS]
        block.count += payoff.group_count
        block.total += payoff.group_total
    rounds = np.int64(sheet.cells[TABLE_SIDE * SLOTS + TURNS].group_count)
    for position in range(sheet.touched_count):
        cell = sheet.cells[sheet.touched[position]]
        count, total = np.int64(cell.group_count), np.int64(cell.group_total)
        cell.count += count
        cell.total += total
        cell.count_count += count * count
        cell.count_total += count * total
        cell.total_total += total * total
        cell.count_rounds += count * rounds
        cell.group_count = cell.group_total = 0
    sheet.touched_count = 0
