"""A sweep as a heatmap, or as a curve with a band. Each point's custom data is its matchup.

The cells of a scale have a `pairing`: who meets whom there.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knocklab.analysis.best import Best
from knocklab.verdicts.scales import Scale
from knocklab_dashboard.figures.style import (
    DIVERGING,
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

MOST_COLUMNS_WITH_TEXT = 16
MARGINS, LETTER_WIDTH = 140, 6  # pixels: for the axis and the colour bar, and in a row's label
NARROW_LABEL, NARROW_CELLS = 12, 300  # on a phone: letters in a row's label, pixels for the rest


def _hover(scale: Scale) -> list[str]:
    more = scale.cells.get("outcomes_hover", [""] * len(scale.cells))
    return [
        f"{inert(pairing)}<br><b>{inert(scale.score(each))}</b>{outcomes}"
        if not np.isnan(each[0])
        else ""
        for pairing, each, outcomes in zip(scale.cells["pairing"], scale.figures, more, strict=True)
    ]


def _labels(scale: Scale, decimals: int, *, brief: bool = False) -> list[str]:
    """`brief` ones fit a phone: they have no plus, and a dot in place of brackets."""
    texts = [scale.label(mean, decimals) for mean in np.nan_to_num(scale.figures[:, 0])]
    return [
        ("·" if brief else f"({text})") if unsure else text.strip("+%" * brief)
        for text, unsure in zip(texts, scale.is_unsure, strict=True)
    ]


def heatmap(
    scale: Scale,
    columns: Sequence[str],
    rows: Sequence[str],
    titles: tuple[str, str],
    best: Best | None = None,
    roomy: bool = True,
) -> Figure:
    """The cells run through the rows of each column in turn."""
    cells, means = scale.cells, scale.figures[:, 0]
    x, y = np.divmod(np.arange(len(cells)), len(rows))
    played, reach = ~np.isnan(means), float(np.nanmax(np.abs(means - scale.even), initial=1e-9))
    decimals, dots = (
        2 if reach < 10 else 1 if reach < 100 else 0,
        np.where(scale.is_unsure, "·", ""),
    )
    labels, cell_width = list(dots), 0
    if max(len(columns), len(rows) / 1.5) <= MOST_COLUMNS_WITH_TEXT / (1 if roomy else 2):
        labels, cell_width = _labels(scale, decimals), 38
        if "outcomes" in cells and len(columns) <= MOST_COLUMNS_WITH_TEXT / 2:
            labels, cell_width = list(map("{}<br>{}".format, labels, cells["outcomes"])), 70
    bar = {"title": {"text": inert(scale.title), "side": "right"}, "thickness": 12}
    colours = go.Heatmap(
        z=means.reshape(len(columns), len(rows)).T.tolist(),
        zmin=scale.even - reach,
        zmax=scale.even + reach,
        colorscale=DIVERGING,
        colorbar=bar | {"ticksuffix": "%" * bool(scale.even)},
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
        hovertext=np.array(_hover(scale))[played].tolist(),
        hoverinfo="text",
        customdata=cells[["matchup"]][played].to_numpy().tolist(),
        showlegend=False,
    )
    are_names = not titles[1]  # unlike numbers, they cannot be told from their neighbours
    height = min(90 + (20 if not roomy else 55 if "outcomes" in cells else 32) * len(rows), 540)
    height = max(height, 260, (160 + 16 * len(rows)) * are_names)
    drawn = figure([colours, points], *titles, height=height)
    most = max(len(rows), len(columns)) if are_names else 26
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    drawn.update_layout(
        hovermode="closest",
        hoverdistance=-1,
        xaxis={**ticks(columns, most, 20), **fixed, "range": [-0.5, len(columns) - 0.5]},
        yaxis={**ticks(rows, most), **fixed, "range": [-0.5, len(rows) - 0.5]},
    )
    if best is not None:
        _mark(drawn, best)
    longest = min(max(map(len, rows)), 40)
    room = (NARROW_CELLS - LETTER_WIDTH * (min(longest, NARROW_LABEL) - 2)) / len(columns)
    brief = _labels(scale, max(decimals - 1, 0), brief=True) if room > 19 else list(dots)
    brief = _labels(scale, decimals) if room >= 42 else brief
    small = {"tickfont": {"size": 10}, "title": {"standoff": 10}}
    below = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "thickness": 8}
    return with_narrow_form(
        drawn,
        MARGINS + LETTER_WIDTH * longest + max(cell_width * len(columns), NARROW_CELLS),
        {
            "margin": {"l": 0, "r": 0},
            "xaxis": small | ticks(columns, most if are_names else 13, NARROW_LABEL),
            "yaxis": small | ticks(rows, most, NARROW_LABEL),
        },
        {"colorbar": below},
        {"text": np.array(brief)[played].tolist(), "textfont": {"size": 9 if room < 30 else 11}},
    )


def _mark(drawn: Figure, best: Best) -> None:
    outline = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1}
    above = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    drawn.update_layout(
        margin={"t": 22},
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
    scale: Scale, along: pd.Series, labels: Sequence[str], x_title: str, best: Best | None
) -> Figure:
    """`along`: each cell's value. Where those are no numbers, their `labels` stand side by side."""
    numeric = pd.api.types.is_numeric_dtype(along) and along.dtype != bool
    at: Any = along.to_numpy() if numeric else range(len(along))
    cells = scale.cells.assign(at=at, hover=_hover(scale), unsure=scale.is_unsure)
    marks = cells.iloc[[] if best is None else [best.index, *best.tied]]
    cells = cells.dropna(subset="mean").sort_values("at")
    line = go.Scatter(
        x=cells["at"].tolist(),
        y=cells["mean"].tolist(),
        mode="lines+markers" if numeric else "markers",
        line={"color": colour(0)},
        marker={"size": 9, "symbol": np.where(cells["unsure"], "circle-open", "circle").tolist()},
        error_y=None if numeric else error_bars(cells),
        hovertext=cells["hover"].tolist(),
        hoverinfo="text",
        customdata=cells[["matchup"]].to_numpy().tolist(),
        showlegend=False,
    )
    bands = [band(cells["at"], cells["low"], cells["high"], colour(0, 0.25))] if numeric else []
    drawn = figure([*bands, line], x_title, scale.title, height=440)
    even = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": scale.even, "y1": scale.even}
    crosses = cells["low"].min() <= scale.even <= cells["high"].max()
    drawn.update_layout(
        hovermode="closest",
        xaxis={"zeroline": False} if numeric else ticks(labels, longest=16),
        yaxis={"zeroline": False, "ticksuffix": "%" * bool(scale.even)},
        shapes=[even | {"line": {"color": GREY, "width": 1}}] * bool(crosses),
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
