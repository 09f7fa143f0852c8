"""A tournament's standings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any, cast

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from knocklab.analysis.intervals import Estimate, Floats, t_quantile
from knocklab.analysis.ranking import Field, Ordered, ranks, square, tied_for_best
from knocklab.analysis.ratings import Ratings, pooled
from knocklab.model.errors import InputError
from knocklab.model.league import Forfeit
from knocklab.model.limits import MAX_FIELD
from knocklab.play.estimates import is_until_decided
from knocklab.play.result import Result, records
from knocklab.verdicts import words
from knocklab.verdicts.imported_ratings import League
from knocklab.verdicts.names import names_in

RANKS_HELP = (
    "★ Tied for best: the true best is among these 95 times in 100. A range after a rank shows how "
    "far luck could have moved it, for all entries at once."
)
OWN_HELP = "Own decisions: the share that a bot made itself. Its base made the rest."
STOPPED_PAIRS = (
    "Each pair stopped once it was decided, which exaggerates the scores. For their sizes, play a "
    "fixed number of rounds."
)
NASH_HELP = (
    "A duplicated entry moves the score against the rest, but hardly ever the score against the "
    "Nash mix. An entry is dominated when another does surely better against everyone."
)


@dataclass(frozen=True, eq=False)
class Ranking:
    names: list[str]  # labels, as in JSON
    field: Field | None  # None for a league that is ranked by its ratings
    standings: pd.DataFrame  # best first; the index is the entry's place in `names`
    pairs: pd.DataFrame  # what `first` wins from `second`, and a matchup that shows it
    unit: str  # of a score
    method: list[str]  # sentences on what is unusual about it
    has_only_outcomes: bool = False  # wins, draws and losses
    inseparable: Sequence[str] = ()  # the best, with the partners that they never parted from
    forfeits: tuple[Forfeit, ...] = ()
    shown: Sequence[str] = ()  # the names as people say them
    is_imported: bool = False
    is_biased: bool = False  # its pairs stopped once they were decided

    @property
    def by_elo(self) -> bool:
        return self.field is None and self.has_only_outcomes

    @property
    def with_forfeits(self) -> pd.DataFrame:
        """The standings, and below them each forfeit with its cause."""
        whole = self.standings.select_dtypes(["int64", bool]).convert_dtypes().dtypes.to_dict()
        out = pd.DataFrame(
            [(it.strategy, it.cause) for it in self.forfeits],
            columns=["strategy", "forfeit"],
            dtype="str",
        )
        return pd.concat([self.standings.astype(whole), out], ignore_index=True)

    @property
    def cycles(self) -> list[list[str]]:
        found = self.field.cycles if self.field else []
        return [[self.names[entry] for entry in cycle] for cycle in found]

    def as_json(self) -> dict[str, Any]:
        return {"ranking": records(self.standings), "cycles": self.cycles}

    @property
    def help(self) -> str:
        return " ".join([RANKS_HELP, *self.method, *[NASH_HELP] * bool(self.field)])

    @property
    def verdict(self) -> str:
        top, name = self.standings.iloc[0], self.shown[self.standings.index[0]]
        mean, low, high = top[["score", "low", "high"]]
        how = "with a margin of" if self.is_imported else "scoring"
        score = f", {how} {words.worth(mean, low, high, self.unit, '+')} against the rest"
        if self.by_elo:
            mean, low, high = (top[f"elo{end}"] for end in words.ENDS)
            score = f", with {words.worth(mean, low, high, 'Elo', '+')}"
        score *= not self.is_biased
        tied = [self.shown[entry] for entry in self.standings.query("tied_for_best").index]
        if len(tied) == 1:
            return f"{name} is best{score}."
        if tied == self.inseparable:
            return f"{words.listed(tied)}, who always played together, are best{score}."
        others = "Also in the running" if self.is_imported else "Tied with it"
        return f"Too close to call: {name} leads{score}. {others}: {words.listed(tied[1:])}."

    @property
    def cycle_sentences(self) -> list[str]:
        cycles = ([*cycle, cycle[0]] for cycle in (self.field.cycles if self.field else []))
        return [" beats ".join(self.shown[entry] for entry in cycle) + "." for cycle in cycles]

    def _table(self, texts: Callable[[dict[Any, Any]], dict[str, str]]) -> pd.DataFrame:
        rows = self.standings.to_dict("index").items()
        heading = "Name" if self.is_imported else "Strategy"
        return pd.DataFrame(
            {
                "Rank": f"{row['rank']}"
                + f" ({row['rank_low']}–{row['rank_high']})" * (row["rank_low"] < row["rank_high"]),
                heading: self.shown[cast(int, entry)] + " ★" * row["tied_for_best"],
                **texts(row),
            }
            for entry, row in rows
        )

    @property
    def readable(self) -> pd.DataFrame:
        """The standings as text."""

        def texts(row: dict[Any, Any]) -> dict[str, str]:
            found = {}
            if not self.by_elo:
                found["Against the rest"] = words.signed(row["score"], row["low"], row["high"])
            if pd.notna(row.get("elo")):
                found["Elo"] = words.signed(*_figure(row, "elo"))
            if "wins" in row:
                found["Won–drawn–lost"] = "{wins:,}–{draws:,}–{losses:,}".format(**row)
            if "own_share" in row:
                found["Own decisions"] = words.percent(*_figure(row, "own_share"), 0)
            return found

        return self._table(texts)

    def record_of(self, entry: int) -> pd.DataFrame:
        """Against each opponent, as text. The best come first."""
        met = self.both_ways.query("first == @entry").set_index("second")
        met = met.loc[self.standings.index.intersection(met.index)]
        records = met[["wins", "draws", "losses"]].to_numpy()
        return pd.DataFrame(
            {
                "Against": [self.shown[other] for other in met.index],
                "Won–drawn–lost": ["{:,}–{:,}–{:,}".format(*each) for each in records],
                "Margin a game": list(map(words.signed, met["mean"], met["low"], met["high"])),
            }
        )

    @property
    def both_ways(self) -> pd.DataFrame:
        """The pairs, and then each as its second saw it."""
        swapped = {"first": "second", "low": "high", "wins": "losses"}
        turned = self.pairs.rename(columns=swapped | {it: key for key, it in swapped.items()})
        turned[["mean", "low", "high"]] *= -1
        return pd.concat([self.pairs, turned], ignore_index=True)

    @property
    def in_theory(self) -> pd.DataFrame:
        """The same for what game theory adds. It is empty where only ratings are known."""
        shown = dict(zip(self.names, self.shown, strict=True))

        def texts(row: dict[Any, Any]) -> dict[str, str]:
            return {
                "Share of the Nash mix": words.percent(*_figure(row, "nash"), 0),
                "Against that mix": words.signed(*_figure(row, "nash_score")),
                "Dominated by": words.listed([shown[each] for each in row["dominated_by"]], 3),
            }

        return self._table(texts).drop(columns="Rank") if self.field else pd.DataFrame()


def _figure(row: dict[Any, Any], name: str) -> tuple[float, float, float]:
    return row[name], row[f"{name}_low"], row[f"{name}_high"]


def _is_full(result: Result) -> bool:
    """Every pair needs two observations for an interval."""
    experiment = result.experiment
    return (
        len(experiment.sides) <= MAX_FIELD
        and not ((imported := experiment.imported) and (imported.met or imported.seats))
        and bool(result.matchups["stderr"].notna().all())
    )


def is_rankable(result: Result) -> bool:
    experiment = result.experiment
    return experiment.is_round_robin and (
        _is_full(result) or (bool(experiment.imported) and League(result).is_connected)
    )


def _by_pair(result: Result, values: Floats) -> Floats:
    """From a row for each matchup to one for each pair.

    At a larger table each is alone among copies of the other once, and half the difference counts.
    """
    experiment = result.experiment
    if not experiment.players:
        return values
    size = len(experiment.sides)
    both = np.zeros((size, size, *values.shape[1:]))
    both[*np.array(experiment.pairs).T] = values
    return np.asarray((both - both.swapaxes(0, 1))[np.triu_indices(size, 1)] / 2)


def _is_pooled(result: Result) -> bool:
    """A pair whose few games all ended alike shows no spread, so the league's is mixed in."""
    return bool(result.experiment.imported and (result.matchups["stderr"] == 0).any())


def field_of(result: Result) -> Field:
    size, table = len(result.experiment.sides), result.matchups
    # A pair whose deals all came out alike still has its doubt, as a source of its own.
    doubt = ((table["high"] - table["mean"]) / 2).where(table["stderr"] == 0, 0).to_numpy()
    if result.experiment.imported:
        # Rows are taken as independent. An entry's games give it its degrees of freedom.
        games, stderr = table["rounds"].to_numpy(float), table["stderr"].to_numpy()
        own = games - 1
        if _is_pooled(result):
            stderr, own = np.sqrt(pooled(stderr**2 * games * own, own) / games), games
        noise = np.diag(stderr if stderr.any() else doubt / np.sqrt(size - 1))
        degrees = min(np.abs(square(own, size)).sum(axis=1).min(), (games - 1).sum())
    else:
        blocks = result.blocks
        degrees = blocks.shape[1] - 1
        noise = (blocks - blocks.mean(axis=1, keepdims=True)) / np.sqrt(degrees * (degrees + 1))
        noise = np.hstack([noise, np.diag(doubt)[:, doubt > 0]])
    means, noise = (_by_pair(result, each) for each in (table["mean"].to_numpy(), noise))
    return Field(square(means, size), square(noise, size), float(degrees))


def _pairs(result: Result, field: Field | None) -> pd.DataFrame:
    first, second = np.array(result.experiment.pairs).T
    table = result.matchups[["matchup", "mean", "low", "high"]].assign(first=first, second=second)
    if field and (result.experiment.players or _is_pooled(result)):
        mean = field.matrix[first, second]
        half = t_quantile(field.degrees) * np.linalg.norm(field.noise[first, second], axis=-1)
        table = table.assign(mean=mean, low=mean - half, high=mean + half)
    return table.query("first < second")


def ranking_of(result: Result) -> Ranking:
    if not result.experiment.is_round_robin:
        raise InputError(f"Experiment {result.id} is no tournament, so it has no ranking.")
    if not is_rankable(result):
        raise InputError("Too few rounds to rank: every pair needs two deals or more.")
    ranking, league = _ranking(result), result.league
    if league.own_shares:
        labels = [result.experiment.sides[entry].label for entry in ranking.standings.index]
        shares = np.array([league.own_shares.get(label, [np.nan] * 3) for label in labels])
        columns = {f"own_share{end}": it for end, it in zip(words.ENDS, shares.T, strict=True)}
        standings, method = ranking.standings.assign(**columns), [*ranking.method, OWN_HELP]
        ranking = replace(ranking, standings=standings, method=method)
    experiment, is_biased = result.experiment, is_until_decided(result.experiment)
    return replace(
        ranking,
        forfeits=league.forfeits,
        shown=names_in(result).by_seat([side.label for side in experiment.sides]),
        is_imported=bool(experiment.imported),
        is_biased=is_biased,
        method=[*ranking.method, *[STOPPED_PAIRS] * is_biased],
    )


def _columns(name: str, figure: Estimate) -> dict[str, Floats]:
    return {name: figure.mean, f"{name}_low": figure.low, f"{name}_high": figure.high}


def _standings(names: list[str], entries: Ordered) -> pd.DataFrame:
    scores, (rank, low, high) = entries.scores, ranks(entries)
    nash = against_mix = Estimate(*np.full((4, len(names)), np.nan))
    dominators: list[list[int]] = [[] for _ in names]
    if isinstance(entries, Field):
        nash, dominators = entries.nash, entries.dominators
        against_mix = entries.against(nash.mean)
    return pd.DataFrame(
        {
            "strategy": names,
            "rank": rank,
            "rank_low": low,
            "rank_high": high,
            "score": scores.mean,
            "stderr": scores.stderr,
            "low": scores.low,
            "high": scores.high,
            "tied_for_best": tied_for_best(entries),
            **_columns("nash", nash),
            **_columns("nash_score", against_mix),
            "dominated_by": [[names[entry] for entry in found] for found in dominators],
        }
    )


@cached(
    LRUCache(4),
    lambda it: (it.experiment.description, it.id, it.body, len(it.tallies), *it.deals),
    Lock(),
)
def _ranking(result: Result) -> Ranking:
    experiment, field = result.experiment, field_of(result) if _is_full(result) else None
    names = words.distinct([side.label for side in experiment.sides])
    league, method = League(result), []
    standings = _standings(names, entries := field or league.ratings)
    pairs, best, is_plain = _pairs(result, field), [], False
    if experiment.imported and league.outcomes is not None:
        standings = standings.assign(**_columns("elo", league.elo), **league.records)
        pairs[["wins", "draws", "losses"]] = league.outcomes.T.astype(np.int64)
        method, is_plain = league.method(is_full=field is not None), league.has_only_outcomes
    if experiment.players:
        method = [
            f"At tables of {experiment.players}, each of a pair plays alone among copies of the "
            "other. Half the difference between the two results counts."
        ]
    standings = standings.sort_values("rank", kind="stable")
    if isinstance(entries, Ratings):
        is_alike = np.isclose(entries.covariance, entries.covariance[standings.index[0]], atol=0)
        best = [names[entry] for entry in np.flatnonzero(is_alike.all(axis=1))]
    return Ranking(names, field, standings, pairs, result.unit, method, is_plain, best)
