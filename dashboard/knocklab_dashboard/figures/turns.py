"""Score per turn. The rows have a name, a turn, and the columns of `Result.curve`."""

from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from knocklab.verdicts.words import amount, percent
from knocklab_dashboard.figures import labels
from knocklab_dashboard.figures.style import Figure, band, colour, figure, inert

DASHES = ("solid", "solid", "dot", "dash")  # curves often coincide, and then each must still show

Ranges = tuple[list[float], list[float]]


def _lines(
    curves: pd.DataFrame,
    titles: tuple[str, str],
    ranges: Ranges,
    texts: Callable[[pd.DataFrame], list[str]],
    step: int = 1,
) -> Figure:
    """Of each name's mean, in a band from low to high. Their colours lie `step` apart."""
    traces, named = [], []
    for index, (name, rows) in enumerate(curves.groupby("name", sort=False)):
        turn, mean = rows["turn"].to_numpy(float), rows["mean"].to_numpy(float)
        line = go.Scatter(
            x=turn.tolist(),
            y=mean.tolist(),
            mode="lines" if len(rows) > 1 else "markers",
            line={"color": colour(index * step), "width": 2.5, "dash": DASHES[index % len(DASHES)]},
            name=inert(name),
            legendgroup=str(index),
            hovertext=texts(rows),
            hovertemplate="%{hovertext}",
        )
        traces += [
            band(turn, rows["low"], rows["high"], colour(index * step, 0.3), str(index)),
            line,
        ]
        named.append(labels.Line(str(name), turn, mean, colour(index * step)))
    fits = labels.fit(named)
    return figure(traces, *titles, height=340).update_layout(
        hovermode="x unified",
        showlegend=not fits,
        annotations=labels.line_labels(named, ranges) if fits else [],
        xaxis={"range": ranges[0]},
        yaxis={"range": ranges[1]},
    )


def ranges_of(curves: pd.DataFrame) -> Ranges:
    ends = curves[["mean", "low", "high"]]
    low, high = min(ends.min().min(), 0), max(ends.max().max(), 0)
    room = (high - low) / 10 or 1
    return [curves["turn"].min() - 0.5, curves["turn"].max() + 0.5], [low - room, high + room]


def score_curves(curves: pd.DataFrame, x_title: str, y_title: str, step: int = 1) -> Figure:
    def texts(rows: pd.DataFrame) -> list[str]:
        figures = rows[["mean", "low", "high", "deviation"]].to_numpy()
        return [f"{amount(*row[:3])}; single rounds spread by {row[3]:.1f}" for row in figures]

    return _lines(curves, (x_title, y_title), ranges_of(curves), texts, step)


def still_going(curves: pd.DataFrame, x_title: str) -> Figure:
    def texts(rows: pd.DataFrame) -> list[str]:
        return list(map(percent, rows["going"], rows["going_low"], rows["going_high"]))

    shares = {"mean": "going", "low": "going_low", "high": "going_high"}
    curves = curves.assign(**{name: 100 * curves[share] for name, share in shares.items()})
    return _lines(curves, (x_title, "% of rounds"), ranges_of(curves), texts)
