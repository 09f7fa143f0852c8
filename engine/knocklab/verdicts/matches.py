"""What one matchup says."""

import numpy as np
import pandas as pd

from knocklab.analysis.intervals import Sums, rate
from knocklab.model.experiment import Experiment
from knocklab.model.measures import WON
from knocklab.play.estimates import estimate_columns, is_until_decided
from knocklab.play.result import Result
from knocklab.verdicts.names import Names, names_in
from knocklab.verdicts.words import ENDS, amount, listed, percent, signed, span, worth

STOPPED_EARLY = (
    "Play stopped once it was decided, which tends to be just after a lucky run. So averages "
    "exaggerate the edge: trust the range, or play a fixed number of rounds."
)


def payoff(result: Result, mean: float, low: float, high: float) -> str:
    """For a table. The mean of a run that stopped once it was decided is biased."""
    return span(low, high, "+") if is_until_decided(result.experiment) else signed(mean, low, high)


def payoff_said(result: Result, mean: float, low: float, high: float, sign: str = "") -> str:
    """The same for a sentence."""
    return worth(mean, low, high, result.unit, sign, is_until_decided(result.experiment))


def never(result: Result, matchup: int) -> str:
    """The share of something that no round showed. That is no proof that none can."""
    deals = np.float64(max(result.matchups["rounds"][matchup] // result.experiment.rotations, 1))
    none = np.zeros(1)
    return percent(
        0.0, 0.0, float(rate(Sums(none + deals, none, none + deals, none, none)).high[0])
    )


def pairings(experiment: Experiment, names: Names) -> list[str]:
    """By matchup: who meets whom."""
    seated = [matchup.labels for matchup in experiment.matchups]
    labels = [label for each in seated for label in each]
    named = dict(zip(labels, names.of_all(labels), strict=True))
    return [" v ".join(map(named.__getitem__, each)) for each in seated]


def matchup_table(result: Result) -> pd.DataFrame:
    """Every matchup's figures as text."""
    table, counted = result.matchups, "games" if result.experiment.imported else "rounds"
    figures = table[["mean", "low", "high"]].to_numpy()
    columns = {
        "matchup": pairings(result.experiment, names_in(result)),
        result.unit: [payoff(result, *each) for each in figures],
        counted: [f"{rounds:,}" for rounds in table["rounds"]],
    }
    rates = {f"{counted} won": "win_rate", "turns": "turns"}
    for label, name in (rates | {"whole games won": "game_win_rate"}).items():
        if name in table and table[name].notna().any():
            text = amount if name == "turns" else percent
            columns[label] = list(map(text, *(table[f"{name}{end}"] for end in ENDS)))
    return pd.DataFrame(columns).join(table.filter(["verdict"]))


def verdict(result: Result, matchup: int) -> str:
    row = result.matchups.iloc[matchup]
    mean, low, high = row["mean"], row["low"], row["high"]
    first, *others = names_in(result).of_all(row["strategies"])
    against = listed(list(dict.fromkeys(others)))
    if result.experiment.matchups[matchup].is_self_play:
        return f"{first} plays itself, so the seats cancel exactly: 0 {result.unit}."
    if low > 0 or high < 0:
        size = payoff_said(result, *((mean, low, high) if low > 0 else (-mean, -high, -low)))
        if len(others) > 1:
            return f"{first} {'wins' if low > 0 else 'loses'} {size} against {against}."
        told = f"{first} {'beats' if low > 0 else 'loses to'} {against} by {size}."
        won = estimate_columns(result.columns, WON, matchup=matchup)
        if len(won["mean"]) == 2 and won["high"][int(high < 0)] < won["low"][int(low > 0)]:
            told += f" {first if low > 0 else against} wins fewer rounds, but bigger ones."
        return told
    lead = "Too close to call"
    if row.get("verdict") == "equal" and (until := result.experiment.until):
        lead = f"Equal within ± {until.points:g}"
    return f"{lead}: {first} scores {payoff_said(result, mean, low, high, '+')} against {against}."
