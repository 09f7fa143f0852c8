"""Which of the first strategy's values is best, in words that agree with the sweep's cells."""

from dataclasses import replace
from typing import Literal

import numpy as np

from knocklab.analysis.best import Best
from knocklab.kernel.records import Array
from knocklab.play.result import Result
from knocklab.verdicts.axes import Told, axes_of, is_duel, runs
from knocklab.verdicts.grid_verdict import MOST_SPELLED_OUT, SweepVerdict, grid_verdict
from knocklab.verdicts.names import names_in
from knocklab.verdicts.scales import Scale
from knocklab.verdicts.words import capital, listed

Criterion = Literal["worst", "average"]

HEAD_TO_HEAD = (
    "The headline and the cells answer one question: does a value beat another head to head? "
    "A value is tied with the best if their own cell has no sure winner."
)
RANKED = (
    "Each {place} asks whether the player is ahead there. The headline asks another thing: which "
    "value has the highest {score}. It calls those tied that may yet turn out to have it."
)


def sweep_verdict(
    result: Result, criterion: Criterion = "worst", scale: Scale | None = None
) -> SweepVerdict:
    """By payoffs, unless `scale` is another."""
    scale = scale or Scale.of_payoffs(result)
    if not result.matchups["rounds"].all():
        return SweepVerdict("Not every matchup has been played yet.")
    if all(matchup.is_self_play for matchup in result.experiment.matchups):
        return SweepVerdict(
            "Each value meets only itself here, so nobody is ever ahead. "
            "To find a best value, give the opponent other values or another strategy."
        )
    if result.blocks.shape[-1] < 2:
        return SweepVerdict("Too few rounds to name a best value.")
    if not is_duel(result.experiment):
        return grid_verdict(result, scale)
    x = axes_of(result)[0]
    grid = np.arange(len(scale.cells)).reshape(len(x.values), -1)
    if scale.is_flat(grid):
        return SweepVerdict(
            f"{x.noun} makes no difference here: all its values score exactly the same.",
            method=f"What it sets: {x.declared.help}" if x.declared else "",
        )
    best = scale.best(grid, on_average=criterion == "average")
    verdict = (
        criterion == "worst" and _head_to_head(result, scale, x, grid, best.index)
    ) or _ranked(result, scale, grid[best.index], best, criterion)
    if verdict.best is None or (edge := x.edge(verdict.best)) is None:
        return verdict
    hint = f"It is the {edge.end} value tried, so a better one may lie beyond."
    return replace(verdict, sentence=f"{verdict.sentence} {hint}", wider={"x": edge.wider})


def _tied(x: Told, best: Best) -> str:
    """Many values are told as ranges, so that a headline stays short."""
    tied, stretches = best.tied, runs([best.index, *best.tied])
    if len(tied) <= MOST_SPELLED_OUT:
        told = listed([x.said(x.values[index]) for index in tied])
    elif not x.is_number_line:
        told = listed([x.short(x.values[index]) for index in tied])
    elif len(stretches) <= MOST_SPELLED_OUT:
        told = listed([x.between(*it) for it in stretches if it != (best.index, best.index)])
    else:
        told = f"{len(tied)} values from {x.between(min(tied), max(tied))}"
    return f"Too close to it to call: {told}."


def _head_to_head(
    result: Result, scale: Scale, x: Told, grid: Array, index: int
) -> SweepVerdict | None:
    """Where the values meet each other and one is unbeaten, its own cells say who is tied."""
    experiment, matchups = result.experiment, result.experiment.matchups
    meet = sum(matchup.is_self_play for matchup in matchups) == len(x.values) > 1
    if not (meet and experiment.y) or experiment.together or len(experiment.sides) > 2:
        return None
    y = axes_of(result)[1]
    cells = {
        y.values[place]: at for place, at in enumerate(grid[index]) if not matchups[at].is_self_play
    }
    if any(scale.figures[at, 2] < scale.even for at in cells.values()):
        return None
    close = [value for value, at in cells.items() if scale.is_unsure[at]]
    tied = tuple(place for place, value in enumerate(x.values) if value in close)
    named = x.said(x.values[index])
    if len(close) == len(cells):
        sentence = f"No value is surely best: {named} is too close to every other one to call."
    elif close:
        sentence = (
            f"{capital(named)} comes out on top, and no other value here surely beats it. "
            f"{_tied(x, Best(index, tied))}"
        )
    else:
        value, at = min(cells.items(), key=lambda cell: scale.figures[cell[1], 0])
        sentence = (
            f"{capital(named)} is best: it beats every other value here. Even the closest, "
            f"{x.said(value)}, is beaten {scale.margin(scale.figures[at])}."
        )
    best = Best(index, tied) if len(close) < len(cells) else None
    return SweepVerdict(sentence, best, HEAD_TO_HEAD)


def _ranked(
    result: Result, scale: Scale, column: Array, best: Best, criterion: Criterion
) -> SweepVerdict:
    experiment, (x, *y) = result.experiment, axes_of(result)
    worst = int(column[scale.figures[column, 0].argmin()])
    score, hardest = scale.scoring(scale.figures[worst]), experiment.matchups[worst]
    if not y or experiment.together:
        title, place, measure = "best", "point", "score"
        others = names_in(result).of_all(hardest.labels)[1:]
        score += f" against {listed(list(dict.fromkeys(others)))}"
        score = "breaks even against itself" if hardest.is_self_play else score
    elif criterion == "average":
        title, place, measure = "best on average", "cell", "average over its column"
        score = f"{scale.scoring(scale.average(column))} over these opponents"
    else:
        title, place, measure = "safest", "cell", "worst cell"
        score += f" against its hardest opponent, {y[0].said(y[0].values[worst - column[0]])}"
    named, method = x.said(x.values[best.index]), RANKED.format(place=place, score=measure)
    if len(x.values) == 1:
        return SweepVerdict(f"{capital(named)}, the only value tried, {score}.")
    if len(best.tied) == len(x.values) - 1:
        sentence = (
            f"No value is surely {title}: all are too close to call. {capital(named)} {score}."
        )
        return SweepVerdict(sentence, None, method)
    sentence = f"{capital(named)} {'looks' if best.tied else 'is'} {title}: it {score}."
    tied = f" {_tied(x, best)}" * bool(best.tied)
    return SweepVerdict(sentence + tied, best, method)
