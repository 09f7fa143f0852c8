"""Around an answer: its sentence, and the ways to save it, pass it on and delete it."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urljoin

import streamlit as st

from knocklab.lab import asking
from knocklab.lab.answer import Answer, Block
from knocklab.lab.links import portable
from knocklab.model.errors import InputError, KnocklabError
from knocklab.questions.tournament.answer import Tournament
from knocklab.store.entries import REPORT
from knocklab_dashboard.context import read_only
from knocklab_dashboard.controls import house_rules
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.controls.notes_editor import edit_notes
from knocklab_dashboard.display import terms
from knocklab_dashboard.display.offers import speak
from knocklab_dashboard.display.text import copy_button, lead, plain, say, small
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.places import LANDING, address
from knocklab_dashboard.navigation.visit import Visit


def _whole(visit: Visit, relative: str) -> str:
    """Streamlit gives the front page's address without its closing slash."""
    here = st.context.url or ""
    return urljoin(f"{here.rstrip('/')}/" if visit.place == LANDING else here, relative)


def _button(label: str, write: Callable[[], bytes], name: str, *, off: bool = False) -> None:
    file = f"knocklab-{name}"
    st.download_button(label, write, file, on_click="ignore", width="stretch", disabled=off)


def _download(answer: Answer, extension: str) -> None:
    from knocklab_dashboard.reports.exporting import forms_of

    name, write = forms_of(answer)[extension]
    off = extension == ".toml" and answer.question is None
    _button(f"{name} ({extension})", partial(write, answer), answer.id + extension, off=off)


def _menu(visit: Visit, label: str, **more: Any) -> Any:
    """Draw what it holds only `if menu.open`."""
    return st.popover(label, key=visit.key(label), on_change="rerun", **more)


def copy_link(visit: Visit, answer: Answer | None = None, *, why_not: str = "") -> None:
    """A link that works on any Knocklab. Where none can, it says why and offers the bundle."""
    place, query = visit.place, visit.query
    if answer and place == "experiments":  # its own page shows it anywhere, and the list does not
        place, link = answer.kind.page, answer.question.link if answer.question else {}
        query = link | {answer.kind.id_key: [answer.id]}
    why_not = (answer and answer.why_no_link) or why_not
    try:
        query = query if why_not else portable(query)
    except InputError as error:
        why_not = str(error)
    if not why_not:
        copy_button("Copy link", _whole(visit, address(place, query)))
    elif (menu := _menu(visit, "Copy link")).open:
        with menu:
            say(f"No link can show this on another Knocklab. {why_not}")
            if answer:
                say("Send the bundle: it opens under Experiments, with Import.")
                _download(answer, ".zip")
            copy_button("Copy a link for this Knocklab", _whole(visit, address(place, query)))


def export_menu(visit: Visit, answer: Answer) -> None:
    if (menu := _menu(visit, "Export", icon=":material/download:")).open:
        from knocklab_dashboard.reports.exporting import STANDINGS, forms_of

        with menu:
            if isinstance(answer, Tournament) and answer.ranking:
                _button(
                    "Standings (.csv)",
                    partial(STANDINGS[".csv"][1], answer),
                    f"{answer.id}-standings.csv",
                )
            for extension in forms_of(answer):
                _download(answer, extension)


def delete_button(answer: Answer, then: Callable[[], object]) -> None:
    def delete() -> None:
        answer.lab.delete(answer.id)
        then()

    is_off = read_only() or bool(answer.lab.resting_on(answer.id))
    if st.button("Delete", icon=":material/delete:", disabled=is_off):
        told = "Its results, title and notes go for good."
        if answer.entry.kind == REPORT:
            told = "Its text goes for good. The answers that it shows stay."
        elif answer.entry.parts:
            told += " So do its parts, but for those that something else needs."
        confirm("Delete this answer?", f"{answer.name}\n\n{told}", "Delete it", delete)


def _save(visit: Visit, answer: Answer, is_saved: bool) -> None:
    """It opens the notes, and for an answer that is saved already it closes them again."""
    try:
        if not is_saved:
            asking.save(answer)
        if visit.memory.pop("noting", None) != answer.id:
            visit.memory["noting"] = answer.id
    except KnocklabError as error:
        st.toast(plain(error), duration="infinite")


def headline(visit: Visit, sentence: str, answer: Answer, *, part: Answer | None = None) -> None:
    """With the table that it holds for: the answer's, or that of the `part` that it speaks of."""
    told = part or answer
    is_saved, frame = bool(answer.entry.created and answer.entry.own), st.container(key="headline")
    terms.know(told.names, told.labels)
    with frame:
        lead(sentence)
    with frame.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        small(setting := told.setting(house_rules.chosen(answer.entry.game)))
        speak(setting=setting)
        st.button(
            "Saved" if is_saved else "Save",
            icon=":material/edit_note:" if is_saved else ":material/save:",
            on_click=_save,
            args=(visit, answer, is_saved),
            disabled=read_only() or not (is_saved or answer.status == "done"),
        )
        copy_link(visit, answer)
        export_menu(visit, answer)
    with st.container(key="noting"):
        if is_saved and visit.memory.get("noting") == answer.id:
            edit_notes(visit, answer, close=partial(visit.memory.pop, "noting", None))


def method(answer: Answer, *blocks: Block) -> None:
    """Last on a page and folded away, with the command that gives the same numbers."""
    parts = [
        f"<p>{html.escape(it)}</p>" if isinstance(it, str) else table_html(it, index=False)
        for it in blocks
        if len(it)
    ]
    inside = terms.marked("".join(parts))
    if answer.command and answer.question:  # or it would give other numbers
        inside += "<p>The same numbers from the command line:</p>"
        inside += f'<div class="typed">{html.escape(answer.command)}</div>'
    if inside:
        st.html(f'<details class="method"><summary>Method</summary>{inside}</details>')
