"""The chart of any table: lines, bars, points or a heatmap."""

import html
import textwrap
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale

from knocklab.model.errors import InputError, quoted
from knocklab.model.plot import Plot
from knocklab.verdicts.words import amount, percent
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import (
    COLOURS,
    DIVERGING,
    GREY,
    Sketch,
    colour,
    error_bars,
    inert,
    layout,
    narrow_form,
    ticks,
)

MOST_SERIES = 200  # colours: the rest are drawn in grey
MOST_DRAWN = 10_000  # points: more would stall the browser
MOST_CELLS = 250  # along each side of a heatmap
MOST_NUMBERED = 14, 20  # columns and rows of a heatmap whose cells show their figures
LONGEST_LABEL = 30
LEGEND_LINE, WRAPPED_LINE = 20, 16  # pixels
LEGEND_WIDTH = 36  # letters that fit a phone
MOST_LISTED = 100  # lines of a legend that the chart grows for: a longer one scrolls
SHAPES = (
    *("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross", "star"),
    *("hourglass", "bowtie", "triangle-left", "triangle-right", "pentagon", "diamond-tall"),
    "diamond-wide",
)
SYMBOLS = (*SHAPES, *(f"{shape}-open" for shape in SHAPES))
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
RISING = ((0.0, colour(0, 0.08)), (1.0, colour(0, 0.9)))


def _text(value: object) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _texts(values: pd.Series) -> pd.Series:
    return values.astype(object).mask(values.isna(), "NULL").map(_text).astype(object)


def is_figures(values: pd.Series) -> bool:
    return pd.api.types.is_any_real_numeric_dtype(values)


def _is_scale(values: pd.Series) -> bool:
    return is_figures(values) or pd.api.types.is_datetime64_any_dtype(values)


def _check(table: pd.DataFrame, plot: Plot) -> None:
    figures = [*plot.up, *(end for ends in plot.intervals.values() for end in ends)]
    for name in (plot.across, plot.by, plot.apart, *figures):
        if name is not None and list(table.columns).count(name) != 1:
            raise InputError(f"The chart needs one column {quoted(name)} in its table.")
    for name in figures:
        if not (is_figures(table[name]) or table[name].isna().all()):
            raise InputError(f"The chart needs numbers in the column {quoted(name)}.")


def _points(table: pd.DataFrame, plot: Plot) -> pd.DataFrame:
    """A row for each figure, with its `place` in the table, in the order of the series."""
    table = table.reset_index(drop=True)
    if plot.by is not None and is_figures(table[plot.by]):  # so the colours run with the numbers
        table = table.sort_values(plot.by, kind="stable")

    def numbers(name: str | None) -> Any:
        values = np.nan if name is None else table[name].astype(float).to_numpy()
        return np.where(np.isfinite(values), values, np.nan)

    def of_column(name: str) -> pd.DataFrame:
        by: Any = name * (len(plot.up) > 1)
        if plot.by is not None:
            by = f"{by}, " * bool(by) + _texts(table[plot.by])
        low, high = map(numbers, plot.intervals.get(name, (None, None)))
        apart = "" if plot.apart is None else _texts(table[plot.apart])
        keys = {"place": table.index, "x": table[plot.across], "by": by, "apart": apart}
        means = table[name].astype(float)
        return pd.DataFrame(keys | {"mean": means, "low": low, "high": high})

    return pd.concat(map(of_column, dict.fromkeys(plot.up)), ignore_index=True)


def _names(points: pd.DataFrame) -> list[str]:
    pairs = zip(points["by"].tolist(), points["apart"].tolist(), strict=True)
    return [f"{by} · {apart}" if by and apart else by or apart for by, apart in pairs]


def _hovers(points: pd.DataFrame, plot: Plot) -> list[str]:
    def figure(mean: float, low: float, high: float) -> str:
        if not 0 <= high - low < 1e300:
            return f"{mean:.1%}" if plot.percent else _text(mean)
        if plot.percent:
            return percent(mean, low, high)
        is_even = np.isclose(high - mean, mean - low, rtol=0.05)
        return amount(mean, low, high) if is_even else f"{mean:.4g} ({low:.4g} to {high:.4g})"

    across = inert(plot.across_title or plot.across)
    by = f"{inert(plot.by_title)}: " * bool(plot.by_title and plot.by)
    figures = map(figure, *(points[name].tolist() for name in ("mean", "low", "high")))
    return [
        f"<b>{said}</b><br>{across}: {inert(x)}" + f"<br>{by}{inert(name)}" * bool(name)
        for said, x, name in zip(figures, _texts(points["x"]), _names(points), strict=True)
    ]


def _colours(count: int) -> list[str]:
    """Beyond the palette, steps along a scale whose dark ends are left out for the dark theme."""
    if count <= len(COLOURS):
        return [colour(index) for index in range(count)]
    return list(sample_colorscale("Turbo", count, low=0.08, high=0.92))


def _coloured(points: pd.DataFrame) -> list[tuple[str, pd.DataFrame, str]]:
    groups = list(points.groupby("by", sort=False))
    own, rest = groups[:MOST_SERIES], groups[MOST_SERIES:]
    series = [(str(n), rows, c) for (n, rows), c in zip(own, _colours(len(own)), strict=True)]
    if rest:
        series.append((f"{len(rest):,} others", pd.concat(rows for _, rows in rest), GREY))
    return series


def _thinned(points: pd.DataFrame) -> pd.DataFrame:
    """Evenly, so that every colour stays."""
    step = max(-(-len(points) // MOST_DRAWN), 1)
    return points[points.groupby("by", sort=False).cumcount() % step == 0]


def _own_labels(points: pd.DataFrame) -> pd.Series:
    """Across. Rows of one series that share a label would be piled up, or hide each other."""
    texts = _texts(points["x"])
    repeats = texts.groupby([points["by"], points["apart"], texts]).cumcount()
    return texts + repeats.map(lambda n: f" ({n + 1})" * (n > 0)).astype(object)


def _wrapped(name: str, width: int = LEGEND_WIDTH) -> str:
    """Never cut short, since two names may differ only at their ends."""
    return "<br>".join(map(inert, textwrap.wrap(name, width)))


def _traces(points: pd.DataFrame, plot: Plot) -> Iterator[Sketch]:
    """Each series has a symbol of its own, which also tells it apart in black and white."""
    kinds, symbols = points["apart"].unique().tolist(), cycle(SYMBOLS)
    for name, whole, shade in _coloured(points):
        for apart, rows in whole.groupby("apart", sort=False):
            label = " · ".join(filter(None, [name, str(apart)]))
            trace: Sketch = {
                **{"x": rows["x"].tolist(), "y": rows["mean"].tolist(), "name": _wrapped(label)},
                "hovertext": rows["hover"].tolist(),
                "hoverinfo": "text",
                "customdata": [[place] for place in rows["place"].tolist()],
                "showlegend": bool(label),
            }
            if rows["low"].notna().any():
                trace["error_y"] = error_bars(rows)
            if plot.kind == "bars":
                yield trace | {"type": "bar", "marker": {"color": shade}}
                continue
            yield trace | {
                "type": "scatter",
                "mode": "lines+markers" if plot.kind == "line" and shade != GREY else "markers",
                "marker": {"color": shade, "symbol": next(symbols), "size": 8},
                "line": {"color": shade, "dash": DASHES[kinds.index(apart)]},
            }


def _with_legend(frame: Sketch, names: list[str], title: str) -> Sketch:
    """A few short names stand above the picture, and others beside it where there is room."""
    frame["showlegend"] = bool(names)
    frame["legend"] |= {"title": {"text": _wrapped(title), "side": "top"}}
    lines = sum(name.count("<br>") + 1 for name in names)
    is_long = any(len(name) > LEGEND_WIDTH / 2 for name in names)
    if len(names) <= (2 if is_long else len(COLOURS)):
        return frame | {"height": 400 + LEGEND_LINE * lines * is_long}
    listed = LEGEND_LINE * (len(names) + 2) + WRAPPED_LINE * (lines - len(names))
    height = max(500, min(300 + listed, 900) * is_long, (80 + listed) * (lines <= MOST_LISTED))
    above = {"orientation": "h", "x": 0, "yanchor": "bottom", "maxheight": height - 280}
    # A saved picture cannot scroll.
    meta = narrow_form(640, {"legend": above}) | {"whole_height": 80 + listed}
    beside = {"orientation": "v", "x": 1.01, "yanchor": "top"}
    return frame | {"height": height, "meta": meta, "legend": frame["legend"] | beside}


def _chart(points: pd.DataFrame, plot: Plot, titles: tuple[str, str, str]) -> Sketch:
    across, up, by = titles
    points = points.assign(hover=_hovers(points, plot))
    has_colours = plot.by is not None or len(plot.up) > 1
    # Bars of one colour look alike, and so do many lines. Then each series gets its own.
    if not has_colours or plot.kind == "bars" or points["apart"].nunique() > len(DASHES):
        points = points.assign(by=_names(points), apart="")
    labels = _own_labels(points) if plot.kind == "bars" else _texts(points["x"])
    is_scale = _is_scale(points["x"]) and labels.equals(_texts(points["x"]))
    traces = list(_traces(points if is_scale else points.assign(x=labels.map(inert)), plot))
    names = [trace["name"] for trace in traces if trace["showlegend"]]
    frame = _with_legend(layout(across, up), names, by)
    frame["hovermode"] = "closest"
    frame["yaxis"] |= {"tickformat": "~%"} if plot.percent else {}
    if not is_scale:
        in_order = labels.iloc[np.argsort(points["place"], kind="stable")].unique().tolist()
        long = (inert(label) for label in in_order if len(label) > LONGEST_LABEL)
        short = {label: f"{inert(html.unescape(label)[:LONGEST_LABEL])}…" for label in long}
        order = {"categoryorder": "array", "categoryarray": list(map(inert, in_order))}
        frame["xaxis"] |= {"type": "category", "labelalias": short, **order}
        if plot.kind == "points":  # side by side, so that their whiskers can be told apart
            frame |= {"scattermode": "group", "scattergap": 0.6}
    # The browser needs a trace, even if there is nothing to draw.
    return {"data": traces or [{"type": "scatter", "x": [], "y": []}], "layout": frame}


def _cells(points: pd.DataFrame) -> pd.DataFrame:
    """Those that fit a heatmap, each with the `label` of its column."""
    order = points["x"] if _is_scale(points["x"]) else points["place"]
    points = points.assign(label=_own_labels(points), name=_names(points))
    points = points.assign(row=pd.factorize(points["name"])[0]).loc[order.sort_values().index]
    points = points.assign(column=pd.factorize(points["label"])[0])
    return points[(points["row"] < MOST_CELLS) & (points["column"] < MOST_CELLS)]


def _heatmap(cells: pd.DataFrame, plot: Plot, titles: tuple[str, str, str]) -> Sketch:
    across, up, by = titles
    column, columns = pd.factorize(cells["label"])
    names = cells.sort_values("row")["name"].unique().tolist()
    if set(names) == set(columns):  # everybody against everybody, with a straight diagonal
        names = list(columns)
    row = pd.Index(names).get_indexer(pd.Index(cells["name"]))

    def grid(values: Any) -> Any:
        filled = np.full((len(names), len(columns)), None, object)
        filled[row, column] = values
        return filled

    means, places = cells["mean"].tolist(), grid(cells["place"].tolist())
    is_signed = min(means, default=0) < 0
    trace: Sketch = {
        "type": "heatmap",
        "z": grid(means).tolist(),
        "customdata": places[..., None].tolist(),
        "hovertext": grid(_hovers(cells, plot)).tolist(),
        **{"hoverinfo": "text", "hoverongaps": False},
        **({"colorscale": DIVERGING, "zmid": 0} if is_signed else {"colorscale": RISING}),
        "colorbar": {"title": {"text": inert(up), "side": "right"}, "thickness": 12},
    }
    if plot.percent:
        trace["colorbar"]["tickformat"] = "~%"
        trace |= {"zmin": 0, "zmax": 1} if len(set(means)) == 1 else {}
    frame = layout(across, by, min(max(160 + 26 * len(names), 320), 620))
    if len(columns) <= MOST_NUMBERED[0] and len(names) <= MOST_NUMBERED[1]:
        texts = grid([f"{it:.0%}" if plot.percent else f"{it:.3g}" for it in means])
        texts[pd.isna(texts)] = ""
        trace |= {"text": texts.tolist(), "texttemplate": "%{text}", "textfont": {"size": 11}}
        frame["meta"] = narrow_form(50 * len(columns) + 150, {}, {"texttemplate": ""})
    frame["xaxis"] |= ticks(list(columns), longest=LONGEST_LABEL)
    frame["yaxis"] |= ticks(names, longest=LONGEST_LABEL) | {"showgrid": False, "zeroline": False}
    if plot.apart is not None:  # such a row cannot be guessed from its neighbours
        labels = [_wrapped(name, LONGEST_LABEL) for name in names]
        lines = 1 + max((label.count("<br>") for label in labels), default=0)
        frame["yaxis"] |= {"tickvals": list(range(len(names))), "ticktext": labels}
        frame["height"] = max(frame["height"], 160 + WRAPPED_LINE * lines * len(names))
    return {"data": [trace], "layout": frame}


def plot_panel(table: pd.DataFrame, plot: Plot) -> Panel:
    """A point's first custom datum is the place of its row in the table."""
    _check(table, plot)
    points = _points(table, plot)
    known = points.dropna(subset=["mean", *["x"] * _is_scale(points["x"])])
    numbers = known[["mean", *["x"] * is_figures(points["x"])]].astype(float)
    usable = known[np.isfinite(numbers.to_numpy()).all(axis=1)]
    across, up = plot.across_title or plot.across, plot.up_title or ", ".join(plot.up[:4])
    up += ", …" * (len(plot.up) > 4 and not plot.up_title)
    titles = across, up, plot.by_title or plot.by or ""
    if plot.kind == "heatmap":
        sketch, fewer = _heatmap(drawn := _cells(usable), plot, titles), "Cut"
    else:
        sketch, fewer = _chart(drawn := _thinned(usable), plot, titles), "Thinned evenly"
    rows = "rows" if len(plot.up) == 1 else "figures"
    lost = {"NaN or a NULL": len(points) - len(known), "infinity": len(known) - len(usable)}
    notes = [
        inert(plot.note),
        *(f"Left out for {why}: {n:,} of {len(points):,} {rows}." for why, n in lost.items() if n),
        f"{fewer} to {len(drawn):,} of {len(usable):,} {rows}." * (len(drawn) < len(usable)),
    ]
    if said := "<br>".join(filter(None, notes)):
        corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left"}
        note = {"text": said, "align": "left", "showarrow": False, "yanchor": "top"}
        if plot.kind == "heatmap":  # it has no free corner
            note["yanchor"] = "bottom"
            sketch["layout"]["margin"]["t"] += LEGEND_LINE * (said.count("<br>") + 1)
        sketch["layout"]["annotations"] = [note | corner]
    if not plot.intervals.keys() & set(plot.up):
        intervals = "It has no intervals."
    elif plot.kind == "heatmap":
        intervals = "Point at a cell for its interval."
    else:
        intervals = "Whiskers show the intervals."
    return Panel(plot.title or f"{up} by {across}", f"{plot.caption} {intervals}".strip(), sketch)
