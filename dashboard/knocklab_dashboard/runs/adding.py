"""Takes a click on *Add to a report*: asks which report, and puts a block at its end."""

import json
import shlex
from functools import partial

import pandas as pd
import streamlit as st

from knocklab.lab import asking
from knocklab.lab.answer import Answer
from knocklab.lab.links import command_words
from knocklab.model.errors import KnocklabError
from knocklab.questions.report.clipping import Clipping
from knocklab.questions.report.commands import SHOW
from knocklab.questions.report.editing import with_block
from knocklab.questions.report.keeping import Written, keep, revise
from knocklab.questions.report.markdown import CLIPPING, COMMAND, UNTITLED, Block, escaped
from knocklab.store.entries import REPORT
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.offers import LABEL, Offer
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit, current

MOST_LISTED, MOST_ROWS, NEW = 50, 200, ""
KEY, LAST = "adding", "last report"  # that this tab added to, or wrote in
_JS = """export default ({setTriggerValue}) => {
  window.knocklabAdds = setTriggerValue;
  document.documentElement.dataset.adds = true;
  window.knocklabAdding ??= document.addEventListener("click", ({target}) => {
    const name = target.closest("button.add")?.dataset.offer;
    if (name) window.knocklabAdds("picked", name);
  }) ?? true;
}"""


def _drawn(shows: object) -> object:
    if not isinstance(shows, Panel):
        return shows
    return shows.caption, json.loads(shows.for_browser["figure"])["data"]


def _flags(offer: Offer, answer: Answer) -> list[str] | None:
    """Those that make a block of this answer show just what was offered, if any do."""
    from knocklab_dashboard.reports.exhibits import exhibits_of  # every kind, so slow to load

    if isinstance(shows := offer.shows, pd.DataFrame):
        wanted: object = table_html(shows, index=offer.index)
    else:
        wanted = _drawn(shows) if isinstance(shows, Panel) else shows()
    for place, (name, exhibit) in enumerate(exhibits_of(answer).items()):
        if _drawn(exhibit.shows) == wanted:
            return ["--chart", name] * bool(place)
    return None


def _cells(table: pd.DataFrame, index: bool) -> list[list[str]]:
    table = table.rename_axis("").reset_index() if index else table
    rows = table.head(MOST_ROWS).astype(object).fillna("").to_numpy().tolist()
    text = (
        [f"{it:.6g}" if isinstance(it, float) and abs(it) < 1e5 else str(it) for it in row]
        for row in [list(table.columns), *rows]
    )
    return list(text)


def _clipping(offer: Offer, address: str) -> Clipping:
    shows, topic, caption = offer.shows, offer.topic, offer.caption
    if isinstance(shows, Panel):
        thing = {"figure": json.loads(shows.for_browser["figure"])}
        caption = f"{shows.finding * (shows.finding != topic.sentence)} {shows.caption}".strip()
    elif isinstance(shows, pd.DataFrame):
        thing = {"table": _cells(shows, offer.index)}
        caption += f" The first {MOST_ROWS} of {len(shows):,} rows." * (len(shows) > MOST_ROWS)
    else:
        thing = {"picture": shows()}
    command = topic.answer and topic.answer.source
    setting = "" if topic.setting in caption else topic.setting
    told = {"title": offer.title, "sentence": topic.sentence, "setting": setting}
    source = topic.command or command or address.removeprefix(".")
    return Clipping.of(**told, caption=caption.strip(), source=source, **thing)


def block_for(offer: Offer, address: str) -> tuple[Block, dict[str, dict[str, str]]]:
    """A command where one draws it, with the answer that it is pinned to. Else a clipping."""
    answer = offer.topic.answer
    if answer is None or (flags := _flags(offer, answer)) is None:
        return Block.of(CLIPPING, _clipping(offer, address).text), {}
    if answer.entry.created is None:
        asking.save(answer)
    words = command_words(answer.request) if answer.request and answer.question else []
    if "--plugin" in words:  # the report's own command takes it
        del words[(at := words.index("--plugin")) : at + 2]
    if not words or "--strategies" in words:
        words = [SHOW, answer.id]
    source = shlex.join([*words, *flags])
    return Block.of(COMMAND, source), {source: {"": answer.id}}


def _add(visit: Visit, id: str, title: str) -> str:
    block, pins = block_for(visit.memory[KEY], visit.address)
    if id == NEW:
        text = with_block(f"# {escaped(title) or UNTITLED}", block)
        id = keep(lab(), Written(text=text, pins=pins))
    else:
        revise(lab(), id, partial(with_block, block=block), pins)
    st.session_state[LAST] = id
    return id


def _forget() -> None:
    for key in (KEY, "added"):
        current().memory.pop(key, None)


@st.dialog(LABEL, on_dismiss=_forget)
def _ask(visit: Visit) -> None:
    if added := lab().find(visit.memory.get("added", "")):
        say(f"It is at the end of “{lab().name_of(added)}”.")
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Go on here", type="primary"):
                _forget()
                st.rerun()
            widgets.link("Open the report", "reports", id=added.id, view="write")
        return
    if KEY not in visit.memory:  # it was closed while a click was on its way
        st.rerun()
    names = lab().latest(MOST_LISTED, [REPORT]) | {NEW: "A new report"}
    last = st.session_state.get(LAST)
    at = list(names).index(last) if last in names else 0
    id, title = NEW, ""
    if len(names) > 1:
        id = st.selectbox("Report", names, at, names.__getitem__)  # not in the link: a dialog's
    with st.form("new report", border=False):
        if id == NEW:
            title = st.text_input("Title", placeholder=UNTITLED)  # not in the link: a dialog's
        if st.form_submit_button("Add it", type="primary"):
            try:
                visit.memory["added"] = _add(visit, id, title)
            except KnocklabError as error:
                st.error(plain(error))
            else:
                st.rerun()


def listen() -> None:
    """Once a redraw. The buttons stay hidden until this can hear them: see page.css."""

    def take() -> None:
        visit = current()
        if offer := visit.offers.get(st.session_state[KEY].get("picked")):
            _forget()
            visit.memory[KEY] = offer

    st.components.v2.component(KEY, js=_JS)(key=KEY, on_picked_change=take)


def ask_if_picked(visit: Visit) -> None:
    if KEY in visit.memory:
        _ask(visit)
