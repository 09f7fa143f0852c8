"""A picture on the page, of results or of decisions."""

import html
from collections.abc import Callable
from typing import cast

import streamlit as st

from knocklab.exchange.spreadsheets import as_csv
from knocklab.exploring.picture import Picture
from knocklab.lab.answer import ELSEWHERE
from knocklab.model.plot import Kind
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.tables import show_table
from knocklab_dashboard.display.text import lead, small, typed
from knocklab_dashboard.figures.plot import plot_panel
from knocklab_dashboard.navigation.visit import Field, Visit
from knocklab_dashboard.runs.sharing import copy_link

CHARTS = {"points": "Points", "line": "Line", "bars": "Bars", "heatmap": "Heatmap"}


def pick_kind(visit: Visit, usual: Kind) -> Kind:
    return cast(Kind, widgets.choose("Chart", visit.field("chart", usual), CHARTS))


def spelled_out(visit: Visit, key: str, usual: str) -> Field[str]:
    """A key whose default depends on the store, so the link always holds it."""
    if visit.text(key) is None:
        visit.amend(**{key: usual})
    return Field(
        visit, key, lambda: visit.text(key) or "", lambda it: visit.amend(**{key: it}), usual
    )


def show(
    visit: Visit,
    picture: Picture,
    method: str,
    *,
    remarks: Callable[[], None] = lambda: None,
    opens: Callable[[int], None] | None = None,
    is_imported: bool = False,
) -> None:
    """`opens` gets the row of a point that is clicked."""
    lead(picture.sentence)
    speak(setting=picture.setting, command=picture.command)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        small(picture.setting)
        table = picture.table
        st.download_button("CSV", lambda: as_csv(table), "explore.csv", on_click="ignore")
        copy_link(visit, why_not=ELSEWHERE * is_imported)
    panel, key = plot_panel(table, picture.plot), visit.key("picture")
    if opens is None:
        charts.show(panel, key)
    elif (row := charts.clicked(panel, key)) is not None and row < len(table):
        opens(row)
    with st.container():
        for warning in picture.warnings:
            small(warning)
        remarks()
    if (fold := widgets.fold("Show the table", visit.field("table", False))).open:
        show_table(table, fold)
    if (fold := widgets.fold("Show the SQL", visit.field("sql", False))).open:
        with fold:
            if opens:
                columns = {"across": "across", "by": "colour" if picture.plot.by else None}
                widgets.link("Open it in the SQL tab", "sql", None, q=picture.sql, **columns)
            else:
                small("It reads the file of decisions that the command under Method writes.")
            typed(picture.sql)
    st.html(
        f'<details class="method"><summary>Method</summary><p>{html.escape(method)}</p>'
        "<p>The same numbers from the command line:</p>"
        f'<div class="typed">{html.escape(picture.command)}</div></details>'
    )
