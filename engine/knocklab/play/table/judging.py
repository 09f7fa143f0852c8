"""From the playouts of each action to its row of advice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import ALPHA, unseen_share
from knocklab.kernel.records import Array, Record
from knocklab.model.advice import Judgement, Tried, explained, more_often
from knocklab.model.game import Game
from knocklab.model.study import Z95, Figure


class Stakes(NamedTuple):
    """Of advice that plays for the game."""

    races: int  # behind each chance
    points_a_win: float | None


def _figures(values: Array, swing: float, tail: float = ALPHA / 2) -> list[Figure]:
    """Playouts that all agree are no proof that every one would: some may differ by `swing`."""
    mean, stderr, low, high = block_mean(values, tail)
    doubt = unseen_share(values.shape[1]) * swing * (stderr < 1e-12)
    return list(map(Figure, mean.tolist(), (low - doubt).tolist(), (high + doubt).tolist()))


def _losses(values: Array, swing: float) -> list[Figure]:
    """Every action meets the same guesses, so its loss is far sharper than its mean.

    The intervals hold for all pairs at once, since the best is picked from the data.
    """
    pairs = max(len(values) * (len(values) - 1), 2)
    return [Figure.exact(0.0), *_figures(values[0] - values[1:], swing, ALPHA / pairs)]


def _wins(chances: Array, races: int) -> list[Figure]:
    """With the error of the races beside that of the guesses."""
    errors = Z95 * np.sqrt((chances * (1 - chances)).mean(axis=1) / races)
    figures = _figures(chances, 1)
    halves = np.hypot([each.high - each.value for each in figures], errors).tolist()
    return [
        Figure(value, max(value - half, 0.0), min(value + half, 1.0))
        for (value, _, _), half in zip(figures, halves, strict=True)
    ]


def _facts(game: Game, view: Record, better: Tried, worse: Tried) -> Iterable[str]:
    own = list(game.reasons.facts(view, better, worse)) if game.reasons else []
    leads = better.payoffs - worse.payoffs
    return (
        own
        or list(more_often("it wins the round", better.payoffs > 0, worse.payoffs > 0))
        or more_often("it does better", leads > 0, leads < 0, "and worse")
    )


def judged(
    game: Game, view: Record, tried: Sequence[Tried], stakes: Stakes | None
) -> list[Judgement]:
    """The best first: by the chance to win the game where that is known, and then by points."""
    tried = sorted(tried, key=lambda it: (-round(it.chances.sum(), 9), -it.payoffs.sum()))
    payoffs = np.array([each.payoffs for each in tried], float)
    swing = max(2 * np.abs(payoffs).max(), 1)
    means, losses = _figures(payoffs, swing), _losses(payoffs, swing)
    rows = [
        Judgement(game.notation.action_name(each.action), *mean, *loss, loss.low <= 0, loss)
        for each, mean, loss in zip(tried, means, losses, strict=True)
    ]
    if stakes:
        chances, rate = np.array([each.chances for each in tried]), stakes.points_a_win
        rows = [
            row._replace(
                win=win, win_loss=loss, close=loss.low <= 0, cost=loss.times(rate) if rate else cost
            )
            for row, win, loss, cost in zip(
                rows, _wins(chances, stakes.races), _losses(chances, 1), losses, strict=True
            )
        ]
    by_name = {row.action: each for row, each in zip(rows, tried, strict=True)}
    return explained(rows, lambda action: _facts(game, view, tried[0], by_name[action]))
