"""The figures of the Knowledge view."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, Figure, colour, figure
from engine.games.klaverjas.options import SEAT_NAMES, TRICKS
from engine.games.tricks import SEATS
from engine.kernel.records import Array

DASHES = ("solid", "dash", "dot", "dashdot")


def falling_worlds(counts: Mapping[str, Sequence[int]]) -> Figure:
    """A line for each name, with a count before every card."""
    lines = [
        go.Scatter(
            x=[played / SEATS for played in range(len(worlds))],
            y=list(map(float, worlds)),
            hovertext=[f"{name}: {count:,}" for count in worlds],
            hoverinfo="text",
            name=name,
            mode="lines+markers",
            marker={"size": 4},
            line={"color": colour(index), "dash": DASHES[index]},
        )
        for index, (name, worlds) in enumerate(counts.items())
    ]
    drawn = figure(lines, "Tricks played", "Worlds (log scale)", height=300)
    drawn.update_xaxes(range=[-0.2, TRICKS + 0.2], dtick=1)
    return drawn.update_yaxes(type="log", range=[-0.5, 17.5], dtick=3, exponentformat="power")


def card_bars(values: Mapping[str, float], title: str, texts: Sequence[str]) -> Figure:
    best = max(values.values())
    bars = go.Bar(
        x=list(values),
        y=list(values.values()),
        text=list(texts),
        textposition="outside",
        cliponaxis=False,
        marker_color=[colour(0) if value == best else GREY for value in values.values()],
        hoverinfo="skip",
    )
    return figure([bars], "Card", title, height=300).update_xaxes(type="category")


def world_graph(worlds: pd.DataFrame, relations: Mapping[int, Array]) -> Figure:
    """Worlds on a ring, with `text`, `weight`, `kept` and `real`, and a line for each doubt.

    A seat's worlds with one number in its relation are all joined, through a chain.
    """
    angles = 2 * np.pi * np.arange(len(worlds)) / len(worlds)
    points = np.column_stack([np.sin(angles), np.cos(angles)])
    traces = []
    along = np.linspace(0, 1, 12)[:, None]
    for seat, relation in relations.items():
        path = []
        for number in np.unique(relation):
            for one, other in pairwise(points[relation == number]):
                # Each seat's lines bend by another amount, so that none hides another.
                bend = (one + other) / 2 * (0.9 - 0.22 * seat)
                curve = (1 - along) ** 2 * one + 2 * along * (1 - along) * bend + along**2 * other
                path += [*curve.tolist(), [None, None]]
        line = {"color": colour(seat), "dash": DASHES[seat], "width": 1.5}
        x, y = zip(*path, strict=True) if path else ((), ())
        traces.append(
            go.Scatter(x=x, y=y, mode="lines", name=SEAT_NAMES[seat], line=line, hoverinfo="skip")
        )
    nodes = go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="markers+text",
        text=[str(number + 1) for number in range(len(worlds))],
        textposition=[
            f"{'top' if y > 0.4 else 'bottom' if y < -0.4 else 'middle'} "
            f"{'right' if x > 0.4 else 'left' if x < -0.4 else 'center'}"
            for x, y in points
        ],
        marker={
            "size": (10 + 10 * np.sqrt(worlds["weight"])).tolist(),
            "symbol": [
                ("star" if real else "circle") + ("" if kept else "-open")
                for real, kept in zip(worlds["real"], worlds["kept"], strict=True)
            ],
            "color": colour(5),
            "opacity": 1,
        },
        hovertext=worlds["text"].tolist(),
        hoverinfo="text",
        showlegend=False,
    )
    drawn = figure([*traces, nodes], "", "", height=420)
    hidden = {"visible": False, "range": [-1.25, 1.25], "constrain": "domain"}
    return drawn.update_xaxes(**hidden).update_yaxes(**hidden, scaleanchor="x")
