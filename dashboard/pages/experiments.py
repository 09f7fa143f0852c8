"""Find stored experiments, look after them, and put them side by side."""

from datetime import date

import pandas as pd
import streamlit as st

from dashboard.parts import controls
from dashboard.parts.context import lab
from dashboard.parts.keeping import show_details
from dashboard.parts.places import PLACE_OF_KIND, page
from dashboard.parts.sharing import copy_link, importer
from dashboard.parts.side_by_side import show_side_by_side
from dashboard.parts.text import entry, lead, plain
from dashboard.parts.visit import arrive, broken_link, go
from engine.lab import words

PAGE_LENGTH = 12
MOST_PICKED = 6
ANY = ""


def linked_date(name: str) -> date | None:
    try:
        return date.fromisoformat(text) if (text := visit.text(name)) else None
    except ValueError:
        raise broken_link(f"{name} is no date. Write it like 2026-12-31.") from None


def pick_filters(stored: pd.DataFrame) -> dict[str, str]:
    search = st.text_input(
        "Search",
        visit.text("q") or "",
        key=visit.key("q"),
        placeholder="Title, notes, strategy or id",
    )
    picked = {"q": search.strip()}
    for name, column in {"game": "game", "strategy": "strategies", "tag": "tags"}.items():
        first = visit.text(name) or ANY
        options = sorted({ANY, first, *stored[column].explode().dropna().unique()})
        picked[name] = controls.choose(
            name.capitalize(), options, first, visit.key(name), format_func=lambda o: o or "Any"
        )
    for name, label in {"from": "From", "to": "To"}.items():
        day = st.date_input(
            f"{label} (UTC)", linked_date(name), key=visit.key(name), format="YYYY-MM-DD"
        )
        picked[name] = day.isoformat() if isinstance(day, date) else ""
    return {name: value for name, value in picked.items() if value}


def matching(stored: pd.DataFrame, filters: dict[str, str]) -> pd.DataFrame:
    for name, column in {"game": "game", "strategy": "strategies", "tag": "tags"}.items():
        if name in filters:
            values = stored[column].explode()
            stored = stored[stored.index.isin(values.index[values == filters[name]])]
    if "from" in filters:
        stored = stored[stored["created"] >= pd.Timestamp(filters["from"])]
    if "to" in filters:
        stored = stored[stored["created"].dt.normalize() <= pd.Timestamp(filters["to"])]
    for word in filters.get("q", "").split():
        text = stored["tags"].map(" ".join).astype("str")
        for column in ("id", "title", "notes", "description"):
            text = text + " " + stored[column]
        stored = stored[text.str.contains(word, case=False, regex=False)]
    return stored


def toggle(id: str) -> None:
    picked[:] = [each for each in picked if each != id] if id in picked else [*picked, id]


def show_list(rows: pd.DataFrame) -> None:
    for row in rows.to_dict("records"):
        id = row["id"]
        facts = [
            row["game"],
            row["kind"],
            f"{row['rounds']:,} rounds",
            f"{row['created']:%Y-%m-%d %H:%M}",
            id,
        ]
        if pd.notna(row["mean"]):
            facts.insert(2, words.signed(row["mean"], row["low"], row["high"]))
        badges = [*row["tags"], *([] if row["status"] == "done" else [row["status"]])]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.checkbox(
                f"Pick {id}",
                id in picked,
                visit.key(f"pick-{id}-{id in picked}"),
                on_change=toggle,
                args=(id,),
                label_visibility="collapsed",
                disabled=id not in picked and len(picked) >= MOST_PICKED,
            )
            entry(row["title"] or row["description"], " · ".join(facts), badges)
            st.page_link(page(PLACE_OF_KIND[row["kind"]]), label="Open", query_params={"id": id})


visit = arrive("experiments")
stored = lab().listing()
with st.sidebar:
    filters = pick_filters(stored)
    importer(visit, "Import", "A bundle, or a CSV of first, second and score.")
found = matching(stored, filters)
picked: list[str] = st.session_state.setdefault(
    visit.key("picked"), visit.query.get("pick", [])[:MOST_PICKED]
)
results = [result for id in picked if (result := lab().find(id, brief=True))]

st.title("Experiments", anchor=False)
heading = st.container(horizontal=True, vertical_alignment="center")
if gone := set(picked) - {result.id for result in results}:
    st.warning(plain(f"This store has no experiment {words.listed(sorted(gone))}."))
    picked[:] = [result.id for result in results]
details = st.container()
pages = max(-(-len(found) // PAGE_LENGTH), 1)
rows, number = st.container(), 1
if pages > 1:
    first = min(max(visit.integer("page"), 1), pages)
    number = st.pagination(pages, default=first, key=visit.key(f"page-{pages}-{filters}"))
visit.publish({"pick": list(picked)}, **filters, page=number if number > 1 else None)

with heading:
    count = f"{len(found):,} of {len(stored):,}" if filters else f"{len(stored):,}"
    lead(
        f"{count} stored. Tick one to edit or export it, or several to compare."
        if len(stored)
        else "Nothing is stored yet."
    )
    copy_link(visit)
if stored.empty and st.button("Play the first heatmap", type="primary"):
    go("heatmap")
with rows:
    show_list(found.iloc[(number - 1) * PAGE_LENGTH :].head(PAGE_LENGTH))
with details:
    if len(results) == 1:
        show_details(visit, results[0], picked)
    elif results:
        show_side_by_side(visit, results)
