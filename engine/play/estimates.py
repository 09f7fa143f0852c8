"""From tallies to estimates with their intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.analysis import intervals, stopping
from engine.analysis.intervals import Estimate, Floats, Sums
from engine.kernel.records import BLOCKS, PAYOFF, SUMS, TABLE_SIDE
from engine.model import measures
from engine.model.experiment import Experiment
from engine.model.measures import Measure
from engine.play.chunk import Chunk

HEADLINE_MEASURES = tuple(
    each.name for each in (measures.PAYOFF, measures.WON, measures.TURNS, measures.GAME_WON)
)
Columns = dict[str, Floats]


def _columns(rows: pd.DataFrame) -> Columns:
    return {name: rows[name].to_numpy(np.float64) for name in SUMS}


def _sums(columns: Columns) -> Sums:
    return Sums(*(columns[name] for name in Sums._fields))


def _first_side(tallies: pd.DataFrame, measure: Measure, matchups: Sequence[int]) -> Columns:
    side = 0 if measure.per_side else TABLE_SIDE
    rows = tallies[(tallies["measure"] == measure.name) & (tallies["side"] == side)]
    return _columns(rows.set_index("matchup")[list(SUMS)].reindex(list(matchups), fill_value=0))


@np.errstate(divide="ignore", invalid="ignore")
def _payoff(experiment: Experiment, matchups: Sequence[int], columns: Columns) -> Estimate:
    """Only a strategy against itself is sure to cancel; elsewhere a round might yet turn over."""
    differs = np.array([not experiment.matchups[index].is_self_play for index in matchups])
    swing = differs * np.maximum(2 * np.sqrt(columns["squares"] / columns["count"]), 1)
    if experiment.until is not None and experiment.until.goal == "decided":
        return stopping.running_mean(_sums(columns), swing)
    return Estimate(*(part / experiment.scale for part in intervals.mean(_sums(columns), swing)))


def headlines(
    experiment: Experiment, tallies: pd.DataFrame, matchups: Sequence[int]
) -> pd.DataFrame:
    """The first strategy's main figures, a row for each matchup."""
    payoff = _first_side(tallies, measures.PAYOFF, matchups)
    estimate = _payoff(experiment, matchups, payoff)
    table = {"matchup": matchups, "rounds": payoff["count"].astype(np.int64), **estimate._asdict()}
    others = {"win_rate": measures.WON, "turns": measures.TURNS}
    if experiment.whole_games:
        others["game_win_rate"] = measures.GAME_WON
    for name, measure in others.items():
        sums = _sums(_first_side(tallies, measure, matchups))
        value, _, low, high = (intervals.rate if measure.kind == "rate" else intervals.mean)(sums)
        table |= {name: value, f"{name}_low": low, f"{name}_high": high}
        if measure is measures.GAME_WON:
            table["games"] = sums.count.astype(np.int64)
    if experiment.until is not None and experiment.until.goal == "decided":
        table["verdict"] = stopping.verdicts(estimate, experiment.until.points)
    return pd.DataFrame(table)


@np.errstate(divide="ignore", invalid="ignore")
def estimates(tallies: pd.DataFrame, measure: Measure, *, as_share: bool = False) -> pd.DataFrame:
    """A row for each matchup, side and bucket in which the measure was noted.

    `as_share` asks in what share of the rounds it was noted, whatever its kind.
    """
    rows = tallies[tallies["measure"] == measure.name].sort_values(["matchup", "side", "bucket"])
    own = _columns(rows)
    spread = np.full(len(rows), np.nan)
    if as_share or measure.kind == "share":
        rounds = _first_side(tallies, measures.PAYOFF, rows["matchup"].tolist())
        estimate = intervals.rate(
            Sums(
                count=rounds["count"],
                total=own["count"],
                count_count=rounds["count_count"],
                count_total=own["count_rounds"],
                total_total=own["count_count"],
            )
        )
    elif measure.kind == "rate":
        estimate = intervals.rate(_sums(own))
    else:
        estimate = intervals.mean(_sums(own))
        spread = np.sqrt(np.maximum(own["squares"] / own["count"] - estimate.mean**2, 0))
    keys = rows[["matchup", "side", "bucket", "count"]].reset_index(drop=True)
    return keys.assign(**estimate._asdict(), deviation=spread)


def block_means(tallies: pd.DataFrame, matchups: int) -> Floats:
    """[matchup, block], for the blocks that every matchup has reached.

    Each is scaled by its share of the rounds, so that the blocks average to the matchup's mean.
    """
    rows = tallies[(tallies["measure"] == measures.BLOCK_PAYOFF.name) & (tallies["side"] == 0)]
    counts, totals = np.zeros((2, matchups, BLOCKS))
    where = rows["matchup"].to_numpy(), rows["bucket"].to_numpy()
    counts[where], totals[where] = rows["count"], rows["total"]
    reached = (counts > 0).all(axis=0)
    counts, totals = counts[:, reached], totals[:, reached]
    if not reached.any():
        return np.asarray(totals)
    mean = totals.sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True)
    return np.asarray(mean + (totals - mean * counts) / counts.mean(axis=1, keepdims=True))


class Judge:
    """Follows each matchup's payoff and says when it has reached the experiment's goal."""

    def __init__(self, experiment: Experiment, stored: pd.DataFrame | None) -> None:
        self._experiment = experiment
        everyone = range(len(experiment.matchups))
        self._sums = np.zeros((len(everyone), len(SUMS)), np.int64)
        if stored is not None:
            self._sums.T[:] = list(_first_side(stored, measures.PAYOFF, everyone).values())

    def add(self, chunk: Chunk) -> None:
        self._sums[chunk.matchup] += chunk.sums[chunk.cells == PAYOFF][0]

    def is_settled(self, matchup: int) -> bool:
        until = self._experiment.until
        if until is None:
            return False
        columns = dict(zip(SUMS, self._sums[[matchup]].T.astype(np.float64), strict=True))
        estimate = _payoff(self._experiment, [matchup], columns)
        if until.goal == "precision":
            return bool(estimate.high[0] - estimate.mean[0] <= until.points)
        return stopping.verdicts(estimate, until.points) != ["undecided"]
