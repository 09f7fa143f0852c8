"""A quick chart of any table."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import (
    COLOURS,
    GREY,
    colour,
    error_bars,
    figure,
    inert,
    needing_width,
)

MOST_SERIES = 200  # the rest are drawn as one
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross")


def _texts(values: pd.Series) -> pd.Series:
    return values.astype(object).mask(values.isna(), "NULL").map(str)


def _safe(values: pd.Series) -> list[object]:
    plain = pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)
    return values.tolist() if plain else list(map(inert, _texts(values)))


def _colours(count: int) -> list[str]:
    """Beyond the palette, steps along a scale whose dark ends are left out for the dark theme."""
    if count <= len(COLOURS):
        return [colour(index) for index in range(count)]
    return list(sample_colorscale("Turbo", count, low=0.08, high=0.92))


def _series(table: pd.DataFrame, by: str | None) -> list[tuple[str, pd.DataFrame, str]]:
    if not by:
        return [("", table, colour(0))]
    if pd.api.types.is_numeric_dtype(table[by]):  # so that the colours run with the numbers
        table = table.sort_values(by, kind="stable")
    groups = list(table.groupby(_texts(table[by]), sort=False))
    own, rest = groups[:MOST_SERIES], groups[MOST_SERIES:]
    series = [(str(n), rows, c) for (n, rows), c in zip(own, _colours(len(own)), strict=True)]
    if rest:
        series.append((f"{len(rest):,} others", pd.concat(rows for _, rows in rest), GREY))
    return series


def quick_panel(table: pd.DataFrame, kind: str, x: str, y: str, by: str | None) -> Panel:
    """`kind` is line, bars or points. With columns low and high, a mean gets its interval."""
    has_interval = y == "mean" and {"low", "high"} <= set(table.select_dtypes("number"))
    series, traces = _series(table, by), []
    many = len(series) > len(COLOURS)
    for (name, rows, shade), symbol in zip(series, cycle(SYMBOLS if many else SYMBOLS[:1])):
        data = {"x": _safe(rows[x]), "y": _safe(rows[y]), "name": inert(name)}
        more = {"error_y": error_bars(rows)} if has_interval else {}
        if kind == "bars":
            traces.append(go.Bar(**data, **more, marker={"color": shade}))
        else:
            mode = "lines+markers" if kind == "line" and shade != GREY else "markers"
            marker = {"color": shade, "symbol": symbol, "size": 8}
            traces.append(go.Scatter(**data, **more, mode=mode, marker=marker))
    drawn = figure(traces, x, y, height=400 + 100 * many).update_layout(showlegend=bool(by))
    if many:  # above the picture they would crowd it out
        drawn.update_layout(legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"})
        needing_width(drawn, 640)
    drawn.update_layout(legend={"title": {"text": inert(by or "")}})
    intervals = "Whiskers run from low to high." if has_interval else "It has no intervals."
    return Panel(f"{y} by {x}", f"From a query of the store. {intervals}", drawn)
