"""A sweep of whole games, read in games won and not in points."""

import numpy as np
import pandas as pd

from knocklab.analysis.best import Best
from knocklab.analysis.intervals import Floats
from knocklab.kernel.records import Array
from knocklab.model.parameters import as_text
from knocklab.play.result import Result
from knocklab.verdicts.grid_verdict import grid_verdict, is_duel
from knocklab.verdicts.sweep_verdict import Criterion, SweepVerdict
from knocklab.verdicts.words import ENDS, listed, percent

UNIT = "games won by the player, in percent above an even share"
QUESTION = "Values count as tied with the best where their intervals overlap its own."
RATES = [f"game_win_rate{end}" for end in ENDS]


def cells_of(result: Result) -> pd.DataFrame:
    """The matchups, with the lead over an even share as their mean, and the share as text."""
    table = result.matchups
    even = np.array([1 / matchup.rotations for matchup in result.experiment.matchups])
    rates = table[RATES].to_numpy(float)
    mean, low, high = 100 * (rates.T - even)
    return table.assign(
        mean=mean,
        low=low,
        high=high,
        label=[f"{rate:.0%}" for rate in rates[:, 0]],
        hover=[f"{percent(*rate)} of the games" for rate in rates],
    )


def _best(scores: Floats) -> Best:
    """Of rows of a rate and its interval."""
    best = int(scores[:, 0].argmax())
    return Best(
        best, tuple(int(n) for n in np.flatnonzero(scores[:, 2] >= scores[best, 1]) if n != best)
    )


class _Shares:
    def __init__(self, result: Result) -> None:
        self._rates = result.matchups[RATES].to_numpy(float)
        self.means = self._rates[:, 0]

    def score(self, matchup: int) -> str:
        return f"{percent(*self._rates[matchup])} of the games"

    def best(self, matchups: Array, sign: int) -> Best:
        return _best(self._rates[matchups] if sign > 0 else -self._rates[matchups][:, [0, 2, 1]])


def verdict_of(result: Result, criterion: Criterion = "worst") -> SweepVerdict:
    """Games won are not summed by blocks of deals, so values are compared by their intervals."""
    experiment, x = result.experiment, result.experiment.x
    if x is None or not result.matchups["rounds"].all():
        return SweepVerdict("Not every matchup has been played yet.")
    if not is_duel(experiment):
        sentence, marks, question = grid_verdict(result, _Shares(result))
        return SweepVerdict(sentence, question=question, marks=marks)
    rates = result.matchups[RATES].to_numpy(float).reshape(len(x.values), -1, len(RATES))
    scores = rates.min(axis=1) if criterion == "worst" else rates.mean(axis=1)
    leaders = _best(scores)
    best, tied = leaders.index, leaders.tied
    named, share = f"{x.parameter}={as_text(x.values[best])}", percent(*scores[best])
    how = ""
    if rates.shape[1] > 1:
        how = " at its worst" if criterion == "worst" else " on average"
    sentence = f"{named} wins the most games{how}: {share}."
    column = experiment.matchups[best * rates.shape[1] :][: rates.shape[1]]
    others = [n for n, matchup in enumerate(column) if not matchup.is_self_play]
    meet = criterion == "worst" and 0 < len(others) < len(column)
    if meet and rates[best, others, 0].min() > 0.5:
        closest = min(others, key=lambda n: rates[best, n, 0])
        sentence = (
            f"{named} wins the most games: it leads against every other value here, and wins "
            f"{percent(*rates[best, closest])} against the closest, "
            f"{as_text(column[closest].y or 0)}."
        )
    if tied:
        names = listed([as_text(x.values[index]) for index in tied])
        sentence += f" Tied with it, within the noise: {names}."
    return SweepVerdict(sentence, leaders, QUESTION)
