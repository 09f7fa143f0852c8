"""One pass over each deal for a whole grid of strategies that differ only in when they knock.

Such *variants* play the same cards until one of them knocks. So a deal is played once with nobody
knocking, and wherever a variant first would, the knock is played out as an *ending*. A cell's round
is the earliest of the endings of its variants.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from knocklab.kernel.addresses import ask
from knocklab.kernel.copying import copy_record
from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import inline, kernel, kernel_for
from knocklab.kernel.loop import guards_of, restart_streams, shuffle
from knocklab.kernel.records import (
    BLOCKS,
    DECLINE,
    MAX_HISTORY,
    MAX_SEATS,
    NOBODY,
    PLAYER,
    STREAM,
    Array,
    Record,
    record,
)

MAX_VARIANTS = 10_300  # and as many rows and columns together
# Of a cell: for the turns, and then each side's payoff and rounds won, the total and the squares by
# round and by deal. The rest is padding, for vector instructions.
NARROW, WIDE = 16, 40  # for two sides, and for more
FIRST_PAYOFF = 3

VARIANT = record(whole=PLAYER, knock=PLAYER)  # the second spares a hybrid's base
ENDING = record(turns=np.int64, payoffs=(np.int64, MAX_SEATS))  # by seat
# Neighbouring rows, or columns, whose variants end every rotation alike.
RUN = record(first=np.int64, endings=(np.int64, MAX_SEATS))

GRID = record(
    variants=(VARIANT, MAX_VARIANTS),
    spans=(np.int64, (MAX_SEATS, 2)),  # by side: where its variants begin and end
    is_alike=np.bool_,  # all sides have one span, so one rotation stands for all
    rows=np.int64,
    columns=np.int64,
    # The rows, each with a variant of the first side, and then the columns, with the others'.
    lines=(np.uint16, (MAX_VARIANTS, MAX_SEATS)),
    # Of the deal at hand.
    waiting=(np.uint16, (MAX_SEATS, MAX_VARIANTS)),  # by seat: the variants yet to knock
    still=(np.int64, MAX_SEATS),  # how many those are
    declines=(np.uint8, MAX_VARIANTS),  # for those of one seat, at the offer at hand
    endings=(ENDING, (MAX_SEATS, MAX_HISTORY)),  # by rotation, in the order of play
    ending_of=(np.uint16, (MAX_SEATS, MAX_SEATS, MAX_VARIANTS)),  # by rotation, seat and variant
    runs=(RUN, MAX_VARIANTS),
    figures=(np.int64, (2, MAX_VARIANTS, WIDE)),
)


@cache
def pass_record(rules: Rules) -> np.dtype[Any]:
    """The round as it was before a knock that is being played out."""
    return record(state=rules.STATE, streams=(STREAM, MAX_SEATS), lots=STREAM, grid=GRID)


@inline
def _seat(side: int, rotation: int, sides: int) -> np.uint64:
    return np.uint64(side + rotation - sides * (side + rotation >= sides))


@inline
def _find_runs(grid: Record, sides: int, lines: range, seated: range, found: int) -> int:
    """Adds the runs among these lines, and returns how many there are in all."""
    for line in lines:
        run, last = grid.runs[np.uint64(found)], grid.runs[np.uint64(max(found - 1, 0))]
        is_new, variants = line == lines.start, grid.lines[np.uint64(line)]
        for rotation in range(sides):
            played, earliest = np.uint64(0 if grid.is_alike else rotation), MAX_HISTORY
            for side in seated:
                ending = grid.ending_of[played, _seat(side, rotation, sides), variants[side]]
                earliest = min(earliest, int(np.int64(ending)))
            is_new |= earliest != last.endings[rotation]
            run.endings[rotation] = earliest
        run.first = line - lines.start
        found += is_new
    return found


@inline
def _figures(grid: Record, sides: int, row: Record, column: Record, figures: Array) -> None:
    for side in range(-1, sides):  # the first stands for the table, and its turns
        total = squares = won = 0
        for rotation in range(sides):
            earliest = np.uint64(min(row.endings[rotation], column.endings[rotation]))
            ending = grid.endings[np.uint64(0 if grid.is_alike else rotation), earliest]
            value = ending.turns if side < 0 else ending.payoffs[_seat(side, rotation, sides)]
            total, squares, won = total + value, squares + value * value, won + (value > 0)
        at = max(FIRST_PAYOFF + 6 * side, 0)
        figures[at], figures[at + 1], figures[at + 2] = total, squares, total * total
        if side >= 0:
            figures[at + 3], figures[at + 4], figures[at + 5] = won, won, won * won


@inline
def _add_cells(grid: Record, sides: int, width: int, steps: Array, block: Array) -> None:
    """A run of rows and a run of columns share their figures, so only their corner is written.

    It gets the step from its neighbours above and to the left: cumulative sums make the cells.
    """
    down = _find_runs(grid, sides, range(grid.rows), range(1), 0)
    end = _find_runs(grid, sides, range(grid.rows, grid.rows + grid.columns), range(1, sides), down)
    # For each run of columns in turn, after one of zeros: the figures of this row and of the last.
    across, figures, one = np.uint64(end - down), grid.figures, np.uint64(1)
    for j in range(across):
        for k in range(width):
            figures[1, j + one, k] = 0
    for i in range(np.uint64(down)):
        row, now, above = grid.runs[i], i & one, ~i & one
        for j in range(across):
            _figures(grid, sides, row, grid.runs[np.uint64(down) + j], figures[now, j + one])
        for j in range(across):
            cell = np.uint64(row.first * grid.columns + grid.runs[np.uint64(down) + j].first)
            before = steps[cell, FIRST_PAYOFF]
            for k in range(width):
                steps[cell, k] += (figures[now, j + one, k] - figures[now, j, k]) - (
                    figures[above, j + one, k] - figures[above, j, k]
                )
            block[cell] += steps[cell, FIRST_PAYOFF] - before


@kernel
def _add_deal(grid: Record, sides: int, steps: Array, block: Array) -> None:
    if sides == 2:  # with constants, the compiler unrolls the loops
        _add_cells(grid, 2, NARROW, steps, block)
    else:
        _add_cells(grid, sides, WIDE, steps, block)


@inline
def _end_for_knockers(grid: Record, rotation: int, seat: np.uint64, ending: int) -> None:
    """Apart from the asking, in which each variant would else wait for the last one's answer."""
    still = np.uint64(0)
    for index in range(np.uint64(grid.still[seat])):
        variant = grid.waiting[seat, index]
        # Both are written always, which saves an unpredictable branch.
        grid.ending_of[rotation, seat, variant], grid.waiting[seat, still] = ending, variant
        still += np.uint64(grid.declines[index])
    grid.still[seat] = still


@inline
def _copy_streams(target: Record, source: Record, seats: int) -> None:
    for seat in range(seats):
        target.streams[seat].state = source.streams[seat].state


@cache
def bind_pass(
    game: Rules,
    decision: Callable[[Record], int],
    decline: Callable[[Record, int], bool],
    offer_again: Callable[[Record], None],
) -> Callable[[Array, Array, int, Array, Array], bool]:
    guard_move, guard_round = guards_of(game)

    def play_pass(tables: Array, books: Array, offer: int, steps: Array, blocks: Array) -> bool:
        """False if it gives up: a knock is on offer after a knock, where variants would part."""
        table, book = tables[0], books[0]
        state, grid, sides = table.state, book.grid, table.sides
        while table.deal < table.end_deal:
            game.start(state, table.rules, sides)
            shuffle(table)
            game.deal(state, table.chance)
            copy_record(table.dealt, state)
            for rotation in range(1 if grid.is_alike else sides):
                copy_record(state, table.dealt)
                restart_streams(table)
                for seat in range(sides):
                    first, end = grid.spans[(seat - rotation) % sides]
                    grid.still[seat] = end - first
                    for index in range(np.uint64(end - first)):
                        grid.waiting[seat, index] = first + np.int64(index)
                endings, knocker = 0, NOBODY  # of the knock that is being played out

                while True:
                    seat = game.to_act(state)
                    is_offered = knocker == NOBODY
                    if seat == NOBODY:
                        guard_round(table)
                        ending = grid.endings[rotation, endings]
                        ending.turns = game.turns(state)
                        for each in range(sides):
                            ending.payoffs[each] = game.payoff(state, each)
                        if knocker == NOBODY or not grid.still[knocker]:
                            break
                        copy_record(state, book.state)
                        _copy_streams(table, book, sides)
                        seat, knocker, endings = knocker, NOBODY, endings + 1
                    at = np.uint64(seat)
                    view, stream = game.observe(state, seat), table.streams[at]
                    action, at_offer = NOBODY, decision(view) == offer
                    if at_offer and knocker != NOBODY and grid.rows * grid.columns > 1:
                        return False
                    if at_offer and is_offered:
                        before, declined = stream.state, DECLINE
                        for index in range(np.uint64(grid.still[at])):
                            variant, book.lots.state = grid.waiting[at, index], before
                            answer = ask(grid.variants[variant].knock, view, book.lots)
                            if (answer != declined) & (answer != action):  # seldom a new one
                                if decline(view, answer):
                                    offer_again(view)
                                    declined = answer
                                else:
                                    action, stream.state = answer, book.lots.state
                            grid.declines[index] = answer == declined
                        if action != NOBODY:
                            _end_for_knockers(grid, rotation, at, endings)
                            knocker = seat
                            copy_record(book.state, state)
                            _copy_streams(book, table, sides)
                            book.streams[at].state = before
                    if action == NOBODY:
                        action = ask(grid.variants[grid.waiting[at, 0]].whole, view, stream)
                    guard_move(table, seat, view, action)
                    game.apply(state, action)

                for seat in range(sides):
                    for index in range(np.uint64(grid.still[seat])):
                        grid.ending_of[rotation, seat, grid.waiting[seat, index]] = endings
            _add_deal(grid, sides, steps, blocks[table.deal % BLOCKS])
            table.deal += 1
        return True

    return kernel_for(game, play_pass)
