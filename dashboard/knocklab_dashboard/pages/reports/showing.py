"""A report on the page, from the same HTML as its file."""

from collections.abc import Hashable
from threading import Lock

import streamlit as st
from cachetools import LRUCache

from knocklab.questions.report.answer import Report
from knocklab.questions.report.plan import Planned
from knocklab_dashboard.display import plotly_library
from knocklab_dashboard.reports.offline import CSS, SCRIPT, report_parts
from knocklab_dashboard.reports.sections import block_html

_JS = f"""const loaded = {plotly_library.LOAD};{SCRIPT}
export default ({{data, parentElement}}) => {{
  const root = parentElement.querySelector(".report");
  if (root.html !== (root.html = data.html)) root.innerHTML = data.html;
  showReport(root, data.library);
}};"""
_drawn: LRUCache[Hashable, str] = LRUCache(50 * 10**6, len)
_remembering = Lock()


def show_html(markup: str, key: str) -> None:
    frame = '<div class="report"></div>'
    part = st.components.v2.component("report", html=frame, css=CSS, js=_JS, isolate_styles=False)
    part(key=f"report-{key}", data={"html": markup, "library": plotly_library.address()})


def drawn(report: Report, planned: Planned) -> str:
    """A block of finished answers is drawn once, so that writing beside it is quick."""
    found = [report.shown.get(id) for id in planned.ids.values()]
    if not found or not all(each and each.status == "done" for each in found):
        return block_html(report, planned)
    # An edit of a strategy changes no stored answer, but it outdates the command under it.
    shown = ((repr(it.entry), it.source) for it in found if it)
    key = report.lab.database.path, planned.block, *shown
    with _remembering:
        markup = _drawn.get(key)
    markup = markup or block_html(report, planned)
    with _remembering:
        if len(markup) < _drawn.maxsize:
            _drawn[key] = markup
    return markup


def show_whole(report: Report) -> None:
    for place, part in enumerate(filter(None, report_parts(report, drawn))):
        show_html(part, f"part-{place}")
