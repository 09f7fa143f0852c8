"""A sweep that is not one strategy's values against another's: its best pair, or each row's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from knocklab.analysis.best import Best
from knocklab.kernel.records import Array
from knocklab.model.experiment import Axis
from knocklab.play.result import Result
from knocklab.verdicts.axes import Told, axes_of
from knocklab.verdicts.names import names_in
from knocklab.verdicts.scales import Scale
from knocklab.verdicts.words import capital, listed

MOST_SPELLED_OUT = 3
DOTTED = "Dotted: too close to it to call."


@dataclass(frozen=True)
class SweepVerdict:
    sentence: str
    best: Best | None = None  # among the values of x, for the picture to mark
    method: str = ""  # what the sentence asks, beside what the picture does
    wider: Mapping[str, Axis] = field(default_factory=dict)  # x or y, beyond a best at its edge
    marks: Mapping[int, bool] = field(default_factory=dict)  # matchups: a best, or else a tied one
    legend: str = ""  # of those marks


def _place(result: Result, axes: list[Told], matchup: int) -> str:
    cell = result.experiment.matchups[matchup]
    return " and ".join(
        axis.said(value) + " for the opponent" * (axis.varies == "second")
        for axis, value in zip(axes, (cell.x, cell.y), strict=False)
        if value is not None
    )


def _extremes(result: Result, scale: Scale, axes: list[Told]) -> str:
    low, high = int(scale.figures[:, 0].argmin()), int(scale.figures[:, 0].argmax())
    sides = result.experiment.sides
    first = "The player" if result.experiment.varied(0) else names_in(result).of(sides[0].label)
    most = f"{scale.scoring(scale.figures[high])} with {_place(result, axes, high)}"
    if low == high:
        return f"{first} {most}{', and the same with all else' * (len(scale.cells) > 1)}."
    return (
        f"{first} {most}, and {scale.score(scale.figures[low])} with {_place(result, axes, low)}."
    )


def _pair(result: Result, scale: Scale, axes: list[Told], grid: Array, sign: int) -> SweepVerdict:
    """Both axes vary one side."""
    top = scale.best(grid.reshape(-1, 1), sign)
    whose, (x, y) = "opponent's " * (sign < 0), np.unravel_index(top.index, grid.shape)
    pair = f"{axes[0].said(axes[0].values[x])} with {axes[1].said(axes[1].values[y])}"
    score = f"the player {scale.scoring(scale.figures[top.index])}"
    if len(top.tied) == grid.size - 1:
        return SweepVerdict(
            f"No pair is surely best: all are too close to call. At {pair}, {score}."
        )
    sentence, wider = f"The {whose}best pair is {pair}: {score}.", {}
    if count := len(top.tied):
        sentence += f" {count} more {'is' if count == 1 else 'are'} too close to call."
    for axis, index, line in zip(axes, (x, y), (grid[:, y], grid[x]), strict=True):
        tied = tuple(place for place, matchup in enumerate(line) if matchup in top.tied)
        if edge := axis.edge(Best(int(index), tied)):
            wider[axis.place] = edge.wider
    if wider:
        at_edge = listed(
            [
                axis.said(axis.values[at])
                for axis, at in zip(axes, (x, y), strict=True)
                if axis.place in wider
            ]
        )
        sentence += f" A better one may lie beyond {at_edge}, where the grid ends."
    marks = {matchup: matchup == top.index for matchup in (top.index, *top.tied)}
    legend = f"Outlined: the {whose}best pair. {DOTTED * bool(top.tied)}"
    return SweepVerdict(sentence, wider=wider, marks=marks, legend=legend)


def _moving(chosen: Told, other: Told, bests: list[Best]) -> str:
    """The best value is said to move only where the noise cannot account for it."""
    whose = "The opponent's best" if chosen.varies == "second" else "The best"
    if everywhere := set.intersection(*({best.index, *best.tied} for best in bests)):
        index = max(sorted(everywhere), key=[best.index for best in bests].count)
        tied = "" if all(best.index == index for best in bests) else ", or too close to call,"
        whom = " for the opponent" * (chosen.varies == "second")
        named = capital(chosen.said(chosen.values[index]))
        return f"{named} is best{whom}{tied} whatever {other.noun} is here."
    runs = [next(rows) for _, rows in groupby(range(len(bests)), lambda row: bests[row].index)]
    steps = [
        f"{chosen.said(chosen.values[bests[row].index])} with {other.said(other.values[row])}"
        for row in (runs if len(runs) <= MOST_SPELLED_OUT else [runs[0], runs[-1]])
    ]
    return f"{whose} choice moves with {other.noun}: {listed(steps)}."


def _rows(scale: Scale, chosen: Told, other: Told, rows: Array, sign: int) -> SweepVerdict:
    bests = [scale.best(row[:, None], sign) for row in rows]
    if all(len(best.tied) == len(chosen.values) - 1 for best in bests):
        return SweepVerdict(f"No value of {chosen.noun} is surely best: all are too close to call.")
    marks = {
        int(row[index]): index == best.index
        for row, best in zip(rows, bests, strict=True)
        for index in (best.index, *best.tied)
    }
    sentence, wider = _moving(chosen, other, bests), {}
    if edge := next(filter(None, map(chosen.edge, bests)), None):
        sentence += f" A best value is the {edge.end} tried, so a better one may lie beyond."
        wider[chosen.place] = edge.wider
    legend = (
        f"Outlined: the best for each value of {other.noun}. {DOTTED * (not all(marks.values()))}"
    )
    return SweepVerdict(sentence, wider=wider, marks=marks, legend=legend)


def grid_verdict(result: Result, scale: Scale) -> SweepVerdict:
    axes = axes_of(result)
    choices = (a for of in ("first", "second") for a in axes if a.varies == of and a.values[1:])
    if (chosen := next(choices, None)) is None or result.experiment.together or len(axes) == 1:
        return SweepVerdict(_extremes(result, scale, axes))
    grid = np.arange(len(scale.cells)).reshape([len(axis.values) for axis in axes])
    other, rows = (axes[1], grid.T) if chosen is axes[0] else (axes[0], grid)
    sign, is_pair = 1 if chosen.varies == "first" else -1, other.varies == chosen.varies
    if scale.is_flat(grid.reshape(-1, 1) if is_pair else rows.T):
        idle = f"{chosen.noun} and {other.noun} make" if is_pair else f"{chosen.noun} makes"
        return SweepVerdict(f"{capital(idle)} no difference here. {_extremes(result, scale, axes)}")
    return (
        _pair(result, scale, axes, grid, sign)
        if is_pair
        else _rows(scale, chosen, other, rows, sign)
    )
