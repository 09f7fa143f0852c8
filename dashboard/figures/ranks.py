"""Several estimates, one under the other, and a quick chart of any table."""

import pandas as pd
import plotly.graph_objects as go

from dashboard.figures.style import GREY, Figure, colour, error_bars, figure, inert, ticks
from engine.lab.words import signed

MOST_SERIES = 12


def dots(rows: pd.DataFrame, x_title: str) -> Figure:
    """The rows have a name, a mean with its interval, and perhaps `strong`."""
    strong = rows.get("strong", [True] * len(rows))
    points = go.Scatter(
        x=rows["mean"].tolist(),
        y=list(range(len(rows))),
        mode="markers",
        marker={"size": 10, "color": [colour(0) if each else GREY for each in strong]},
        error_x=error_bars(rows),
        hovertext=list(map(signed, rows["mean"], rows["low"], rows["high"])),
        hoverinfo="text",
    )
    return figure([points], x_title, "", height=110 + 30 * len(rows)).update_layout(
        xaxis={"zeroline": True, "zerolinecolor": GREY, "showgrid": True},
        yaxis={
            **ticks(rows["name"].tolist(), len(rows)),
            "autorange": "reversed",
            "zeroline": False,
        },
    )


def _safe(values: pd.Series) -> list[object]:
    plain = pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)
    return values.tolist() if plain else list(map(inert, values))


def quick_chart(table: pd.DataFrame, kind: str, x: str, y: str, by: str | None) -> Figure:
    """`kind` is line, bars or points. With columns low and high, a mean gets its interval."""
    groups = list(table.groupby(table[by].map(str), sort=False)) if by else [("", table)]
    traces = []
    for index, (name, rows) in enumerate(groups[:MOST_SERIES]):
        data: dict[str, object] = {"x": _safe(rows[x]), "y": _safe(rows[y]), "name": inert(name)}
        numbers = set(rows.select_dtypes("number"))
        if y == "mean" and {"mean", "low", "high"} <= numbers:
            data["error_y"] = error_bars(rows)
        mode = "lines+markers" if kind == "line" else "markers"
        trace = go.Bar(**data) if kind == "bars" else go.Scatter(**data, mode=mode)
        traces.append(trace.update(marker={"color": colour(index)}))
    return figure(traces, x, y, height=400).update_layout(showlegend=bool(by))
