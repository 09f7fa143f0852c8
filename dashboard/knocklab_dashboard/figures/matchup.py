"""One matchup's measures. The rows have a bucket, and a mean with its interval.

They are sketches: they are drawn anew at each move of a slider.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knocklab.play.estimates import Columns
from knocklab.verdicts.words import amount, percent
from knocklab_dashboard.figures.style import GREY, Sketch, colour, error_bars, inert, layout

MOST_STEP = 10  # between buckets, which is the width of a bar
RARE = 2e-4  # of the rounds: so thin a tail would only squeeze the picture
TAILS = f"Bars under {RARE:.2%} at either end are left out."


def _frame(x_title: str, y_title: str, *, legend: bool) -> dict[str, Any]:
    """With fixed margins: to find them, Plotly would draw each chart several times."""
    frame = layout(x_title, y_title)
    frame["showlegend"] = legend
    frame["margin"] |= {"l": 56, "b": 46, "t": 8 + 30 * legend}
    frame["xaxis"]["automargin"] = frame["yaxis"]["automargin"] = False
    return frame


def _bars(rows: Columns, name: str, colours: object, share: bool, whiskers: bool) -> dict[str, Any]:
    scale = 100 if share else 1
    figures = (rows[column].tolist() for column in ("mean", "low", "high"))
    return {
        "type": "bar",
        "x": rows["bucket"].tolist(),
        "y": (scale * rows["mean"]).tolist(),
        "error_y": error_bars(rows, scale) if whiskers else {"visible": False},
        "marker": {"color": colours},
        "name": inert(name),
        "hovertext": list(map(percent if share else amount, *figures)),
        "hovertemplate": "%{x}: %{hovertext}",
    }


def _without_thin_tails(buckets: Any, means: Any) -> dict[str, Any]:
    if not len(common := buckets[means >= min(RARE, means.max(initial=0))]):
        return {}
    step = np.diff(np.unique(buckets)).min(initial=MOST_STEP)
    return {"range": [int(common.min() - step), int(common.max() + step)]}


def payoff_distribution(rows: Columns, unit: str) -> Sketch:
    buckets, win, loss = rows["bucket"], colour(0), colour(1)
    colours = [win if at > 0 else loss if at < 0 else GREY for at in buckets.tolist()]
    frame = _frame(f"Payoff of one round ({unit})", "% of rounds", legend=False)
    frame["bargap"] = 0.1
    frame["xaxis"] |= _without_thin_tails(buckets, rows["mean"])
    bars = _bars(rows, "", colours, share=True, whiskers=len(buckets) < 30)
    return {"data": [bars], "layout": frame}


def bars_by_side(
    sides: Mapping[str, Columns], x_title: str, y_title: str, *, share: bool
) -> Sketch:
    """`sides`: each one's rows, by its name."""
    traces = [
        _bars(rows, name, colour(index), share, whiskers=True)
        for index, (name, rows) in enumerate(sides.items())
    ]
    buckets, means = (
        np.concatenate([rows[column] for rows in sides.values()]) for column in ("bucket", "mean")
    )
    frame = _frame(x_title, y_title, legend=len(traces) > 1)
    if len(distinct := np.unique(buckets)) <= 12:
        frame["xaxis"]["tickvals"] = distinct.tolist()
    if share:
        frame["xaxis"] |= _without_thin_tails(buckets, means)
    return {"data": traces, "layout": frame}
