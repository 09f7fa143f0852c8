"""The figures of Dix's panels."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from knocklab_dashboard.figures.style import GREY, Figure, colour, error_bars, figure


def value_bars(values: Mapping[str, int], needed: int) -> Figure:
    best = max(values.values())
    bars = go.Bar(
        x=list(values),
        y=list(values.values()),
        text=list(values.values()),
        marker_color=[colour(0) if value == best else GREY for value in values.values()],
        hoverinfo="skip",
    )
    drawn = figure([bars], "Card", "Its team's points at the end", height=230)
    drawn.add_hline(needed, line={"dash": "dot", "color": colour(1)})
    return drawn.update_xaxes(type="category").update_yaxes(range=[0, 105])


def points_by_trick(points: Sequence[Sequence[int]], teams: Sequence[str]) -> Figure:
    lines = [
        go.Scatter(
            y=[after[team] for after in points],
            name=teams[team],
            mode="lines+markers",
            line={"color": colour(team)},
        )
        for team in range(2)
    ]
    drawn = figure(lines, "Trick", "Points taken", height=230)
    return drawn.update_xaxes(range=[-0.3, 10.3], dtick=1).update_yaxes(range=[-3, 103])


def calibration_plot(rows: pd.DataFrame) -> Figure:
    ideal = go.Scatter(
        x=[0, 100], y=[0, 100], mode="lines", line={"dash": "dot", "color": GREY}, hoverinfo="skip"
    )
    found = go.Scatter(
        x=100 * rows["belief"],
        y=100 * rows["mean"],
        error_y=error_bars(rows, 100),
        mode="markers",
        marker={"color": colour(0), "size": 9},
        hovertemplate="Believed %{x:.0f}%, true %{y:.0f}%<extra></extra>",
    )
    return figure([ideal, found], "Believed (%)", "True (%)", height=280).update_layout(
        showlegend=False
    )
