"""Puts figures on a page."""

from typing import Any

import streamlit as st

from dashboard.figures.style import CONFIG
from dashboard.markup import table_html
from dashboard.panels import Panel, matchup_panels, measure_table
from dashboard.parts.text import plain
from engine.lab.result import Result

NARROWEST_SCREEN = 320  # pixels


def _room_for(figure: Any, key: str) -> Any:
    pixels = (figure.layout.meta or {}).get("least_width", 0)
    if pixels < NARROWEST_SCREEN:
        return st
    room = f"wide-{pixels}px-"
    st.html(f"<style>[class*=st-key-{room}] > div {{ min-width: {pixels}px; }}</style>")
    return st.container(key=room + key)


def show(figure: Any, key: str) -> None:
    _room_for(figure, key).plotly_chart(figure, key=key, config=CONFIG)


def clicked(figure: Any, key: str) -> int | None:
    """Show a figure, and return the first custom datum of the point that was clicked."""
    event = _room_for(figure, key).plotly_chart(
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
