"""Colours and layout that every figure shares. They work on light and dark backgrounds."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go

from knocklab.play.estimates import Columns

Figure: TypeAlias = Any
# A figure as plain data, for where Plotly's checks cost too much.
Sketch: TypeAlias = dict[str, Any]


# Okabe and Ito's palette for colour-blind readers, without its black and its yellow.
COLOURS = ("#1F83C4", "#E07B00", "#009E73", "#CC79A7", "#56B4E9", "#8C8C8C")
GREY = "rgba(128,128,128,0.7)"
# Zero lets the background through, so one text colour can be read on every cell.
DIVERGING = (
    (0.0, "rgba(224,110,0,0.85)"),
    (0.4, "rgba(224,110,0,0.27)"),
    (0.5, "rgba(128,128,128,0.04)"),
    (0.6, "rgba(31,131,196,0.27)"),
    (1.0, "rgba(31,131,196,0.85)"),
)
CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,  # Plotly's own default is a button that uploads the data
    "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"],
}


def inert(text: object) -> str:
    """Plotly renders tags, and fills in %{…} in hover texts."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def colour(index: int, alpha: float = 1.0) -> str:
    red, green, blue = bytes.fromhex(COLOURS[index % len(COLOURS)][1:])
    return f"rgba({red},{green},{blue},{alpha})"


def layout(x_title: str, y_title: str, height: int = 320) -> dict[str, Any]:
    return {
        "template": {},  # a page or a report brings its own
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 8, "b": 10},
        "xaxis": {"title": {"text": inert(x_title)}, "automargin": True},
        "yaxis": {"title": {"text": inert(y_title)}, "automargin": True},
        "legend": {"orientation": "h", "x": 0, "y": 1.0, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
    }


def figure(traces: Sequence[Any], x_title: str, y_title: str, height: int = 320) -> Figure:
    return go.Figure(list(traces), layout(x_title, y_title, height))


def narrow_form(below: int, layout: dict[str, Any], *traces: dict[str, Any]) -> dict[str, Any]:
    """For a layout's `meta`: what changes in it and in the first traces, under so many pixels."""
    return {"least_width": below, "narrow": {"layout": layout, "data": list(traces)}}


def with_narrow_form(drawn: Figure, below: int, layout: dict[str, Any]) -> Figure:
    return drawn.update_layout(meta=(drawn.layout.meta or {}) | narrow_form(below, layout))


def band(x: Any, low: Any, high: Any, fill: str, group: str = "") -> Any:
    """Points without an interval are left out: a gap would tear the outline."""
    known = [row for row in zip(x, low, high, strict=True) if pd.notna(row[1] + row[2])]
    return go.Scatter(
        x=[at for at, _, _ in (*known, *known[::-1])],
        y=[*(top for _, _, top in known), *(bottom for _, bottom, _ in known[::-1])],
        mode="lines",
        fill="toself",
        fillcolor=fill,
        line={"width": 0},
        hoverinfo="skip",
        showlegend=False,
        legendgroup=group,
    )


def error_bars(rows: pd.DataFrame | Columns, scale: float = 1.0) -> dict[str, Any]:
    return {
        "array": (scale * (rows["high"] - rows["mean"])).tolist(),
        "arrayminus": (scale * (rows["mean"] - rows["low"])).tolist(),
        "color": GREY,
        "thickness": 1,
        "width": 2,
    }


def ticks(labels: Sequence[object], most: int = 26, longest: int = 40) -> dict[str, Any]:
    """For an axis whose points stand at 0, 1, 2, … A label over `longest` letters is wrapped."""
    step = next((it for it in (1, 2, 5, 10) if it * most >= len(labels)), -(-len(labels) // most))
    shown = range(0, len(labels), step)
    lines = (
        textwrap.wrap(str(labels[index]), longest, max_lines=2, placeholder="…") for index in shown
    )
    texts = ["<br>".join(map(inert, each)) for each in lines]
    return {"tickvals": list(shown), "ticktext": texts}
