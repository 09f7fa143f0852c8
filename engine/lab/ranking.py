"""A tournament's standings."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from engine.analysis.ranking import Field, square
from engine.lab import words
from engine.lab.result import Result, records
from engine.model.errors import InputError


@dataclass(frozen=True, eq=False)
class Ranking:
    names: list[str]
    field: Field
    standings: pd.DataFrame  # best first; the index is the entry's place in `names`
    unit: str

    @property
    def cycles(self) -> list[list[str]]:
        return [[self.names[entry] for entry in cycle] for cycle in self.field.cycles]

    def as_json(self) -> dict[str, Any]:
        return {"ranking": records(self.standings), "cycles": self.cycles}

    @property
    def verdict(self) -> str:
        top = self.standings.iloc[0]
        score = (
            f"{words.signed(*top[['score', 'low', 'high']])} {self.unit} a round against the rest"
        )
        tied = self.standings[self.standings["tied_for_best"]]["strategy"].tolist()[1:]
        if not tied:
            return f"{top['strategy']} is best, with {score}."
        names = words.listed(tied)
        return f"{top['strategy']} leads with {score}. Tied with it, within the noise: {names}."

    @property
    def cycle_sentences(self) -> list[str]:
        return [" beats ".join([*cycle, cycle[0]]) + "." for cycle in self.cycles]

    @property
    def readable(self) -> pd.DataFrame:
        """The standings as text."""
        rows = [
            {
                "Rank": f"{row['rank']}"
                + f" ({row['rank_low']}–{row['rank_high']})" * (row["rank_low"] < row["rank_high"]),
                "Strategy": row["strategy"] + " ★" * row["tied_for_best"],
                "Against the rest": words.signed(row["score"], row["low"], row["high"]),
                "Share of the Nash mix": words.percent(
                    row["nash"], row["nash_low"], row["nash_high"], 0
                ),
                "Against that mix": words.signed(*(row[f"nash_score{end}"] for end in words.ENDS)),
                "Dominated by": words.listed(row["dominated_by"], 3),
            }
            for row in self.standings.to_dict("records")
        ]
        return pd.DataFrame(rows)


def is_rankable(result: Result) -> bool:
    """Every pair needs two observations for an interval."""
    return result.experiment.is_round_robin and bool(result.matchups["stderr"].notna().all())


def _field(result: Result) -> Field:
    size, table = len(result.experiment.sides), result.matchups
    # A pair whose deals all came out alike still has its doubt, as a source of its own.
    doubt = ((table["high"] - table["mean"]) / 2).where(table["stderr"] == 0, 0).to_numpy()
    if result.experiment.imported:
        # Rows are taken as independent. An entry's rounds give it its degrees of freedom.
        noise = np.diag(table["stderr"] + doubt)
        degrees = np.abs(square(table["rounds"].to_numpy(float) - 1, size)).sum(axis=1).min()
    else:
        blocks = result.blocks
        degrees = blocks.shape[1] - 1
        noise = (blocks - blocks.mean(axis=1, keepdims=True)) / np.sqrt(degrees * (degrees + 1))
        noise = np.hstack([noise, np.diag(doubt)[:, doubt > 0]])
    return Field(square(table["mean"].to_numpy(), size), square(noise, size), float(degrees))


def ranking_of(result: Result) -> Ranking:
    if not result.experiment.is_round_robin:
        raise InputError(f"Experiment {result.id} is no tournament, so it has no ranking.")
    if not is_rankable(result):
        raise InputError("Too few rounds to rank: every pair needs two deals or more.")
    return _ranking(result)


@cached(
    LRUCache(4), lambda result: (result.experiment.description, result.id, *result.deals), Lock()
)
def _ranking(result: Result) -> Ranking:
    field, names = _field(result), words.distinct([side.label for side in result.experiment.sides])
    scores, nash, (rank, low, high) = field.scores, field.nash, field.ranks
    against_mix = field.against(nash.mean)
    standings = pd.DataFrame(
        {
            "strategy": names,
            "rank": rank,
            "rank_low": low,
            "rank_high": high,
            "score": scores.mean,
            "stderr": scores.stderr,
            "low": scores.low,
            "high": scores.high,
            "tied_for_best": field.tied_for_best,
            "nash": nash.mean,
            "nash_low": nash.low,
            "nash_high": nash.high,
            "nash_score": against_mix.mean,
            "nash_score_low": against_mix.low,
            "nash_score_high": against_mix.high,
            "dominated_by": [[names[entry] for entry in found] for found in field.dominators],
        }
    )
    return Ranking(names, field, standings.sort_values("rank", kind="stable"), result.unit)
