"""A query's result with all that it takes to show it, and to pass it on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from knocklab.lab.links import command_line
from knocklab.model.plot import LONGEST_TEXT, Kind, Plot
from knocklab.verdicts.words import percent, worth

ENDS = {"mean": ("low", "high")}
FIGURES = ["mean", "low", "high"]


@dataclass(frozen=True)
class Picture:
    table: pd.DataFrame
    plot: Plot
    sentence: str
    setting: str  # what all its points have in common
    sql: str
    command: str  # gives the same figures in a shell
    warnings: Sequence[str] = ()  # the caption of its plot has them too


def plot_of(
    kind: Kind,
    columns: Sequence[str | None],
    is_share: bool,
    up: str,
    setting: str,
    note: str = "",
    warnings: Sequence[str] = (),
) -> Plot:
    """`columns`: across, the colour's and the one that keeps series apart, each under its title."""
    across, by, apart = columns
    return Plot.of(
        kind=kind,
        across=across,
        by=by,
        apart=apart,
        up=["mean"],
        intervals=ENDS,
        percent=is_share,
        title=f"{up} by {' and '.join(f'“{it}”' for it in (across, by) if it)}"[:LONGEST_TEXT],
        up_title=up,
        by_title=by,
        caption=" ".join([f"{setting[: LONGEST_TEXT // 2]}.", *warnings]),
        note=note,
    )


def figure_in_words(row: pd.Series, is_share: bool, unit: str = "", sign: str = "") -> str:
    if is_share:
        return percent(*row[FIGURES])
    return " ".join(worth(row["mean"], row["low"], row["high"], unit, sign).split())


def close_calls(table: pd.DataFrame, highest: pd.Series) -> str:
    """The end of a sentence that names the highest point."""
    others = max(int((table["high"] >= highest["low"]).sum()) - 1, 0)
    if not others:
        return "."
    if others == len(table) - 1:
        return ", but no other point is surely lower."
    return f", and {others:,} other point{'s are' if others > 1 else ' is'} too close to call."


def _short(number: float) -> str:
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def of_query(table: pd.DataFrame, plot: Plot, sql: str) -> Picture:
    """For somebody's own query, of whose columns only the names are known."""
    table = table.reset_index(drop=True)
    every, across = table[list(plot.up)].astype(float), table[plot.across]
    is_placed = pd.Series(True, table.index)  # the chart has no place for the other rows
    if pd.api.types.is_any_real_numeric_dtype(across):
        is_placed = across.astype(float).abs() < np.inf
    elif pd.api.types.is_datetime64_any_dtype(across):
        is_placed = across.notna()
    figures = every.where(np.isfinite(every))[is_placed].stack().dropna()
    sentence = "The query gave no figures to draw."
    if len(figures):
        row, name = cast(tuple[int, str], figures.idxmax())
        keys = dict.fromkeys(filter(None, (plot.across, plot.by)))
        where = " and ".join(f"{key} is {table[key][row]}" for key in keys)
        sentence = f"The highest {name} is {_short(table[name][row])}"
        ends = [table[column][row] for column in plot.intervals.get(name, ())]
        if ends and pd.notna(ends).all() and np.isfinite(ends).all():
            rows = table[[name, *plot.intervals[name]]].set_axis(FIGURES, axis="columns")
            rows = rows[is_placed & np.isfinite(every[name])]
            said = f" ({_short(ends[0])} to {_short(ends[1])}), where {where}"
            sentence += said + close_calls(rows, rows.loc[[row]].iloc[0])
        else:
            sentence += f", where {where}. The query gives no interval for it."
    if lost := every.size - len(figures):
        sentence += f" Left out for a NULL, NaN or infinity: {lost:,} of {every.size:,} figures."
    return Picture(table, plot, sentence, "", sql, command_line("knocklab", "sql", sql))
