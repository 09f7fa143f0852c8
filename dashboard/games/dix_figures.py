"""The figures under a Dix replay."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, Figure, colour, error_bars, figure, needing_width

SHADES = ((0, "rgba(128,128,128,0.04)"), (1, colour(0, 0.9)))


def belief_map(chances: pd.DataFrame, holders: Mapping[str, str]) -> Figure:
    """A row a player and a column a card. A dot marks who really holds it."""
    heat = go.Heatmap(
        z=chances.to_numpy(),
        x=list(chances.columns),
        y=list(chances.index),
        zmin=0,
        zmax=1,
        colorscale=SHADES,
        colorbar={"tickformat": ".0%", "thickness": 12},
        xgap=1,
        ygap=1,
        hovertemplate="%{y} holds %{x}: %{z:.0%}<extra></extra>",
    )
    truth = go.Scatter(
        x=list(holders),
        y=list(holders.values()),
        mode="markers",
        marker={"color": colour(1), "size": 8, "line": {"color": "white", "width": 1}},
        hoverinfo="skip",
    )
    drawn = figure([heat, truth], "", "", height=230)
    drawn.update_xaxes(type="category", dtick=1).update_yaxes(showgrid=False)
    return needing_width(drawn, 150 + 16 * len(chances.columns))


def value_bars(values: Mapping[str, int], needed: int) -> Figure:
    best = max(values.values())
    bars = go.Bar(
        x=list(values),
        y=list(values.values()),
        text=list(values.values()),
        marker_color=[colour(0) if value == best else GREY for value in values.values()],
        hoverinfo="skip",
    )
    drawn = figure([bars], "Card", "Its team's points at the end", height=280)
    drawn.add_hline(needed, line={"dash": "dot", "color": colour(1)})
    return drawn.update_xaxes(type="category").update_yaxes(range=[0, 105])


def points_by_trick(points: Sequence[Sequence[int]]) -> Figure:
    lines = [
        go.Scatter(
            y=[after[team] for after in points],
            name=f"Seats {team + 1} and {team + 3}",
            mode="lines+markers",
            line={"color": colour(team)},
        )
        for team in range(2)
    ]
    drawn = figure(lines, "Trick", "Points taken", height=280)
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
    return figure([ideal, found], "Believed (%)", "True (%)").update_layout(showlegend=False)
