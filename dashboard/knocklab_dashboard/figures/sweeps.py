"""A sweep as a heatmap, or as a curve with a band. Each point's custom data is its matchup."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knocklab.analysis.best import Best
from knocklab.verdicts.words import signed
from knocklab_dashboard.figures.style import (
    DIVERGING,
    GREY,
    Figure,
    band,
    colour,
    error_bars,
    figure,
    inert,
    needing_width,
    ticks,
)

MOST_COLUMNS_WITH_TEXT = 16
MARGINS, LETTER_WIDTH = 140, 6  # pixels: for the axis and the colour bar, and in a row's label


def includes_zero(cells: pd.DataFrame) -> pd.Series:
    return ~((cells["low"] > 0) | (cells["high"] < 0))


def _figure_text(cell: Mapping[Hashable, Any], unit: str) -> str:
    if "hover" in cell:
        return f"<b>{cell['hover']}</b>"
    return f"<b>{signed(cell['mean'], cell['low'], cell['high'])}</b> {inert(unit)}"


def _hover(cells: pd.DataFrame, unit: str) -> list[str]:
    return [
        f"{inert(' v '.join(dict.fromkeys(cell['strategies'])))}<br>"
        f"{_figure_text(cell, unit)}"
        f"{cell.get('outcomes_hover', '')}"
        for cell in cells.to_dict("records")
    ]


def heatmap(
    cells: pd.DataFrame,
    columns: Sequence[str],
    rows: Sequence[str],
    titles: tuple[str, str, str],
    best: Best | None = None,
    roomy: bool = True,
) -> Figure:
    """`cells` runs through the rows of each column in turn. The titles are x, y and the unit."""
    x, y = np.divmod(np.arange(len(cells)), len(rows))
    means, unsure = cells["mean"].to_numpy(float), includes_zero(cells).to_numpy()
    reach = float(np.nanmax(np.abs(means), initial=1e-9))
    decimals = 2 if reach < 10 else 1 if reach < 100 else 0
    if max(len(columns), len(rows) / 1.5) <= MOST_COLUMNS_WITH_TEXT / (1 if roomy else 2):
        labels = [f"{mean:+.{decimals}f}" if mean else "0" for mean in means]
        labels = list(cells.get("label", labels))
        labels = [f"({text})" if mark else text for text, mark in zip(labels, unsure, strict=True)]
        cell_width = 38
        if "outcomes" in cells and len(columns) <= MOST_COLUMNS_WITH_TEXT / 2:
            labels, cell_width = list(map("{}<br>{}".format, labels, cells["outcomes"])), 70
    else:
        labels, cell_width = ["·" if mark else "" for mark in unsure], 0
    played = ~np.isnan(means)
    colours = go.Heatmap(
        z=means.reshape(len(columns), len(rows)).T.tolist(),
        zmin=-reach,
        zmax=reach,
        colorscale=DIVERGING,
        colorbar={"title": {"text": inert(titles[2]), "side": "right"}, "thickness": 12},
        xgap=1,
        ygap=1,
        hoverinfo="skip",
    )
    # A heatmap reports no clicks, so points that cannot be seen lie on top of it.
    points = go.Scatter(
        x=x[played].tolist(),
        y=y[played].tolist(),
        mode="markers+text",
        marker={"opacity": 0},
        text=np.array(labels)[played].tolist(),
        textfont={"size": 11},
        hovertext=_hover(cells[played], titles[2]),
        hoverinfo="text",
        customdata=cells[["matchup"]][played].to_numpy().tolist(),
        showlegend=False,
    )
    row_height = 16 if not roomy else 55 if "outcomes" in cells else 30
    drawn = figure([colours, points], *titles[:2], height=min(200 + row_height * len(rows), 640))
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    drawn.update_layout(
        hovermode="closest",
        hoverdistance=-1,
        xaxis={**ticks(columns), **fixed, "range": [-0.5, len(columns) - 0.5]},
        yaxis={**ticks(rows), **fixed, "range": [-0.5, len(rows) - 0.5]},
    )
    if best is not None:
        _mark(drawn, best)
    margins = MARGINS + LETTER_WIDTH * max(map(len, rows))
    return needing_width(drawn, margins + cell_width * len(columns))


def _mark(drawn: Figure, best: Best) -> None:
    outline = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1}
    above = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    drawn.update_layout(
        shapes=[
            {**outline, "x0": best.index - 0.5, "x1": best.index + 0.5, "line": {"color": GREY}}
        ],
        annotations=[
            {**above, "x": best.index, "text": "<b>best</b>"},
            *(
                {**above, "x": index, "text": "tied" if len(best.tied) < 9 else "="}
                for index in best.tied
            ),
        ],
    )


def outlined(drawn: Figure, rows: int, marks: Mapping[int, bool]) -> Figure:
    """A heatmap with frames around some cells: a full one for True, or else a dotted one."""
    frames = [
        {
            "type": "rect",
            **{"x0": x - 0.47, "x1": x + 0.47, "y0": y - 0.47, "y1": y + 0.47},
            "line": {
                "color": "#777",
                "width": 3 if full else 1.5,
                "dash": "solid" if full else "dot",
            },
        }
        for (x, y), full in ((divmod(cell, rows), full) for cell, full in marks.items())
    ]
    return drawn.update_layout(shapes=frames) if frames else drawn


def sweep_curve(
    cells: pd.DataFrame, values: Sequence[str], x_title: str, unit: str, best: Best | None
) -> Figure:
    numeric = pd.api.types.is_numeric_dtype(cells["x"]) and cells["x"].dtype != bool
    cells = cells.assign(at=cells["x"] if numeric else range(len(cells)))
    leaders = [] if best is None else [best.index, *best.tied]
    marks = cells.iloc[leaders]
    cells = cells.dropna(subset="mean").sort_values("at")
    line = go.Scatter(
        x=cells["at"].tolist(),
        y=cells["mean"].tolist(),
        mode="lines+markers" if numeric else "markers",
        line={"color": colour(0)},
        marker={
            "size": 9,
            "symbol": np.where(includes_zero(cells), "circle-open", "circle").tolist(),
        },
        error_y=None if numeric else error_bars(cells),
        hovertext=_hover(cells, unit),
        hoverinfo="text",
        customdata=cells[["matchup"]].to_numpy().tolist(),
        showlegend=False,
    )
    bands = [band(cells["at"], cells["low"], cells["high"], colour(0, 0.25))] if numeric else []
    drawn = figure([*bands, line], x_title, unit, height=480)
    drawn.update_layout(
        hovermode="closest",
        xaxis={"zeroline": False} if numeric else ticks(values),
        yaxis={"zeroline": True, "zerolinecolor": GREY},
        annotations=[
            {
                "x": at,
                "y": mean,
                "text": "tied" if rank else "<b>best</b>",
                "showarrow": False,
                "yshift": 16,
            }
            for rank, (at, mean) in enumerate(zip(marks["at"], marks["mean"], strict=True))
        ],
    )
    return drawn
