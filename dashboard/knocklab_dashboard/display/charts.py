"""Puts figures on a page.

`st.plotly_chart` builds its chart anew whenever the figure changes, so it blinks and is slow. This
component keeps its chart and lets Plotly change what differs.
"""

from typing import Any
from zlib import crc32

import streamlit as st

from knocklab.play.result import Result
from knocklab_dashboard.display import plotly_library
from knocklab_dashboard.display.offers import offered
from knocklab_dashboard.display.text import plain, table
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.markup import CHART, CHART_SCRIPT
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.panels import matchup_panels, measure_table

SCRIPT = f"""const loaded = {plotly_library.LOAD};{CHART_SCRIPT}
export default given => {{
  const foot = given.parentElement.querySelector(".chart + p");
  if (foot.html !== (foot.html = given.data.offer)) foot.innerHTML = foot.html;
  return showChart(given);
}};"""
HTML = f'{CHART}<p class="foot"></p>'
FOOT = 22  # pixels, as in page.css


def _draw(panel: Panel, key: str, clickable: bool) -> Any:
    # The same chart serves the next visit too, so that Back does not make it blink.
    key, data = key.removeprefix(current().key("")), panel.for_browser
    data |= {"clickable": clickable, "library": plotly_library.address()}
    data["offer"] = offered(key, panel, panel.title)
    chart = st.components.v2.component("chart", html=HTML, js=SCRIPT, isolate_styles=False)
    return chart(
        key=f"chart-{crc32(key.encode())}",
        data=data,
        height="content" if data["sliced"] else data["height"] + FOOT,  # a phone stacks its curves
        on_clicked_change=lambda: None,
    )


def show(panel: Panel, key: str) -> None:
    """`key` names the chart's place on the page. It must not change with the figure."""
    _draw(panel, key, clickable=False)


def clicked(panel: Panel, key: str) -> int | None:
    """Show a figure, and return the first custom datum of a point that was just clicked."""
    datum = _draw(panel, key, clickable=True).clicked
    return None if datum is None else int(datum)


def card(panel: Panel, within: Any = st) -> Any:
    return within.card(plain(panel.title), caption=plain(panel.caption))


def show_matchup(result: Result, matchup: int, key: str) -> None:
    grid = st.grid(2, min_column_width=380)
    for index, panel in enumerate(matchup_panels(result, matchup)):
        with card(panel, grid):
            show(panel, f"{key}-{index}")
    if len(measures := measure_table(result, matchup)):
        with grid.card("In figures"):
            table(measures, "In figures", index=True)
