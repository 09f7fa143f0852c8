"""The chart of klaverjassen's panels."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from knocklab_dashboard.figures.style import GREY, Figure, colour, figure


def card_bars(values: Mapping[str, float], title: str, texts: Sequence[str]) -> Figure:
    best = max(values.values())
    bars = go.Bar(
        x=list(values),
        y=list(values.values()),
        text=list(texts),
        textposition="outside",
        cliponaxis=False,
        marker_color=[colour(0) if value == best else GREY for value in values.values()],
        hoverinfo="skip",
    )
    return figure([bars], "Card", title, height=220).update_xaxes(type="category")
