"""Score per turn. The rows have a name, a turn, and the columns of `Result.curve`."""

import pandas as pd
import plotly.graph_objects as go

from knocklab.verdicts.words import amount, percent
from knocklab_dashboard.figures.style import Figure, band, colour, figure, inert

# Curves often coincide, and then each must still show.
DASHES = ("solid", "solid", "dot", "dash")
SYMBOLS = ("circle", "square", "diamond-open", "triangle-up-open")


def _line(index: int, name: str, rows: pd.DataFrame, y: pd.Series, texts: list[str]) -> Figure:
    return go.Scatter(
        x=rows["turn"].tolist(),
        y=y.tolist(),
        mode="lines+markers",
        line={"color": colour(index), "dash": DASHES[index % len(DASHES)]},
        # A point fades with the share of the rounds that it rests on.
        marker={
            "size": 7,
            "symbol": SYMBOLS[index % len(SYMBOLS)],
            "opacity": (0.15 + 0.85 * rows["going"].clip(upper=1)).tolist(),
        },
        name=inert(name),
        legendgroup=str(index),
        hovertext=texts,
        hovertemplate="%{hovertext}",
    )


def score_curves(
    curves: pd.DataFrame,
    x_title: str,
    y_title: str,
    ranges: tuple[list[float], list[float]] | None = None,
) -> Figure:
    """The pale band is one standard deviation of single rounds; the strong one, the interval."""
    bands, lines = [], []
    for index, (name, rows) in enumerate(curves.groupby("name", sort=False)):
        turn, mean, deviation = rows["turn"], rows["mean"], rows["deviation"]
        bands.append(band(turn, mean - deviation, mean + deviation, colour(index, 0.1), str(index)))
        bands.append(band(turn, rows["low"], rows["high"], colour(index, 0.4), str(index)))
        texts = [
            f"{amount(*row[:3])}, spread {row[3]:.1f}"
            for row in rows[["mean", "low", "high", "deviation"]].to_numpy()
        ]
        lines.append(_line(index, str(name), rows, mean, texts))
    drawn = figure(bands + lines, x_title, y_title, height=380)
    if ranges:
        drawn.update_layout(xaxis={"range": ranges[0]}, yaxis={"range": ranges[1]})
    return drawn.update_layout(hovermode="x unified", showlegend=True)


def still_going(curves: pd.DataFrame, x_title: str, turns: list[float] | None = None) -> Figure:
    traces = []
    for index, (name, rows) in enumerate(curves.groupby("name", sort=False)):
        going, low, high = rows["going"], rows["going_low"], rows["going_high"]
        traces.append(band(rows["turn"], 100 * low, 100 * high, colour(index, 0.4), str(index)))
        traces.append(
            _line(index, str(name), rows, 100 * going, list(map(percent, going, low, high)))
        )
    return figure(traces, x_title, "% of rounds", height=220).update_layout(
        hovermode="x unified", showlegend=False, xaxis={"range": turns}, yaxis={"range": [0, 105]}
    )


def common_ranges(curves: pd.DataFrame) -> tuple[list[float], list[float]]:
    """So that pictures side by side have one scale."""
    low, high = curves["mean"] - curves["deviation"], curves["mean"] + curves["deviation"]
    return [curves["turn"].min() - 0.5, curves["turn"].max() + 0.5], [min(low.min(), 0), high.max()]
