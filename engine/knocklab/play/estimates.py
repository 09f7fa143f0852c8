"""From tallies to estimates with their intervals."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knocklab.analysis import intervals, stopping
from knocklab.analysis.intervals import Estimate, Floats, Sums
from knocklab.games import GAMES
from knocklab.kernel.records import BLOCKS, PAYOFF, SUMS, TABLE_SIDE
from knocklab.model import measures
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.measures import Measure
from knocklab.play.chunk import AnyChunk, BriefChunk

HEADLINE_MEASURES = tuple(
    each.name for each in (measures.PAYOFF, measures.WON, measures.TURNS, measures.GAME_WON)
)
BRIEF_MEASURES = (*HEADLINE_MEASURES, *(name for it in GAMES.values() for name in it.outcomes))
TALLY = ["matchup", "side", "measure", "bucket"]
Columns = dict[str, NDArray[Any]]


def is_brief(tallies: pd.DataFrame) -> "pd.Series[bool]":
    """By row: whether headlines, heatmaps and rankings need it. The others are details."""
    is_block = (tallies["measure"] == measures.BLOCK_PAYOFF.name) & (tallies["side"] == 0)
    return is_block | tallies["measure"].isin(BRIEF_MEASURES)


def columns_of(tallies: pd.DataFrame) -> Columns:
    """As plain arrays: a page asks for many measures, and pandas takes milliseconds over each."""
    numbers = {name: tallies[name].to_numpy() for name in ("matchup", "side", "bucket", *SUMS)}
    return numbers | {"measure": cast(Any, tallies["measure"].array)}


def _rows(tallies: Columns, measure: Measure) -> Columns:
    own = np.flatnonzero(tallies["measure"] == measure.name)
    keys = {name: tallies[name][own] for name in ("matchup", "side", "bucket")}
    return keys | {name: tallies[name][own].astype(np.float64) for name in SUMS}


def _sums(columns: Columns) -> Sums:
    return Sums(*(columns[name] for name in Sums._fields))


def _first_side(tallies: Columns, measure: Measure, matchups: Sequence[int]) -> Columns:
    side = 0 if measure.per_side else TABLE_SIDE
    rows = _rows(tallies, measure)
    own = np.flatnonzero(rows["side"] == side)
    places = dict(zip(rows["matchup"][own].tolist(), own.tolist(), strict=True))
    picked = [places.get(matchup, -1) for matchup in matchups]  # the last is a row of zeros
    return {name: np.append(rows[name], 0.0)[picked] for name in SUMS}


@np.errstate(divide="ignore", invalid="ignore")
def payoffs(columns: Columns, differs: NDArray[Any], *, decided: bool) -> Estimate:
    """Only a strategy against itself is sure to cancel; elsewhere a round might yet turn over."""
    swing = differs * np.maximum(2 * np.sqrt(columns["squares"] / columns["count"]), 1)
    return (stopping.running_mean if decided else intervals.mean)(_sums(columns), swing)


def is_until_decided(experiment: Experiment) -> bool:
    return experiment.until is not None and experiment.until.goal == "decided"


def _payoff(experiment: Experiment, matchups: Sequence[int], columns: Columns) -> Estimate:
    is_imported = experiment.imported is not None  # its many matchups are never self-play
    differs = np.array([is_imported or not experiment.matchups[it].is_self_play for it in matchups])
    estimate = payoffs(columns, differs, decided=is_until_decided(experiment))
    return Estimate(*(part / experiment.scale for part in estimate))


def headlines(experiment: Experiment, tallies: Columns, matchups: Sequence[int]) -> pd.DataFrame:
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


def estimates(tallies: pd.DataFrame, measure: Measure, *, as_share: bool = False) -> pd.DataFrame:
    return pd.DataFrame(estimate_columns(columns_of(tallies), measure, as_share=as_share))


@np.errstate(divide="ignore", invalid="ignore")
def estimate_columns(
    tallies: Columns, measure: Measure, *, matchup: int | None = None, as_share: bool = False
) -> Columns:
    """A row for each matchup, side and bucket in which the measure was noted.

    `as_share` asks in what share of the rounds it was noted, whatever its kind.
    """
    rows = _rows(tallies, measure)
    order = np.lexsort((rows["bucket"], rows["side"], rows["matchup"]))
    if matchup is not None:
        order = order[rows["matchup"][order] == matchup]
    own = {name: values[order] for name, values in rows.items()}
    spread = np.full(len(order), np.nan)
    if as_share or measure.kind == "share":
        rounds = _first_side(tallies, measures.PAYOFF, own["matchup"].tolist())
        if (own["count"] > rounds["count"]).any():
            raise InputError(
                f"{measure.name} is noted more than once a round, so it gives no share of the "
                "rounds. `knocklab check` names the line."
            )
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
    keys = {name: own[name] for name in ("matchup", "side", "bucket")}
    return {
        **keys,
        "count": own["count"].astype(np.int64),
        **estimate._asdict(),
        "deviation": spread,
    }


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
            self._sums.T[:] = list(
                _first_side(columns_of(stored), measures.PAYOFF, everyone).values()
            )

    def add(self, chunks: list[AnyChunk]) -> None:
        for chunk in chunks:
            if isinstance(chunk, BriefChunk):
                self._sums[list(chunk.matchups)] += chunk.tallied()[:, chunk.cells == PAYOFF][:, 0]
            else:
                self._sums[chunk.matchup] += chunk.sums[chunk.cells == PAYOFF][0]

    def is_settled(self, matchup: int) -> bool:
        until = self._experiment.until
        assert until is not None
        columns = dict(zip(SUMS, self._sums[[matchup]].T.astype(np.float64), strict=True))
        estimate = _payoff(self._experiment, [matchup], columns)
        if until.goal == "precision":
            return bool(estimate.high[0] - estimate.mean[0] <= until.points)
        return stopping.verdicts(estimate, until.points) != ["undecided"]
