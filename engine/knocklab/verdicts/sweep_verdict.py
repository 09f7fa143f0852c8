"""Which of the first strategy's values is best, in words that agree with the sweep's cells."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

import pandas as pd

from knocklab.analysis.best import Best, best_at_worst, best_on_average, block_mean
from knocklab.model.experiment import Axis
from knocklab.model.parameters import Integer, Real, as_text
from knocklab.model.text import axis_text
from knocklab.play.result import Result
from knocklab.verdicts.grid_verdict import Payoffs, grid_verdict, is_duel, parameter_of
from knocklab.verdicts.words import amount, listed, signed

Criterion = Literal["worst", "average"]

HEAD_TO_HEAD = (
    "The headline and the cells answer one question: does a value beat another head to head? "
    "A value is tied with the best if their cell's interval includes zero."
)
RANKED = (
    "Each {place} asks whether its score differs from zero. The headline asks another thing: which "
    "value has the highest {score}. It calls those tied that may yet have it, allowing for the "
    "number of comparisons."
)


@dataclass(frozen=True)
class SweepVerdict:
    sentence: str
    best: Best | None = None  # for the picture to mark
    question: str = ""  # what the sentence asks, beside what the picture does
    wider: Axis | None = None  # x, reaching beyond a best value that lies at its edge
    marks: Mapping[int, bool] = field(default_factory=dict)  # matchups: a row's best, or else tied


def sweep_verdict(result: Result, criterion: Criterion = "worst") -> SweepVerdict:
    x, blocks, matchups = result.experiment.x, result.blocks, result.experiment.matchups
    if not result.matchups["rounds"].all():
        return SweepVerdict("Not every matchup has been played yet.")
    if all(matchup.is_self_play for matchup in matchups):
        return SweepVerdict(
            "Each value meets only itself here, so the seats cancel and every score is exactly 0. "
            "To find a best value, give the opponent other values or another strategy."
        )
    if x is None or blocks.shape[-1] < 2:
        return SweepVerdict("Too few rounds to name a best value.")
    if not is_duel(result.experiment):
        sentence, marks, question = grid_verdict(result, Payoffs(result))
        return SweepVerdict(sentence, question=question, marks=marks)
    blocks = blocks.reshape(len(x.values), -1, blocks.shape[-1])
    if len(x.values) > 1 and (blocks == blocks[0]).all():
        declared = parameter_of(result, x)
        return SweepVerdict(
            f"{x.parameter} makes no difference here: all its values score exactly the same, so "
            "none is best.",
            question=f"What {x.parameter} sets: {declared.help}" if declared else "",
        )
    best = (best_at_worst if criterion == "worst" else best_on_average)(blocks)
    verdict = (criterion == "worst" and _head_to_head(result, x, best.index)) or _ranked(
        result, x, best, criterion
    )
    return _minding_the_edge(result, x, verdict)


def _column(result: Result, x: Axis, index: int) -> pd.DataFrame:
    opponents = len(result.matchups) // len(x.values)
    return result.matchups.iloc[index * opponents : (index + 1) * opponents]


def _names(x: Axis, indices: tuple[int, ...]) -> str:
    return listed([as_text(x.values[index]) for index in indices])


def _head_to_head(result: Result, x: Axis, index: int) -> SweepVerdict | None:
    """Where the values meet each other and one is unbeaten, its own cells say who is tied."""
    experiment, cells = result.experiment, _column(result, x, index)
    meet = sum(matchup.is_self_play for matchup in experiment.matchups) == len(x.values) > 1
    if not meet or experiment.together or len(experiment.sides) > 2 or (cells["high"] < 0).any():
        return None
    own = x.values[index]
    others = [cell for cell in cells.to_dict("records") if cell["y"] != own]
    close = [cell["y"] for cell in others if not cell["low"] > 0]
    tied = tuple(place for place, value in enumerate(x.values) if value in close)
    named = f"{x.parameter}={as_text(own)}"
    if len(close) == len(others):
        sentence = f"No value is surely best: {named} leads, but is tied with every other one."
    elif close:
        sentence = (
            f"{named} is best: no other value here surely beats it. Tied with it head to head, "
            f"within the noise: {listed(list(map(as_text, close)))}."
        )
    else:
        cell = min(others, key=lambda each: each["mean"])
        sentence = (
            f"{named} is best: it beats every other value here head to head, and the closest, "
            f"{as_text(cell['y'])}, by {amount(cell['mean'], cell['low'], cell['high'])} "
            f"{result.unit} a round."
        )
    return SweepVerdict(sentence, Best(index, tied), HEAD_TO_HEAD)


def _ranked(result: Result, x: Axis, best: Best, criterion: Criterion) -> SweepVerdict:
    experiment, cells = result.experiment, _column(result, x, best.index)
    worst = cells.iloc[int(cells["mean"].to_numpy().argmin())]
    score = f"{signed(worst['mean'], worst['low'], worst['high'])} {result.unit} a round"
    if experiment.y is None or experiment.together:
        how, place, measure = "", "point", "score"
        score += f" against {listed(list(dict.fromkeys(worst['strategies'][1:])))}"
        if experiment.together:
            how = " with both in step"
    elif criterion == "average":
        how, place, measure = " on average", "cell", "average over its column"
        mean, _, low, high = map(float, block_mean(result.blocks[cells["matchup"]].mean(axis=0)))
        score = f"{signed(mean, low, high)} {result.unit} a round over these opponents"
    else:
        how, place, measure = " at its worst", "cell", "worst cell"
        score += f", against {experiment.y.parameter}={as_text(worst['y'])}"

    named = f"{x.parameter}={as_text(x.values[best.index])}"
    if len(x.values) == 1:
        return SweepVerdict(f"{named}, the only value tried, scores{how} {score}.")
    if len(best.tied) == len(x.values) - 1:
        sentence = (
            f"No value is surely best{how}. {named} leads with {score}, but all the others are "
            "tied with it, within the noise."
        )
    elif best.tied:
        tied = f"Tied with it{how}, within the noise: {_names(x, best.tied)}."
        sentence = f"{named} is best{how}: {score}. {tied}"
    else:
        sentence = f"{named} is best{how}: {score}. No other value is tied with it."
    return SweepVerdict(sentence, best, RANKED.format(place=place, score=measure))


def _minding_the_edge(result: Result, x: Axis, verdict: SweepVerdict) -> SweepVerdict:
    declared, best = parameter_of(result, x), verdict.best
    numbers = sorted(Decimal(str(value)) for value in x.values if type(value) in (int, float))
    if not isinstance(declared, Integer | Real) or best is None or len(numbers) < 2:
        return verdict
    if len(best.tied) == len(x.values) - 1 or isinstance(value := x.values[best.index], str):
        return verdict
    low, high, own = (Decimal(str(each)) for each in (declared.low, declared.high, value))
    if own == numbers[0] > low:
        end, step = "lowest", numbers[0] - numbers[1]
    elif own == numbers[-1] < high:
        end, step = "highest", numbers[-1] - numbers[-2]
    else:
        return verdict
    further = (own + step * count for count in range(1, min(len(numbers), 5)))
    beyond = [each for each in further if low <= each <= high] or [low if step < 0 else high]
    values = tuple(declared.read(str(each)) for each in sorted([*numbers, *beyond]))
    wider = x.model_copy(update={"values": values})
    hint = (
        f"It is the {end} value tried, so a better one may lie beyond it: try {axis_text(wider)}."
    )
    return replace(verdict, sentence=f"{verdict.sentence} {hint}", wider=wider)
