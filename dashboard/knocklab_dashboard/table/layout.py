"""The frame of a page with a table: a heading, the board, and one panel at a time beside it."""

import html
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import streamlit as st

from knocklab.kit.board import Panel
from knocklab.model.errors import KnocklabError
from knocklab.play.table.snapshot import Snapshot
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.terms import marked
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field, Visit
from knocklab_dashboard.table import seats
from knocklab_dashboard.table.guide import show_guide
from knocklab_dashboard.table.sheet import sheet_html
from knocklab_dashboard.table.story import show_story

STYLE = f"<style>{files(__package__).joinpath('layout.css').read_text('utf-8')}</style>"
STORY = Panel("story", "Story", show_story)
GUIDE = Panel("guide", "How to play", show_guide)


def heading(title: str) -> Any:
    """A row with room for the page's answer and its buttons."""
    st.html(STYLE)
    row = st.container(horizontal=True, vertical_alignment="center", key="table-heading")
    row.title(title, anchor=False, width="content")
    return row


def lead_with_setting(sentence: str, now: Snapshot) -> None:
    speak(sentence=sentence, setting=seats.setting(now))
    line = html.escape(seats.setting(now))
    st.html(marked(f'<p class="lead">{html.escape(sentence)}</p><p class="small">{line}</p>'))


def columns(count: int = 2) -> Sequence[Any]:
    """The board and its side. A third lies under the board, or last where there is one column."""
    grid = st.grid(2, min_column_width=340)
    board, side = grid.container(), grid.container(gap="xsmall", key="table-side")
    return board, side, *(grid.container(key="table-under") for _ in range(count - 2))


def show_panels(visit: Visit, panels: Sequence[Panel], now: Snapshot, viewer: int | None) -> None:
    """Under the score sheet. A link that names no panel opens one that it sets, or the first."""
    with st.container():
        if sheet := sheet_html(now):
            st.html(sheet)
    by_key = {panel.key: panel for panel in panels}
    usual = next((key for key in by_key if key in visit.query), panels[0].key)
    visit.amend(panel=visit.text("panel") or usual)
    key = widgets.toggle_between(
        "Panel",
        Field(visit, "panel", visit.field("panel").get, lambda key: visit.amend(panel=key), usual),
        {panel.key: panel.title for panel in panels},
        label_visibility="collapsed",
    )
    with st.container(key=f"table-panel-{key}", gap="xsmall"):
        try:
            by_key[key].show(now, viewer)
        except KnocklabError as error:
            st.error(plain(error))
