"""Morris's own charts."""

from collections.abc import Sequence

import plotly.graph_objects as go

from knocklab.games.morris.search.analysis import Effort, verdict
from knocklab_dashboard.figures.style import GREY, Figure, colour, figure

EDGE = 1200  # where a decided game is drawn


def evaluations(values: dict[int, int]) -> Figure:
    """White's value after each number of turns."""
    line = go.Scatter(
        x=list(values),
        y=[min(max(value, -EDGE), EDGE) for value in values.values()],
        mode="lines+markers",
        line={"color": colour(0)},
        marker={"size": 5},
        fill="tozeroy",
        fillcolor=colour(0, 0.2),
        hovertext=[verdict(value, False) or f"{value:+}" for value in values.values()],
        hovertemplate="After turn %{x}: %{hovertext}<extra></extra>",
    )
    drawn = figure([line], "Turns played", "For White (a man is 100)", height=300)
    return drawn.update_layout(yaxis={"zeroline": True, "zerolinecolor": GREY})


def nodes_by_depth(rows: Sequence[Effort]) -> Figure:
    depths, *counts = zip(*rows, strict=True)
    names = ("Plain minimax", "Alpha-beta", "With transpositions")
    lines = [
        go.Scatter(
            x=depths,
            y=nodes,
            name=name,
            mode="lines+markers",
            line={"color": colour(index)},
            marker={"symbol": index},
            hovertemplate="%{y:,} nodes",
        )
        for index, (name, nodes) in enumerate(zip(names, counts, strict=True))
    ]
    return figure(lines, "Depth in turns", "Nodes (log scale)", height=300).update_layout(
        hovermode="x unified", xaxis={"dtick": 1}, yaxis={"type": "log", "dtick": 1}
    )
