"""A quick chart of any table."""

import html
from itertools import cycle

import numpy as np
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
    layout,
    with_narrow_form,
)

MOST_SERIES = 200  # the rest are drawn as one
MOST_DRAWN = 10_000  # rows: more would stall the browser
LONGEST_LABEL = 30
LEGEND_LINE = 20  # pixels
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross")


def _texts(values: pd.Series) -> pd.Series:
    return values.astype(object).mask(values.isna(), "NULL").map(str)


def _is_plain(values: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)


def _safe(values: pd.Series) -> list[object]:
    return values.tolist() if _is_plain(values) else list(map(inert, _texts(values)))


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


def _thinned(table: pd.DataFrame, by: str | None) -> pd.DataFrame:
    """Evenly, so that every series stays."""
    places = (
        table.groupby(_texts(table[by]), sort=False).cumcount() if by else np.arange(len(table))
    )
    return table[places % -(-len(table) // MOST_DRAWN) == 0] if len(table) > MOST_DRAWN else table


def _bar_labels(rows: pd.DataFrame, x: str) -> list[str]:
    """Plotly would pile up the rows that share a label."""
    texts = _texts(rows[x])
    repeats = texts.groupby(texts).cumcount()
    return [inert(text) + f" ({n + 1})" * (n > 0) for text, n in zip(texts, repeats, strict=True)]


def quick_panel(
    table: pd.DataFrame, kind: str, x: str, y: str, by: str | None, *, cut_short: bool = False
) -> Panel:
    """`kind` is line, bars or points. With columns low and high, a mean gets its interval."""
    has_interval = y == "mean" and {"low", "high"} <= set(table.select_dtypes("number"))
    usable = table.dropna(subset=[y, *[x] * _is_plain(table[x])])
    series, traces = _series(drawn_rows := _thinned(usable, by), by), []
    many = len(series) > len(COLOURS)
    repeated = kind == "bars" and any(_texts(rows[x]).duplicated().any() for _, rows, _ in series)
    for (name, rows, shade), symbol in zip(series, cycle(SYMBOLS if many else SYMBOLS[:1])):
        across = _bar_labels(rows, x) if repeated else _safe(rows[x])
        data = {"x": across, "y": _safe(rows[y]), "name": inert(name)}
        more = {"error_y": error_bars(rows)} if has_interval else {}
        if kind == "bars":
            traces.append(go.Bar(**data, **more, marker={"color": shade}))
        else:
            mode = "lines+markers" if kind == "line" and shade != GREY else "markers"
            marker = {"color": shade, "symbol": symbol, "size": 8}
            traces.append(go.Scatter(**data, **more, mode=mode, marker=marker))
    drawn = figure(traces, x, y, height=400 + 100 * many).update_layout(showlegend=bool(by))
    if repeated or not _is_plain(table[x]):
        labels = {label for trace in traces for label in trace.x if len(label) > LONGEST_LABEL}
        short = {label: f"{inert(html.unescape(label)[:LONGEST_LABEL])}…" for label in labels}
        drawn.update_layout(xaxis={"type": "category", "labelalias": short})
    if many:  # above the picture they would crowd it out, and a saved one cannot scroll
        beside = {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
        drawn.update_layout(legend=beside, meta={"whole_height": 120 + LEGEND_LINE * len(series)})
        with_narrow_form(drawn, 640, {"legend": layout(x, y)["legend"]})
    drawn.update_layout(legend={"title": {"text": inert(by or "")}})
    left_out = {
        f"Only the query's first {len(table):,} rows.": cut_short,
        f"Left out for a NULL: {len(table) - len(usable):,} of {len(table):,} rows.": len(usable)
        < len(table),
        f"Thinned evenly to {len(drawn_rows):,} of {len(usable):,} rows.": len(drawn_rows)
        < len(usable),
    }
    if notes := [text for text, applies in left_out.items() if applies]:
        corner = {
            "xref": "paper",
            "yref": "paper",
            "x": 0,
            "y": 1,
            "xanchor": "left",
            "yanchor": "top",
        }
        drawn.add_annotation(text="<br>".join(notes), align="left", showarrow=False, **corner)
    intervals = "Whiskers run from low to high." if has_interval else "It has no intervals."
    return Panel(f"{y} by {x}", f"From a query of the store. {intervals}", drawn)
