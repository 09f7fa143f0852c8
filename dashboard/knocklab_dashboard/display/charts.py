"""Puts figures on a page.

`st.plotly_chart` builds its chart anew whenever the figure changes, so it blinks and is slow. This
component keeps its chart and lets Plotly change what differs.
"""

import re
from importlib.resources import files
from typing import Any
from zlib import crc32

import streamlit as st
from plotly.io.json import to_json_plotly

from knocklab.play.result import Result
from knocklab_dashboard.display import plotly_library
from knocklab_dashboard.display.text import plain, table
from knocklab_dashboard.figures.panel import USUAL_HEIGHT, Panel
from knocklab_dashboard.figures.style import CONFIG
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.panels import matchup_panels, measure_table

SCRIPT = f"const loaded = {plotly_library.LOAD};" + "".join(
    (files(__package__) / f"{name}.js").read_text("utf-8")
    for name in ("elements", "slices", "cell_numbers", "clicks", "chart")
)
HTML = '<div class="chart"><div></div><aside class="slices"></aside></div>'


def _draw(panel: Panel, key: str, clickable: bool) -> Any:
    sketch = panel.drawing if isinstance(panel.drawing, dict) else panel.drawing.to_dict()
    height = sketch["layout"].get("height", USUAL_HEIGHT)
    is_sliced = "slices" in sketch["layout"].get("meta", {})
    chart = st.components.v2.component("chart", html=HTML, js=SCRIPT, isolate_styles=False)
    return chart(
        # The same chart serves the next visit too, so that Back does not make it blink.
        key=f"chart-{crc32(key.removeprefix(current().key('')).encode())}",
        data={
            "figure": to_json_plotly(sketch),
            "height": height,
            "sliced": is_sliced,
            "name": "-".join(re.findall(r"\w+", panel.title.lower())[:10]),
            "heading": panel.heading(sketch["layout"]),
            "config": CONFIG,
            "clickable": clickable,
            "library": plotly_library.address(),
        },
        height="content" if is_sliced else height,  # on a phone its curves lie below it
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
            table(measures, index=True)
