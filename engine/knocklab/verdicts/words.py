"""Figures and verdicts as plain text, the same on a terminal and on a page."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from knocklab.analysis.intervals import Sums, rate
from knocklab.play.result import Result

ENDS = ("", "_low", "_high")  # of the columns that hold a figure and its interval
NO_FIGURE = "–"
MAX_NAMED = 8
REUSED = "This result is reused from the store, and was not played again."
REVISED = (
    "Your strategy no longer plays the stored deals as it did, so it counts as a new version. "
    "A file that it reads has changed, or it has randomness of its own."
)
REFUTED = (
    "The imported result {} does not have the numbers that its deals give here. Those numbers "
    "were thrown out, and its notes were kept."
)


def _decimals(half: float) -> int:
    """Enough to show the interval's first digits, and no more."""
    return min(max(math.ceil(-math.log10(half / 3)), 0), 5) if half > 0 else 2


def amount(mean: float, low: float, high: float, sign: str = "") -> str:
    if math.isnan(mean):
        return NO_FIGURE
    half = max(high - mean, mean - low)
    if math.isnan(half):
        return f"{mean:{sign},.1f} ± ?"
    decimals = _decimals(half if half > 1e-9 else 0)
    return f"{mean:{sign}z,.{decimals}f} ± {half:,.{decimals}f}"


def signed(mean: float, low: float, high: float) -> str:
    return amount(mean, low, high, "+")


def percent(mean: float, low: float, high: float, decimals: int | None = None) -> str:
    if math.isnan(mean):
        return NO_FIGURE
    decimals = _decimals(50 * (high - low)) if decimals is None else decimals
    middle, start, end = (f"{100 * share:.{decimals}f}" for share in (mean, low, high))
    return f"{middle}% ({start}–{end})"


def never(result: Result, matchup: int) -> str:
    """The share of something that no round showed. That is no proof that none can."""
    deals = np.float64(max(result.matchups["rounds"][matchup] // result.experiment.rotations, 1))
    none = np.zeros(1)
    return percent(
        0.0, 0.0, float(rate(Sums(none + deals, none, none + deals, none, none)).high[0])
    )


def distinct(labels: Sequence[str]) -> list[str]:
    """Equal labels get their position, to tell them apart in a legend."""
    counts = Counter(labels)
    return [f"{text} ({n})" if counts[text] > 1 else text for n, text in enumerate(labels, 1)]


def listed(names: Sequence[str], most: int = MAX_NAMED) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def matchup_table(result: Result) -> pd.DataFrame:
    """Every matchup's figures as text."""
    table = result.matchups
    columns = {
        "strategies": [" v ".join(labels) for labels in table["strategies"]],
        "rounds": [f"{rounds:,}" for rounds in table["rounds"]],
        "mean": list(map(signed, table["mean"], table["low"], table["high"])),
    }
    figures = {"rounds won": "win_rate", "turns": "turns", "games won": "game_win_rate"}
    for label, name in figures.items():
        if name in table and table[name].notna().any():
            text = amount if name == "turns" else percent
            columns[label] = list(map(text, *(table[f"{name}{end}"] for end in ENDS)))
    return pd.DataFrame(columns).join(table.filter(["verdict"]))


def verdict(result: Result, matchup: int) -> str:
    row, unit = result.matchups.iloc[matchup], result.unit
    first, *others = row["strategies"]
    against = listed(others)
    if result.experiment.matchups[matchup].is_self_play:
        return f"{first} plays itself, so the seats cancel exactly: 0 {unit} a round."
    if row["low"] > 0:
        size = amount(row["mean"], row["low"], row["high"])
        return f"{first} wins {size} {unit} a round against {against}."
    if row["high"] < 0:
        size = amount(-row["mean"], -row["high"], -row["low"])
        return f"{first} loses {size} {unit} a round against {against}."
    size = signed(row["mean"], row["low"], row["high"])
    lead = "Too close to call"
    if row.get("verdict") == "equal" and (until := result.experiment.until):
        lead = f"Equal within ± {until.points:g}"
    return f"{lead}: {first} scores {size} {unit} a round against {against}."
