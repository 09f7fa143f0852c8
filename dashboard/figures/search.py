"""A tuning run, trial by trial."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, Figure, colour, error_bars, figure, inert
from engine.lab.words import signed


def search_path(trials: pd.DataFrame, fresh: pd.DataFrame, unit: str) -> Figure:
    """Both have a strategy and a mean with its interval; `fresh` has one row, or none yet."""

    def points(rows: pd.DataFrame, first: int, name: str, **style: object) -> Figure:
        texts = [f"{inert(text)}<br>{signed(*rest)}" for text, *rest in rows.to_numpy()]
        x = list(range(first, first + len(rows)))
        return go.Scatter(
            x=x,
            y=rows["mean"].tolist(),
            mode="markers",
            name=name,
            hovertext=texts,
            hoverinfo="text",
            **style,
        )

    record = trials["mean"].cummax().tolist()
    traces = [
        points(trials, 1, "A trial", marker={"color": GREY, "size": 5}),
        go.Scatter(
            x=list(range(1, len(trials) + 1)),
            y=record,
            mode="lines",
            line={"color": colour(0), "shape": "hv"},
            name="The search's own best",
            hoverinfo="skip",
        ),
        points(
            fresh,
            len(trials) + 1,
            "That strategy on fresh deals",
            marker={"color": colour(1), "size": 12, "symbol": "diamond"},
            error_y=error_bars(fresh),
        ),
    ]
    # The worst trials would flatten the part that matters.
    low = min([trials["mean"].quantile(0.15), trials["mean"].iloc[0], *fresh["low"]])
    high = max([record[-1], *fresh["high"]])
    pad = (high - low) / 15 or 1
    return figure(traces, "Trial", unit, height=380).update_layout(
        yaxis={"range": [low - pad, high + pad]}
    )
