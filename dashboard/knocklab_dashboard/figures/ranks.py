"""Several estimates, one under the other."""

import pandas as pd
import plotly.graph_objects as go

from knocklab.verdicts.words import signed
from knocklab_dashboard.figures.style import (
    GREY,
    Figure,
    colour,
    error_bars,
    figure,
    ticks,
    with_narrow_form,
)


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
