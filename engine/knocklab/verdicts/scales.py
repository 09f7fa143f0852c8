"""What a sweep is read in: payoffs, or games won. Its verdict and its picture both go by this."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from knocklab.analysis.best import (
    Best,
    best_at_worst,
    best_by_intervals,
    best_on_average,
    block_mean,
)
from knocklab.analysis.intervals import Floats
from knocklab.kernel.records import Array
from knocklab.play.estimates import is_until_decided
from knocklab.play.result import Result
from knocklab.verdicts.words import ENDS, percent, rounded, worth

FIGURE = ["mean", "low", "high"]


@dataclass(frozen=True, eq=False)
class Scale:
    cells: pd.DataFrame  # matchups, whose mean, low and high are on this scale
    unit: str
    even: float = 0.0  # neither side is ahead. Above 0, the scale is a share in percent
    blocks: Floats | None = None  # by matchup. Without them, cells are compared by their intervals
    is_biased: bool = False  # its means are, so only its intervals are told

    @classmethod
    def of_payoffs(cls, result: Result) -> Self:
        stopped = is_until_decided(result.experiment)
        return cls(result.matchups, result.unit, 0, None if stopped else result.blocks, stopped)

    @classmethod
    def of_games(cls, result: Result) -> Self:
        shares = 100 * result.matchups[[f"game_win_rate{end}" for end in ENDS]].to_numpy(float).T
        evens = np.array([100 / matchup.rotations for matchup in result.experiment.matchups])
        # As in points, a strategy's games against itself cancel exactly, unless some are drawn.
        is_self_play = np.array([matchup.is_self_play for matchup in result.experiment.matchups])
        shares = np.where(is_self_play & np.isclose(shares[0], evens), evens, shares)
        unit, even = "of the games", float(evens[0])
        if (evens != even).any():  # tables of several sizes
            unit, even, shares = "games in 100 above an even share", 0, shares - evens
        return cls(result.matchups.assign(**dict(zip(FIGURE, shares, strict=True))), unit, even)

    @cached_property
    def figures(self) -> Floats:
        """[matchup, (mean, low, high)]"""
        return np.asarray(self.cells[FIGURE].to_numpy(float))

    @property
    def is_unsure(self) -> Array:
        """By matchup: whether either side may be ahead."""
        return np.asarray(~((self.figures[:, 1] > self.even) | (self.figures[:, 2] < self.even)))

    @property
    def title(self) -> str:
        return f"% {self.unit}" if self.even else self.unit

    def label(self, mean: float, decimals: int) -> str:
        return f"{mean:.0f}%" if self.even else rounded(mean, decimals)

    def score(self, figure: Iterable[float], sign: str = "+") -> str:
        mean, low, high = map(float, figure)
        if self.even:
            return percent(mean / 100, low / 100, high / 100).replace(" ", f" {self.unit} ", 1)
        return worth(mean, low, high, self.unit, sign, self.is_biased)

    def scoring(self, figure: Floats) -> str:
        return f"{'wins' if self.even else 'scores'} {self.score(figure)}"

    def margin(self, figure: Floats) -> str:
        """Of a win."""
        return f"{'in' if self.even else 'by'} {self.score(figure, '')}"

    def average(self, matchups: Array) -> Floats:
        if self.blocks is None:
            return np.asarray(self.figures[matchups].mean(axis=0))
        mean, _, low, high = block_mean(self.blocks[matchups].mean(axis=0))
        return np.array([mean, low, high])

    def is_flat(self, grid: Array) -> bool:
        """Whether the options of grid[option, opponent] all score exactly alike."""
        return len(grid) > 1 and bool((self.figures[grid, 0] == self.figures[grid[0], 0]).all())

    def best(self, grid: Array, sign: int = 1, *, on_average: bool = False) -> Best:
        """Of the options of grid[option, opponent]. A `sign` of -1 asks for the other side's."""
        figures = self.figures[grid] if sign > 0 else -self.figures[grid][..., [0, 2, 1]]
        seen = best_by_intervals(figures.mean(axis=1) if on_average else figures.min(axis=1))
        if self.blocks is None:
            return seen
        paired = (best_on_average if on_average else best_at_worst)(sign * self.blocks[grid])
        # What the picture shows to be apart is never called tied.
        close = {seen.index, *seen.tied}
        return Best(paired.index, tuple(option for option in paired.tied if option in close))

    def doubt(self, mark: str) -> str:
        """A sentence on its intervals. `mark` is what a picture gives an unsure cell."""
        halves = np.abs(self.figures[:, 1:] - self.figures[:, :1]).max(axis=1)
        if np.isnan(halves).all():
            return "Each figure rests on too little play to say how sure it is."
        widest = f"{np.nanmax(halves):.2g}{'%' * bool(self.even)}"
        return f"95% intervals are ± {widest} at most. {mark}: neither side is surely ahead."
