"""A sweep that is not one strategy's values against another's: the best value of each row."""

from itertools import groupby
from typing import Protocol

import numpy as np

from knocklab.analysis.best import Best, best_at_worst
from knocklab.analysis.intervals import Floats
from knocklab.kernel.records import Array
from knocklab.model.errors import InputError
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.parameters import Integer, Parameter, Real, as_text, by_name
from knocklab.model.text import strategy_of
from knocklab.play.result import Result
from knocklab.verdicts.words import listed, signed

MOST_SPELLED_OUT = 5
QUESTION = (
    "Outlined: the best {parameter} for each {other}. Dotted: tied with it, within the noise."
)


def is_duel(experiment: Experiment) -> bool:
    return [axis.varies for axis in experiment.axes] in (["first"], ["first", "second"])


def parameter_of(result: Result, axis: Axis) -> Parameter | None:
    """The declaration of a strategy's parameter that an axis varies."""
    try:
        strategy = strategy_of(result.game, result.experiment.sides[axis.varies == "second"])
    except InputError:  # a stored result opens without its strategy
        return None
    return by_name(strategy.parameters).get(axis.parameter)


def _named(axis: Axis) -> str:
    return f"the opponent's {axis.parameter}" if axis.varies == "second" else axis.parameter


def _at(axis: Axis, *ends: int) -> str:
    value = "…".join(dict.fromkeys(as_text(axis.values[index]) for index in ends))
    return f"{value} players" if axis.varies == "players" else f"{_named(axis)}={value}"


def _place(result: Result, matchup: int) -> str:
    cell, axes = result.experiment.matchups[matchup], result.experiment.axes
    return listed([_at(a, a.values.index(v)) for a, v in zip(axes, (cell.x, cell.y), strict=False)])


class Scale(Protocol):
    """What a sweep is read in."""

    means: Floats  # by matchup

    def score(self, matchup: int) -> str: ...

    def best(self, matchups: Array, sign: int) -> Best: ...


class Payoffs:
    def __init__(self, result: Result) -> None:
        self._result, self.means = result, result.matchups["mean"].to_numpy()

    def score(self, matchup: int) -> str:
        figure = signed(*self._result.matchups.iloc[matchup][["mean", "low", "high"]])
        return f"{figure} {self._result.unit} a round"

    def best(self, matchups: Array, sign: int) -> Best:
        return best_at_worst(sign * self._result.blocks[matchups][:, None])


def _extremes(result: Result, scale: Scale) -> str:
    low, high = int(scale.means.argmin()), int(scale.means.argmax())
    first = result.experiment.sides[0].strategy
    most = f"{scale.score(high)} with {_place(result, high)}"
    if low == high:
        return f"{first} scores {most}{', and the same with all else' * (len(scale.means) > 1)}."
    return f"{first} scores from {scale.score(low)} with {_place(result, low)} to {most}."


def _rows(chosen: Axis, other: Axis, bests: list[Best]) -> str:
    """How the best value moves. It is said to move only where the noise cannot account for it."""
    everywhere = set.intersection(*({best.index, *best.tied} for best in bests))
    each = "number of players" if other.varies == "players" else _named(other)
    if everywhere:
        index = max(sorted(everywhere), key=[best.index for best in bests].count)
        tied = "" if all(best.index == index for best in bests) else ", or tied for best,"
        return f"{_at(chosen, index)} is best{tied} for every {each} here."
    runs = [list(rows) for _, rows in groupby(range(len(bests)), lambda row: bests[row].index)]
    steps = [
        f"{as_text(chosen.values[bests[rows[0]].index])} with {_at(other, rows[0], rows[-1])}"
        for rows in (runs if len(runs) <= MOST_SPELLED_OUT else [runs[0], runs[-1]])
    ]
    whose = "The opponent's best" if chosen.varies == "second" else "The best"
    return (
        f"{whose} {chosen.parameter} moves with the {each.removeprefix('the ')}: {listed(steps)}."
    )


def grid_verdict(result: Result, scale: Scale) -> tuple[str, dict[int, bool], str]:
    """A sentence; the matchups to mark, True for a best and False for a tied one; their meaning."""
    experiment, axes = result.experiment, result.experiment.axes
    chosen = next((a for of in ("first", "second") for a in axes if a.varies == of), None)
    if chosen is None or experiment.together or len(axes) == 1 or len(chosen.values) == 1:
        return _extremes(result, scale), {}, ""
    matchups = np.arange(len(experiment.matchups)).reshape([len(axis.values) for axis in axes])
    other, rows = (axes[1], matchups.T) if chosen is axes[0] else (axes[0], matchups)
    sign = 1 if chosen.varies == "first" else -1
    if all((result.blocks[row] == result.blocks[row[0]]).all() for row in rows):
        return f"{_named(chosen)} makes no difference here. {_extremes(result, scale)}", {}, ""
    bests = [scale.best(row, sign) for row in rows]
    marks = {
        int(row[index]): index == best.index
        for row, best in zip(rows, bests, strict=True)
        for index in (best.index, *best.tied)
    }
    sentence = _rows(chosen, other, bests)
    if other.varies == chosen.varies:
        top = scale.best(matchups.ravel(), sign)
        tied = f"{len(top.tied)} more tied with it" if top.tied else "no other pair tied with it"
        sentence = (
            f"The best pair is {_place(result, top.index)}: the player scores "
            f"{scale.score(top.index)}, with {tied}. {sentence}"
        )
    numbers = [value for value in chosen.values if type(value) in (int, float)]
    edges = {min(numbers), max(numbers)} if len(numbers) > 1 else set()
    if isinstance(declared := parameter_of(result, chosen), Integer | Real):
        edges -= {declared.low, declared.high}
    if edges & {chosen.values[best.index] for best in bests if not best.tied}:
        sentence += " A best value lies at the edge of those tried, so a better one may lie beyond."
    return sentence, marks, QUESTION.format(parameter=chosen.parameter, other=other.parameter)
