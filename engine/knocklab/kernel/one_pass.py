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
from knocklab.kernel.loop import restart_streams, shuffle
from knocklab.kernel.records import (
    BLOCKS,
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
# What is summed for a cell: the turns, and then each side's payoff and rounds won. Each of these
# has its total, its squares by round and its squares by deal.
TOTAL, SQUARES, DEAL_SQUARES = range(3)
MOST_FIGURES = 1 + 2 * MAX_SEATS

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
    endings=(ENDING, (MAX_SEATS, MAX_HISTORY)),  # by rotation, in the order of play
    ending_of=(np.uint16, (MAX_SEATS, MAX_SEATS, MAX_VARIANTS)),  # by rotation, seat and variant
    runs=(RUN, MAX_VARIANTS),
)


@cache
def pass_record(rules: Rules) -> np.dtype[Any]:
    """The round as it was before a knock that is being played out."""
    return record(state=rules.STATE, streams=(STREAM, MAX_SEATS), lots=STREAM, grid=GRID)


@inline
def _find_runs(grid: Record, sides: int, lines: range, seated: range, found: int) -> int:
    """Adds the runs among these lines, and returns how many there are in all."""
    for line in lines:
        run, is_new = grid.runs[np.uint64(found)], line == lines.start
        for rotation in range(np.uint64(sides)):
            played, earliest = np.uint64(0) if grid.is_alike else rotation, MAX_HISTORY
            for side in seated:
                seat = side + np.int64(rotation)
                place = np.uint64(seat - sides * (seat >= sides))
                variant = grid.lines[np.uint64(line), np.uint64(side)]
                earliest = min(earliest, int(np.int64(grid.ending_of[played, place, variant])))
            run.endings[rotation] = earliest
            is_new |= earliest != grid.runs[np.uint64(max(found - 1, 0))].endings[rotation]
        run.first = line - lines.start
        found += is_new
    return found


@kernel
def _add_deal(grid: Record, sides: int, deal: int, steps: Array, blocks: Array, cut: Array) -> None:
    """A run of rows and a run of columns share their figures, so only their corner is written.

    It gets the step from its neighbours above and to the left: cumulative sums make the cells.
    """
    down = _find_runs(grid, sides, range(grid.rows), range(1), 0)
    end = _find_runs(grid, sides, range(grid.rows, grid.rows + grid.columns), range(1, sides), down)
    width, block, one = np.uint64(3 + 6 * sides), np.uint64(deal % BLOCKS), np.uint64(1)
    cut[1, : end - down + 1] = 0
    for i in range(np.uint64(down)):
        row, now, above = grid.runs[i], i & one, ~i & one
        for j in range(np.uint64(end - down)):
            column, at = grid.runs[np.uint64(down) + j], j + one
            for side in range(-1, sides):
                total = squares = won = 0
                for rotation in range(np.uint64(sides)):
                    earliest = np.uint64(min(row.endings[rotation], column.endings[rotation]))
                    ending = grid.endings[np.uint64(0) if grid.is_alike else rotation, earliest]
                    seat = side + np.int64(rotation)
                    place = np.uint64(seat - sides * (seat >= sides))
                    value = ending.turns if side < 0 else ending.payoffs[place]
                    total, squares, won = total + value, squares + value * value, won + (value > 0)
                first = np.uint64(max(3 + 6 * side, 0))
                cut[now, at, first] = total
                cut[now, at, first + np.uint64(1)] = squares
                cut[now, at, first + np.uint64(2)] = total * total
                cut[now, at, first + np.uint64(3)] = won
                cut[now, at, first + np.uint64(4)] = won
                cut[now, at, first + np.uint64(5)] = won * won
            y, x = np.uint64(row.first), np.uint64(column.first)
            for k in range(width):
                steps[y, x, k] += (
                    cut[now, at, k] - cut[now, j, k] - cut[above, at, k] + cut[above, j, k]
                )
            blocks[block, y, x] += (
                cut[now, at, 3] - cut[now, j, 3] - cut[above, at, 3] + cut[above, j, 3]
            )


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
) -> Callable[[Array, Array, int, Array, Array, Array], None]:
    def play_pass(
        tables: Array, books: Array, offer: int, steps: Array, blocks: Array, cut: Array
    ) -> None:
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
                    action = NOBODY
                    if is_offered and decision(view) == offer:
                        before, still = stream.state, np.uint64(0)
                        for index in range(np.uint64(grid.still[at])):
                            variant, book.lots.state = grid.waiting[at, index], before
                            answer = ask(grid.variants[variant].knock, view, book.lots)
                            if decline(view, answer):
                                offer_again(view)
                                grid.waiting[at, still] = variant
                                still += np.uint64(1)
                            else:
                                action, stream.state = answer, book.lots.state
                                grid.ending_of[rotation, at, variant] = endings
                        grid.still[at] = still
                        if action != NOBODY:
                            knocker = seat
                            copy_record(book.state, state)
                            _copy_streams(book, table, sides)
                            book.streams[at].state = before
                    if action == NOBODY:
                        action = ask(grid.variants[grid.waiting[at, 0]].whole, view, stream)
                    game.apply(state, action)

                for seat in range(sides):
                    for index in range(np.uint64(grid.still[seat])):
                        grid.ending_of[rotation, seat, grid.waiting[seat, index]] = endings
            _add_deal(grid, sides, table.deal, steps, blocks, cut)
            table.deal += 1

    return kernel_for(game, play_pass)
