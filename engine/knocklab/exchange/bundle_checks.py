"""Whether an experiment from a bundle holds together. Only a replay can show that it is true."""

from math import comb, prod

import numpy as np
import pandas as pd

from knocklab.games import FOLDERS
from knocklab.kernel.records import (
    BLOCKS,
    MAX_PAYOFF,
    TABLE_SIDE,
    Array,
)
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.measures import (
    BLOCK_PAYOFF,
    PAYOFF,
    PAYOFF_SPREAD,
    SEAT_PAYOFF,
    TURNS,
    WON,
    Measure,
)
from knocklab.play.estimates import is_brief
from knocklab.play.result import Result


def damaged(cause: str) -> InputError:
    return InputError(f"This bundle is damaged: {cause}.")


def check_specification(id: str, experiment: Experiment) -> None:
    if experiment.id != id:
        raise damaged("its specification does not match its id")
    lengths = [len(axis.values) for axis in (experiment.x, experiment.y) if axis]
    players = [n for axis in experiment.axes if axis.varies == "players" for n in axis.values]
    most_sides = limits.MAX_FIELD if experiment.is_round_robin else TABLE_SIDE
    most_sides = limits.MAX_IMPORTED_NAMES if experiment.imported else most_sides
    players += [] if experiment.players is None else [experiment.players]
    met = list((experiment.imported and experiment.imported.met) or ())
    every = range(comb(len(experiment.sides), 2))
    if met != sorted(set(met)) or not all(place in every for place in met):
        raise damaged("its list of pairs that met does not match its list of names")
    if not (
        1
        <= (max(lengths, default=1) if experiment.together else prod(lengths))
        <= limits.MAX_MATCHUPS
        and (not experiment.together or len(set(lengths)) == 1 < len(lengths))
        and (experiment.kind == "sweep") == (experiment.x is not None)
        and experiment.entrants is None
        and 2 <= len(experiment.sides) <= most_sides
        and all(count in range(2, TABLE_SIDE + 1) for count in players)
        and len(met or every) <= limits.MAX_IMPORTED_PAIRS
        and 1 <= experiment.deals <= limits.MAX_ROUNDS
        and 0 <= experiment.keep <= limits.MAX_ROUNDS
        and 0 <= experiment.seed <= limits.MAX_SEED
    ):
        raise damaged("its specification is past Knocklab's limits")
    outline = experiment.outline
    if outline and (outline.name != experiment.game or outline.name in FOLDERS):
        raise damaged("it describes another game than its own")
    if not (experiment.game in FOLDERS or experiment.imported or outline):
        raise InputError("This bundle is of a game that this Knocklab lacks. Upgrade Knocklab.")


def check_keys(result: Result, rounds: pd.DataFrame) -> None:
    experiment, tallies = result.experiment, result.tallies
    last = len(experiment.matchups) - 1
    rotations = np.array([each.rotations for each in experiment.matchups])
    sides = np.maximum(rotations, 2)
    fits = bool(
        tallies["matchup"].between(0, last).all()
        and (
            tallies["side"].between(0, sides[tallies["matchup"]] - 1)
            | (tallies["side"] == TABLE_SIDE)
        ).all()
        and (tallies["count"] > 0).all()
        and rounds["matchup"].between(0, last).all()
        and rounds["rotation"].between(0, rotations[rounds["matchup"]] - 1).all()
        and (rounds[["payoff", "turns"]].abs() < 2**31).all(axis=None)
        and not tallies.duplicated(["matchup", "side", "measure", "bucket"]).any()
        and (tallies["bucket"].abs() < 2**31).all()
    )
    known = {} if experiment.imported else result.game.measures
    for name, buckets in tallies.groupby("measure")["bucket"]:
        fits &= name not in known or bool(buckets.isin(known[str(name)].buckets).all())
    size, league = len(experiment.sides), result.league
    fits &= all(each.entry < size for each in league.history)
    fits &= bool(league.tables) == bool(experiment.imported and experiment.imported.seats)
    if fit := league.tables:
        fits &= len(fit.ratings) == len(fit.records) == size
        fits &= len(fit.covariance) == comb(size + 1, 2)
    if not fits:
        raise damaged("its tables do not fit its specification")


def check_sums(result: Result, rounds: pd.DataFrame) -> None:
    """Of tables whose keys fit. It lacks the details of all its matchups, or of none."""
    experiment, deals = result.experiment, np.array(result.deals)
    planned, rotations, kept_deals = np.array(
        [(each.deals, each.rotations, each.kept_deals) for each in experiment.matchups]
    ).T
    complete = (deals > 0 if experiment.until or experiment.imported else deals == planned).all()
    kept = 0 if result.lacking else (np.minimum(deals, kept_deals) * rotations).sum()
    if (deals > planned).any() or len(rounds) != kept or (result.status == "done" and not complete):
        raise damaged("it has more or fewer rounds than its specification says")
    if result.lacking and (experiment.imported or not is_brief(result.tallies).all()):
        raise damaged("its tables do not fit its format")
    if not (experiment.imported or _sums_agree(result, rounds, deals <= kept_deals)):
        raise damaged("its sums contradict each other, or its own rounds")


def _sums_agree(result: Result, rounds: pd.DataFrame, is_whole: Array) -> bool:
    """`is_whole`, by matchup: all of its rounds are kept."""
    tallies = result.tallies

    def summed(rows: pd.DataFrame, *by: str, name: str = "total") -> "pd.Series[int]":
        return rows.groupby(["matchup", *by])[name].sum()

    def of(measure: Measure) -> pd.DataFrame:
        return tallies[tallies["measure"] == measure.name]

    def gaps(one: "pd.Series[int]", other: "pd.Series[int]") -> "pd.Series[int]":
        return one.sub(other, fill_value=0)

    payoff, blocks, spread = of(PAYOFF), of(BLOCK_PAYOFF), of(PAYOFF_SPREAD)
    if result.lacking:
        first = payoff.query("side == 0")
        sums = (gaps(summed(first, name=it), summed(blocks, name=it)) for it in ("count", "total"))
        return not any(each.any() for each in sums)
    equal = [
        gaps(summed(payoff, "side", name=name), summed(split, "side", name=name))
        for split in (blocks, spread, of(SEAT_PAYOFF))
        for name in ("count", "total", "squares")[: 2 if split is blocks else 3]
    ]
    won = summed(spread[spread["bucket"] > 0], "side", name="count")
    equal.append(gaps(summed(of(WON), "side"), won))

    own = rounds.assign(total=rounds["payoff"], bucket=rounds["deal"] % BLOCKS)
    by_deal = summed(own, "deal").pow(2).groupby("matchup").sum()
    by_rounds = [
        gaps(summed(blocks.query("side == 0"), "bucket"), summed(own, "bucket")),
        gaps(summed(payoff.query("side == 0"), name="total_total"), by_deal),
        gaps(summed(of(TURNS)), summed(own, name="turns")),
    ]
    if not result.experiment.whole_games:
        own = own.assign(bucket=own["total"].clip(-MAX_PAYOFF, MAX_PAYOFF), count=1)
        counts = (summed(it, "bucket", name="count") for it in (spread.query("side == 0"), own))
        by_rounds.append(unkept := gaps(*counts))
        equal.append(unkept.clip(upper=0))
    equal += [it[is_whole[it.index.get_level_values("matchup")]] for it in by_rounds]
    return not any(each.any() for each in equal)
