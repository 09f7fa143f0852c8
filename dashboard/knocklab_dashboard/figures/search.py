"""A tuning run, trial by trial."""

import pandas as pd
import plotly.graph_objects as go

from knocklab.questions.tuning.answer import Rung, Search
from knocklab.verdicts.names import Names
from knocklab.verdicts.words import signed
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import GREY, Figure, colour, error_bars, figure, inert


def search_path(trials: pd.DataFrame, fresh: pd.DataFrame, unit: str) -> Figure:
    """Both have a strategy and a mean with its interval; `fresh` has one row, or none yet."""

    def points(rows: pd.DataFrame, first: int, name: str, **style: object) -> Figure:
        texts = [f"{inert(text)}<br>{signed(*rest)}" for text, *rest in rows.to_numpy()]
        x = list(range(first, first + len(rows)))
        return go.Scatter(
            x=x,
            y=rows["mean"].tolist(),
            mode="markers",
            name=name,
            hovertext=texts,
            hoverinfo="text",
            **style,
        )

    record = trials["mean"].cummax().tolist()
    traces = [
        points(trials, 1, "A trial", marker={"color": GREY, "size": 5}),
        go.Scatter(
            x=list(range(1, len(trials) + 1)),
            y=record,
            mode="lines",
            line={"color": colour(0), "shape": "hv"},
            name="The search's own best",
            hoverinfo="skip",
        ),
        points(
            fresh,
            len(trials) + 1,
            "That strategy on fresh deals",
            marker={"color": colour(1), "size": 12, "symbol": "diamond"},
            error_y=error_bars(fresh),
        ),
    ]
    # The worst trials would flatten the part that matters.
    low = min([trials["mean"].quantile(0.15), trials["mean"].iloc[0], *fresh["low"]])
    high = max([record[-1], *fresh["high"]])
    pad = (high - low) / 15 or 1
    return figure(traces, "Trial", unit, height=380).update_layout(
        yaxis={"range": [low - pad, high + pad]}
    )


def search_panel(record: Search, rung: Rung, names: Names) -> Panel:
    fresh = [(rung.best[0], rung.fresh)] if rung.fresh else []
    trials, again = (
        pd.DataFrame(
            [(names.of(text), *score) for text, score in rows],
            columns=["strategy", "mean", "low", "high"],
        )
        for rows in (rung.trials, fresh)
    )
    caption = (
        "The best of many trials was partly lucky, so it plays fresh deals: the whisker is its 95% "
        "interval there. The worst trials may lie below the picture."
    )
    return Panel(record.question, caption, search_path(trials, again, f"{record.unit} a round"))
