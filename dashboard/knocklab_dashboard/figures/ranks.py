"""Several estimates, one under the other or over time."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from knocklab.verdicts.words import signed
from knocklab_dashboard.figures.style import (
    GREY,
    Figure,
    band,
    colour,
    error_bars,
    figure,
    inert,
    ticks,
    with_narrow_form,
)

MOST_LINES = 5  # shown at first


def dots(rows: pd.DataFrame, x_title: str) -> Figure:
    """The rows have a name, a mean with its interval, and perhaps `strong`."""
    strong = rows.get("strong", [True] * len(rows))
    points = go.Scatter(
        x=rows["mean"].tolist(),
        y=list(range(len(rows))),
        mode="markers",
        marker={"size": 10, "color": [colour(0) if each else GREY for each in strong]},
        error_x=error_bars(rows),
        hovertext=list(map(signed, rows["mean"], rows["low"], rows["high"])),
        hoverinfo="text",
    )
    drawn = figure([points], x_title, "", height=60 + 30 * len(rows)).update_layout(
        xaxis={"zeroline": True, "zerolinecolor": GREY, "showgrid": True},
        yaxis={
            **ticks(rows["name"].tolist(), len(rows)),
            "autorange": "reversed",
            "zeroline": False,
        },
    )
    return with_narrow_form(drawn, 480, {"yaxis": ticks(rows["name"].tolist(), len(rows), 18)})


def over_time(lines: Mapping[str, pd.DataFrame], y_title: str) -> Figure:
    """By name, the best first: rows with a date and a rating with its interval."""
    traces = []
    for index, (name, rows) in enumerate(lines.items()):
        line = go.Scatter(
            x=rows["date"].tolist(),
            y=rows["rating"].tolist(),
            mode="lines+markers",
            line={"color": colour(index), "width": 2.5},
            marker={"size": 4},
            name=inert(name),
            legendgroup=str(index),
            hovertext=list(map(signed, rows["rating"], rows["low"], rows["high"])),
            hovertemplate="%{hovertext}",
        )
        around = band(rows["date"], rows["low"], rows["high"], colour(index, 0.12), str(index))
        traces += [it.update(visible=index < MOST_LINES or "legendonly") for it in (around, line)]
    # The first dates' intervals are so wide that they would flatten the lines.
    ends = pd.concat(it["rating"] for it in lines.values()).tolist()
    ends += [rows[end].iloc[-1] for rows in lines.values() for end in ("low", "high")]
    room = (max(ends) - min(ends)) / 10 or 1
    return figure(traces, "", y_title, height=380).update_layout(
        hovermode="x unified",
        showlegend=True,
        xaxis={"type": "date"},
        yaxis={"range": [min(ends) - room, max(ends) + room]},
    )
