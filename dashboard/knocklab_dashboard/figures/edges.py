"""Where an edge comes from."""

from itertools import accumulate

import pandas as pd
import plotly.graph_objects as go

from knocklab.questions.explanation.answer import Explanation
from knocklab.verdicts.words import percent, signed
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.style import (
    GREY,
    Figure,
    colour,
    error_bars,
    figure,
    inert,
    with_narrow_form,
)

ENDS = ["mean", "low", "high"]


def waterfall(explanation: Explanation) -> Figure:
    """Each decision's share starts where the last one ended. Plotly's own has no error bars."""
    shares = [part.share for part in explanation.parts]
    names = [*(part.decision for part in explanation.parts), "in all"]
    rows = pd.DataFrame([*shares, explanation.edge], columns=ENDS)
    ends = list(accumulate(share.value for share in shares))
    texts = explanation.parts_table.iloc[:, 1].tolist()
    labels = [f"{inert(name)}<br>{text}" for name, text in zip(names, texts, strict=True)]
    bars = go.Bar(
        x=labels,
        y=rows["mean"].tolist(),
        base=[0, *ends[:-1], 0],
        marker={"color": [*(colour(share.value < 0) for share in shares), GREY]},
        hoverinfo="skip",
    )
    steps = go.Scatter(
        x=labels,
        y=[*ends, explanation.edge.value],
        mode="lines",
        line={"shape": "hv", "color": GREY, "width": 1},
        error_y=error_bars(rows) | {"thickness": 2, "width": 5},
        hoverinfo="skip",
    )
    drawn = figure([bars, steps], "", f"{explanation.unit} a round")
    drawn.update_layout(showlegend=False, xaxis={"tickangle": 0})
    return with_narrow_form(drawn, 400, {"xaxis": {"tickfont": {"size": 9}}})


def edge_by_hand(explanation: Explanation) -> Figure:
    hands = explanation.by_hand
    rows = pd.DataFrame([each.edge for each in hands], columns=ENDS)
    bars = go.Bar(
        x=[inert(each.hands) for each in hands],
        y=rows["mean"].tolist(),
        marker={"color": [colour(each.edge.value < 0) for each in hands]},
        error_y=error_bars(rows),
        hovertext=[f"{signed(*h.edge)}<br>{percent(*h.share)} of the rounds" for h in hands],
        hoverinfo="text",
    )
    drawn = figure([bars], explanation.hand_label, f"{explanation.unit} a round")
    return drawn.update_layout(xaxis={"type": "category"})


def edge_panels(found: Explanation) -> list[Panel]:
    shares = (
        "What each decision adds, found by swapping decisions between the two on the same deals. "
        "The lines are 95% intervals."
    )
    return [
        Panel("By decision", shares, waterfall(found)),
        Panel("By starting hand", found.hands_caption, edge_by_hand(found)),
    ]
