"""A sweep as a heatmap, or as a curve with a band. A point's first custom datum is its matchup.

The cells of a scale have a `pairing`: who meets whom there.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knocklab.analysis.best import Best
from knocklab.verdicts.grid_verdict import SweepVerdict
from knocklab.verdicts.replies import Replies
from knocklab.verdicts.scales import Scale
from knocklab_dashboard.figures import marks
from knocklab_dashboard.figures.style import (
    DIVERGING,
    GREY,
    Figure,
    Sketch,
    band,
    colour,
    error_bars,
    figure,
    inert,
    layout,
    narrow_form,
    ticks,
    with_narrow_form,
)

PHONE_LINE = 40  # characters of an axis's title
UNSURE = "Brackets or a dot"
MOST_COLUMNS_WITH_TEXT = 16
MOST_WITH_GAPS = 30  # columns or rows; among more, the gaps would hide the colours
LEAST_HEIGHT_WITH_SLICES = 280  # more would lie under a formula's editor
MARGINS, LETTER_WIDTH = 140, 6  # pixels: for the axis and the colour bar, and in a row's label
NARROW_LABEL, NARROW_CELLS = 12, 300  # on a phone: letters in a row's label, pixels for the rest


def _hover(scale: Scale) -> list[str]:
    more = scale.cells.get("outcomes_hover", [""] * len(scale.cells))
    cells = zip(scale.cells["pairing"].tolist(), scale.figures.tolist(), more, strict=True)
    return [
        ""
        if math.isnan(each[0])
        else f"{inert(pairing)}<br><b>{inert(scale.score(each))}</b>{rest}"
        for pairing, each, rest in cells
    ]


def _labels(scale: Scale, decimals: int, *, brief: bool = False) -> list[str]:
    """`brief` ones fit a phone: they have no plus, and a dot in place of brackets."""
    texts = [scale.label(mean, decimals) for mean in np.nan_to_num(scale.figures[:, 0])]
    return [
        ("·" if brief else f"({text})") if unsure else text.strip("+%" * brief)
        for text, unsure in zip(texts, scale.is_unsure, strict=True)
    ]


def _colours(scale: Scale, rows: int, reach: float) -> Sketch:
    """A cell's custom data are its matchup and the ends of its interval."""

    def by_row(cells: list[Any]) -> list[list[Any]]:
        return [cells[row::rows] for row in range(rows)]

    ends = scale.figures[:, 1:].round(4).T.tolist()
    gap = int(max(rows, len(scale.cells) / rows) <= MOST_WITH_GAPS)
    bar = {"title": {"text": inert(scale.title), "side": "right"}, "thickness": 12}
    return {
        "type": "heatmap",
        "z": by_row(scale.figures[:, 0].tolist()),
        "zmin": scale.even - reach,
        "zmax": scale.even + reach,
        "colorscale": DIVERGING,
        "colorbar": bar | {"ticksuffix": "%" * bool(scale.even)},
        "xgap": gap,
        "ygap": gap,
        "hovertext": by_row(_hover(scale)),
        "hoverinfo": "text",
        "hoverongaps": False,
        "customdata": by_row(list(zip(scale.cells["matchup"].tolist(), *ends, strict=True))),
    }


def _numbers(scale: Scale, rows: int, reach: float, room: float) -> tuple[Sketch, Sketch, int]:
    """The cells' texts, their form for a phone's cells of `room` pixels, and a cell's width."""
    decimals, width = 2 if reach < 10 else 1 if reach < 100 else 0, 35
    labels = brief = _labels(scale, decimals)
    if "outcomes" in scale.cells and len(labels) / rows <= MOST_COLUMNS_WITH_TEXT / 2:
        labels, width = list(map("{}<br>{}".format, labels, scale.cells["outcomes"])), 70
    if room <= 19:
        brief = np.where(scale.is_unsure, "·", "").tolist()
    elif room < 42:
        brief = _labels(scale, max(decimals - 1, 0), brief=True)
    played = np.flatnonzero(~np.isnan(scale.figures[:, 0]))
    trace = {
        "type": "scatter",
        "x": (played // rows).tolist(),
        "y": (played % rows).tolist(),
        "mode": "text",
        "meta": "cell numbers",  # a page draws them itself: display/cell_numbers.js
        "text": [labels[it] for it in played],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    narrow = {"text": [brief[it] for it in played], "textfont": {"size": 9 if room < 30 else 11}}
    return trace, narrow, width


def _dots(scale: Scale, columns: int, rows: int) -> list[Sketch]:
    """On the unsure cells of a grid that has no room for numbers."""
    unsure = np.flatnonzero(scale.is_unsure & ~np.isnan(scale.figures[:, 0])).tolist()
    dots = marks.squares((divmod(it, rows) for it in unsure), columns / 500, rows / 400)
    return [dots | {"fillcolor": "#888", "line": {"width": 0}}] * bool(unsure)


def heatmap(
    scale: Scale,
    columns: Sequence[str],
    rows: Sequence[str],
    titles: tuple[str, str],
    verdict: SweepVerdict | None = None,
    replies: Replies | None = None,
    *,
    roomy: bool = True,
) -> Sketch:
    """The cells run through the rows of each column in turn."""
    reach = float(np.nanmax(np.abs(scale.figures[:, 0] - scale.even), initial=1e-9))
    has_text = max(len(columns), len(rows) / 1.5) <= MOST_COLUMNS_WITH_TEXT / (1 if roomy else 2)
    traces, shapes, notes = [_colours(scale, len(rows), reach)], list[Sketch](), list[Sketch]()
    if verdict:
        shapes, notes = marks.best_column(verdict.best, len(columns)) if verdict.best else ([], [])
        shapes += marks.frames(verdict.marks, len(rows))
    if replies:
        traces += marks.reply_lines(replies, is_bold=not has_text)
        shapes += marks.equilibrium(replies)
    below = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "thickness": 8}
    narrow: list[Sketch] = [{"colorbar": below}, *({} for _ in traces[1:])]
    longest, cell_width = min(max(map(len, rows)), 40), 0
    if has_text:
        room = (NARROW_CELLS - LETTER_WIDTH * (min(longest, NARROW_LABEL) - 2)) / len(columns)
        numbers, brief, cell_width = _numbers(scale, len(rows), reach, room)
        traces, narrow = [*traces, numbers], [*narrow, brief]
    else:
        shapes += _dots(scale, len(columns), len(rows))

    are_names = not titles[1]  # unlike numbers, they cannot be told from their neighbours
    height = min(
        90 + (20 if not roomy else 55 if "outcomes" in scale.cells else 32) * len(rows), 506
    )
    frame = layout(*titles, height=max(height, 260, (160 + 16 * len(rows)) * are_names))
    most = max(len(rows), len(columns)) if are_names else 26
    fixed = {"showgrid": False, "zeroline": False, "fixedrange": True}
    frame["xaxis"] |= {**ticks(columns, most, 20), **fixed, "range": [-0.5, len(columns) - 0.5]}
    frame["yaxis"] |= {**ticks(rows, most), **fixed, "range": [-0.5, len(rows) - 0.5]}
    # The same room with a best column and without, so that the cells stay put under a slider.
    frame["margin"]["t"] = 8 if verdict is None else 46 if replies else 22
    frame["legend"] |= {
        "y": 1 + 20 / (frame["height"] - 100),
        "itemclick": False,
        "itemdoubleclick": False,
    }
    small = {"tickfont": {"size": 10}, "title": {"standoff": 10}}
    on_a_phone = {
        "margin": {"l": 0, "r": 0},
        "legend": {"font": {"size": 10}},
        "xaxis": small | ticks(columns, most if are_names else 13, NARROW_LABEL),
        "yaxis": small | ticks(rows, most, NARROW_LABEL),
    }
    width = MARGINS + LETTER_WIDTH * longest + max(cell_width * len(columns), NARROW_CELLS)
    frame |= {
        "shapes": shapes,
        "annotations": notes,
        "meta": narrow_form(width, on_a_phone, *narrow),
    }
    return {"data": traces, "layout": frame | {"hovermode": "closest", "dragmode": False}}


def with_slices(
    drawn: Sketch,
    scale: Scale,
    labels: Sequence[Sequence[str]],
    held: Sequence[Sequence[str]],
    titles: tuple[str, str],
    replies: Replies | None,
) -> Sketch:
    """What display/slices.js needs to show a heatmap's row and column as curves.

    For x and then y: each value's label, and the title of the curve along which it is `held`.
    """
    if min(map(len, labels)) < 2:
        return drawn
    middle = [len(each) // 2 for each in labels]
    start = [*replies.crossings, *replies.possible, middle][0] if replies else middle
    slices = {"labels": labels, "held": held, "titles": titles, "start": start}
    frame = drawn["layout"]
    meta = frame["meta"] | {"slices": slices | {"unit": scale.title, "even": scale.even}}
    height = max(frame["height"], LEAST_HEIGHT_WITH_SLICES)
    return drawn | {"layout": frame | {"meta": meta, "height": height}}


def sweep_curve(
    scale: Scale, along: pd.Series, labels: Sequence[str], x_title: str, best: Best | None
) -> Figure:
    """`along`: each cell's value. Where those are no numbers, their `labels` stand side by side."""
    numeric = pd.api.types.is_numeric_dtype(along) and along.dtype != bool
    at: Any = along.to_numpy() if numeric else range(len(along))
    cells = scale.cells.assign(at=at, hover=_hover(scale), unsure=scale.is_unsure)
    named = [] if best is None else [best.index, *best.tied * (len(cells) <= marks.MOST_NAMED_TIES)]
    marked = cells.iloc[named]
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
                "yshift": -16 if rank else 16,
            }
            for rank, (at, mean) in enumerate(zip(marked["at"], marked["mean"], strict=True))
        ],
    )
    wrapped = "<br>".join(map(inert, textwrap.wrap(x_title, PHONE_LINE)))
    return with_narrow_form(drawn, 480, {"xaxis": {"title": {"text": wrapped}}})
