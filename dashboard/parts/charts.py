"""Puts figures on a page."""

from typing import Any

import streamlit as st

from dashboard.markup import table_html
from dashboard.panels import Panel, matchup_panels, measure_table
from dashboard.parts.text import plain
from engine.lab.result import Result

CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]}


def show(figure: Any, key: str) -> None:
    st.plotly_chart(figure, key=key, config=CONFIG)


def clicked(figure: Any, key: str) -> int | None:
    """Show a figure, and return the first custom datum of the point that was clicked."""
    event = st.plotly_chart(
        figure, key=key, config=CONFIG, on_select="rerun", selection_mode="points"
    )
    points = [point for point in event["selection"]["points"] if "customdata" in point]
    return int(points[0]["customdata"][0]) if points else None


def card(panel: Panel, within: Any = st) -> Any:
    return within.card(plain(panel.title), caption=plain(panel.caption))


def show_matchup(result: Result, matchup: int, key: str) -> None:
    grid = st.grid(2, min_column_width=380)
    for index, panel in enumerate(matchup_panels(result, matchup)):
        with card(panel, grid):
            show(panel.figure, f"{key}-{index}")
    if len(table := measure_table(result, matchup)):
        with grid.card("In figures"):
            st.html(table_html(table))


def show_matchups(result: Result, key: str) -> None:
    """Drawn only once it is opened: the grid's script is slow to load."""
    fold = st.expander("The numbers", key=key, on_change="rerun")
    if fold.open:
        table = result.matchups.drop(columns=["x", "y"], errors="ignore")
        fold.dataframe(
            table.assign(strategies=table["strategies"].map(" v ".join)), hide_index=True
        )
