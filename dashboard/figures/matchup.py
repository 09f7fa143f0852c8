"""One matchup's measures. The rows have a name, a bucket, and a mean with its interval."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, Figure, colour, error_bars, figure, inert
from engine.lab.words import amount, percent

MOST_STEP = 10  # between buckets, which is the width of a bar
RARE = 2e-4  # of the rounds: so thin a tail would only squeeze the picture


def _bars(rows: pd.DataFrame, name: str, colours: object, share: bool, with_bars: bool) -> Figure:
    scale = 100 if share else 1
    return go.Bar(
        x=rows["bucket"].tolist(),
        y=(scale * rows["mean"]).tolist(),
        error_y=error_bars(rows, scale) if with_bars else None,
        marker={"color": colours},
        name=inert(name),
        hovertext=list(map(percent if share else amount, rows["mean"], rows["low"], rows["high"])),
        hovertemplate="%{x}: %{hovertext}",
    )


def _without_thin_tails(drawn: Figure, rows: pd.DataFrame) -> Figure:
    common = rows["bucket"][rows["mean"] >= min(RARE, rows["mean"].max())]
    if len(common):
        step = np.diff(np.unique(rows["bucket"])).min(initial=MOST_STEP)
        drawn.update_layout(xaxis={"range": [common.min() - step, common.max() + step]})
    return drawn


def payoff_distribution(rows: pd.DataFrame, unit: str) -> Figure:
    colours = [colour(0) if at > 0 else colour(1) if at < 0 else GREY for at in rows["bucket"]]
    bars = _bars(rows, "", colours, share=True, with_bars=len(rows) < 30)
    drawn = figure([bars], f"Payoff of one round ({unit})", "% of rounds")
    return _without_thin_tails(drawn.update_layout(bargap=0.1), rows)


def bars_by_side(rows: pd.DataFrame, x_title: str, y_title: str, *, share: bool) -> Figure:
    groups = rows.groupby("name", sort=False)
    traces = [
        _bars(own, str(name), colour(index), share, with_bars=True)
        for index, (name, own) in enumerate(groups)
    ]
    drawn = figure(traces, x_title, y_title).update_layout(showlegend=len(traces) > 1)
    if rows["bucket"].nunique() <= 12:
        drawn.update_layout(xaxis={"tickvals": sorted(set(rows["bucket"]))})
    return _without_thin_tails(drawn, rows) if share else drawn
