"""Find stored answers, look after them, and put them side by side."""

import pandas as pd
import streamlit as st

from knocklab.games import GAMES
from knocklab.questions.kinds import opened
from knocklab.verdicts import words
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.importing import importer
from knocklab_dashboard.controls.notes_editor import show_orphan
from knocklab_dashboard.display.text import lead, plain
from knocklab_dashboard.navigation.visit import Field, current, go
from knocklab_dashboard.pages.experiments.details import show_details
from knocklab_dashboard.pages.experiments.listing import KINDS, folded, show_list
from knocklab_dashboard.pages.experiments.side_by_side import show_side_by_side
from knocklab_dashboard.runs.sharing import copy_link

PAGE_LENGTH = 12
MOST_PICKED = 6
ANY = ""
FILTERS = {"kind": "kind", "game": "game", "strategy": "strategies", "tag": "tags"}  # and columns
WORDS = {"kind": KINDS, "game": {name: game.title for name, game in GAMES.items()}}


def pick_filters(stored: pd.DataFrame) -> dict[str, str]:
    def field(name: str) -> Field[str]:
        return visit.field(name, resets=["page"])

    with widgets.main_control():
        search = widgets.text("Search", field("q"), placeholder="Title, notes, strategy or id")
    picked = {"q": search.strip()}
    for name, column in FILTERS.items():
        options = sorted({ANY, field(name).get(), *stored[column].explode().dropna().unique()})
        labels = {option: WORDS.get(name, {}).get(option, option) or "Any" for option in options}
        picked[name] = widgets.choose(name.capitalize(), field(name), labels)
    for name, label in {"from": "From", "to": "To"}.items():
        picked[name] = str(widgets.day(label, field(name)) or "")
    return {name: value for name, value in picked.items() if value}


def matching(stored: pd.DataFrame, filters: dict[str, str]) -> pd.DataFrame:
    for name, column in FILTERS.items():
        if name in filters:
            values = stored[column].explode()
            stored = stored[stored.index.isin(values.index[values == filters[name]])]
    if "from" in filters:
        stored = stored[stored["created"] >= pd.Timestamp(filters["from"])]
    if "to" in filters:
        stored = stored[stored["created"].dt.normalize() <= pd.Timestamp(filters["to"])]
    if "q" in filters:
        stored = stored.assign(name=pd.Series(lab().names_of(stored), stored.index, "str"))
    for word in filters.get("q", "").split():
        text = stored["tags"].map(" ".join).astype("str")
        for column in ("id", "title", "notes", "description", "name"):
            text = text + " " + stored[column]
        stored = stored[text.str.contains(word, case=False, regex=False)]
    return stored


visit = current()
stored = lab().listing(whole=True)
with st.sidebar:
    filters = pick_filters(stored)
    importer(visit, "Import", "A bundle, or results as CSV or PGN.")
found, under = folded(matching(stored, filters))
picked = visit.fields("pick").get()[:MOST_PICKED]
looked_up = {id: lab().find(id) for id in picked}
results = [opened(lab(), id) for id, entry in looked_up.items() if entry]

st.title("Experiments", anchor=False)
heading = st.container(horizontal=True, vertical_alignment="center")
with st.container():
    if gone := sorted(id for id, result in looked_up.items() if result is None):
        st.warning(plain(f"This store has no answer {words.listed(gone)}."))
    for id in gone:
        show_orphan(id)
picked = [result.id for result in results]
visit.amend(pick=picked)
details = st.container()
pages = max(-(-len(found) // PAGE_LENGTH), 1)
rows, number = st.container(), 1
if pages > 1:
    number = widgets.page_number(visit.field("page", 1), pages)

with heading:
    count = f"{len(found):,} of {len(folded(stored)[0]):,}" if filters else f"{len(found):,}"
    lead(
        f"{count} stored. Tick one to edit or export it, or several to compare."
        if len(stored)
        else "Nothing is stored yet."
    )
    if len(results) != 1:
        copy_link(visit, why_not="It lists what this store holds. Tick one answer to pass it on.")
if stored.empty and st.button("Play the first heatmap", type="primary"):
    go("heatmap")
with rows:
    shown = found.iloc[(number - 1) * PAGE_LENGTH :].head(PAGE_LENGTH)
    show_list(visit, shown, under, stored, len(picked) >= MOST_PICKED)
with details:
    if len(results) == 1:
        show_details(visit, results[0])
    elif results:
        show_side_by_side(visit, results)
