"""Each side's best reply to every value of the other, and the equilibrium where the two meet.

Several opponents do not act as one. There the second line is that on which everybody plays alike.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from knocklab.analysis.best import Best
from knocklab.kernel.records import Array
from knocklab.play.result import Result
from knocklab.verdicts.axes import Told, axes_of
from knocklab.verdicts.scales import Scale

FEWEST_VALUES = 3  # on each axis, for a line to show a trend
ELSEWHERE = "It may lie between these values, or take a mix of them."
TOO_CLOSE = "Too many cells are too close to call to place an equilibrium. Play more rounds."

Span = tuple[int, int]  # the first and the last of some places on an axis


@dataclass(frozen=True)
class Replies:
    """Values are given by their places on the axes."""

    player: list[Best]  # a column for each row
    opponent: list[Best]  # a row for each column, or none
    are_several: bool  # the opponents
    crossings: list[tuple[int, int]]  # the cells on both lines
    possible: list[tuple[int, int]]  # those, and the cells that are too close to both lines to call

    @classmethod
    def of(cls, scale: Scale, columns: int, alike: Array | None = None) -> Self:
        """`alike`, for several opponents: by cell, whether everybody plays the same there."""
        grid = np.arange(len(scale.cells)).reshape(columns, -1)
        player = [scale.best(row[:, None]) for row in grid.T]
        means = scale.figures[grid, 0]
        if alike is None:
            theirs = means == means.min(axis=1, keepdims=True)
            opponent = [scale.best(column[:, None], -1) for column in grid]
        else:
            theirs = alike[grid] & alike[grid].any(axis=1).all()
            opponent = [Best(int(column.argmax()), ()) for column in theirs if column.any()]
        on_both = (means == means.max(axis=0)) & theirs
        near = np.zeros((2, *grid.shape), bool)
        for y, best in enumerate(player):
            near[0, [best.index, *best.tied], y] = True
        for x, best in enumerate(opponent):
            near[1, x, [best.index, *best.tied]] = True
        crossings, possible = (
            [(x, y) for x, y in np.argwhere(cells).tolist()]
            for cells in (on_both, on_both | near.all(axis=0))
        )
        return cls(player, opponent, alike is not None, crossings, possible)

    @property
    def is_sure(self) -> bool:
        return len(self.crossings) == len(self.possible) == 1

    @property
    def area(self) -> tuple[Span, Span] | None:
        """The columns and rows that hold any equilibrium, unless that is most of the grid."""
        if not self.possible:
            return None
        xs, ys = zip(*self.possible, strict=True)
        cells = (max(xs) - min(xs) + 1) * (max(ys) - min(ys) + 1)
        if 2 * cells > len(self.player) * len(self.opponent):
            return None
        return (min(xs), max(xs)), (min(ys), max(ys))


def replies_in(result: Result, scale: Scale) -> Replies | None:
    """For a grid of the player's numbers against the opponent's, in which both matter."""
    axes = axes_of(result)
    if [axis.varies for axis in axes] != ["first", "second"] or result.experiment.together:
        return None
    if not all(axis.is_number_line and len(axis.values) >= FEWEST_VALUES for axis in axes):
        return None
    grid = np.arange(len(scale.cells)).reshape(len(axes[0].values), -1)
    if np.isnan(scale.figures).any() or result.blocks.shape[-1] < 2:
        return None
    if scale.is_flat(grid) or scale.is_flat(grid.T):
        return None
    if len(result.experiment.sides) == 2:
        return Replies.of(scale, len(grid))
    alike = np.array([matchup.is_self_play for matchup in result.experiment.matchups])
    return Replies.of(scale, len(grid), alike)


def _where(x: Told, y: Told, across: Span, up: Span) -> str:
    mine, theirs = (
        axis.said(axis.values[first]) if first == last else axis.between(first, last)
        for axis, (first, last) in ((x, across), (y, up))
    )
    if mine == theirs:
        return f"{mine} for both sides"
    return f"{mine} for the player and {theirs} for the opponent"


def _among_several(x: Told, replies: Replies) -> str:
    if not replies.opponent:
        return ""
    if not replies.possible:
        return (
            "No value here is an equilibrium: whichever everybody plays, one player gains by "
            f"switching. {ELSEWHERE}"
        )
    if replies.area is None:
        return TOO_CLOSE
    if replies.is_sure:
        value = x.said(x.values[replies.crossings[0][0]])
        return (
            f"The lines cross at {value}. That is the equilibrium of these values: if everybody "
            "plays it, nobody gains by switching alone."
        )
    return (
        "At an equilibrium everybody plays one value, and nobody gains by switching alone. The "
        f"dotted frame holds all the values that may be one: {x.between(*replies.area[0])}."
    )


def equilibrium_said(result: Result, replies: Replies) -> str:
    x, y = axes_of(result)
    if replies.are_several:
        return _among_several(x, replies)
    if not replies.possible:
        return (
            "No cell lies on both lines, so none is an equilibrium: in each, one side gains by "
            f"switching. {ELSEWHERE}"
        )
    if replies.area is None:
        if len(replies.crossings) == len(replies.possible):
            return "The lines meet all over the grid: most of these values score exactly alike."
        return TOO_CLOSE
    area, means = _where(x, y, *replies.area), "neither side gains by switching"
    if replies.is_sure:
        said = f"The lines cross at {area}. That is the equilibrium of these values: {means}."
    elif len(replies.crossings) == 1:
        [(column, row)] = replies.crossings
        said = (
            f"The lines cross at {_where(x, y, (column, column), (row, row))}, but other "
            f"cells are too close to call. The equilibrium, where {means}, may be anywhere in "
            f"the dotted frame: {area}."
        )
    elif replies.crossings:
        said = (
            f"The lines meet in {len(replies.crossings)} cells that score exactly alike, so there "
            f"is no single equilibrium. The dotted frame holds them all: {area}."
        )
    else:
        said = (
            "No cell lies on both lines, but some are too close to call. If there is an "
            f"equilibrium, where {means}, it is in the dotted frame: {area}."
        )
    return said
