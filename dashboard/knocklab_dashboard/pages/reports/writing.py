"""Writing between a report's blocks, or in its Markdown. A box is stored when it is left."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

from knocklab.model.errors import KnocklabError
from knocklab.questions.report import editing
from knocklab.questions.report.answer import Report
from knocklab.questions.report.keeping import Written, keep, revise
from knocklab.questions.report.markdown import CLIPPING
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.controls.widgets import listen
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.pages.reports.showing import drawn, show_html

_JS = (files(__package__) / "drafts.js").read_text("utf-8")
WHOLE = -1  # the place of the box that holds all the Markdown
MERGED = "This text was changed elsewhere while you typed, so you now see both versions."
COPIED = "It was changed elsewhere while you typed, so your version is kept as a second report."


@dataclass
class Desk:
    """What one visit knows of the boxes of one report, by their place."""

    seen: dict[int, str] = field(default_factory=dict)  # as stored, when the box was filled
    editions: dict[int, int] = field(default_factory=dict)
    keys: dict[int, str] = field(default_factory=dict)  # of the boxes that are on the page
    heard: dict[int, str] = field(default_factory=dict)  # as last typed and stored
    remark: str = ""


def desk_of(visit: Visit, report: Report) -> Desk:
    desk: Desk = visit.memory.setdefault(f"desk-{report.id}", Desk())
    return desk


def _change(desk: Desk, report: Report, change: Callable[[str], str]) -> bool:
    desk.remark = ""
    try:
        if lab().find(report.id) is None:  # deleted elsewhere, which must not cost what was typed
            keep(lab(), report.written, report.id, report.notes)
        revise(lab(), report.id, change)
    except KnocklabError as error:
        desk.remark = f"Not saved. {error}"
        return False
    return True


def _store(desk: Desk, report: Report, place: int, seen: str, typed: str) -> None:
    def whole(text: str) -> str:
        if text.strip() in (seen.strip(), typed.strip()):
            return typed
        keep(lab(), Written(text=typed, pins=report.written.pins))
        desk.remark = COPIED
        return text

    def prose(text: str) -> str:
        if editing.place_of(text, place, seen) is None and typed.strip("\n") not in text:
            desk.remark = MERGED
        return editing.with_prose(text, place, seen, typed)

    if _change(desk, report, whole if place == WHOLE else prose):
        desk.heard[place], desk.seen[place] = typed, typed.strip("\n")


def _store_boxes(desk: Desk, report: Report) -> None:
    """Also before a click's change: leaving a box for a button tells of both at once."""
    for place, key in desk.keys.items():
        typed = st.session_state.get(key, seen := desk.seen[place])
        if typed.strip("\n") != seen:
            _store(desk, report, place, seen, typed)


def _box(visit: Visit, report: Report, place: int, stored: str, label: str, **more: Any) -> None:
    """Text that changed elsewhere comes in a new box."""
    desk, stored = desk_of(visit, report), stored.strip("\n")
    desk.editions[place] = desk.editions.get(place, 0) + (desk.seen.get(place) != stored)
    desk.seen[place] = stored
    key = desk.keys[place] = visit.key(f"{report.id}-{desk.editions[place]}-box{place}")
    bound = listen(key, st.session_state.get(key, stored), lambda _: _store_boxes(desk, report))
    st.text_area(label, stored, "content", **bound, **more)  # not in the link: it is stored


def keep_drafts(visit: Visit, report: Report) -> None:
    """In every view: what was typed just before a reload is stored after it."""
    desk, key = desk_of(visit, report), visit.key(f"{report.id}-drafts")

    def restore() -> None:
        for place, draft in (st.session_state[key].get("kept") or {}).items():
            _store(desk, report, int(place), draft["seen"], draft["typed"])
            desk.seen.pop(int(place), None)  # so that it comes in a new box
            desk.keys.pop(int(place), None)

    data = {"id": report.id, "seen": desk.seen, "heard": desk.heard}
    st.components.v2.component("drafts", js=_JS)(key=key, data=data, on_kept_change=restore)


def _buttons(visit: Visit, report: Report, place: int) -> None:
    blocks = report.document.blocks

    def change(edit: Callable[..., str], **more: int) -> None:
        edit = partial(edit, place=place, seen=blocks[place], **more)
        _store_boxes(desk := desk_of(visit, report), report)
        desk.keys.clear()  # their places may change
        _change(desk, report, edit)

    with st.container(horizontal=True, horizontal_alignment="right"):
        for label, icon, step in (
            ("Move up", "arrow_upward", -1),
            ("Move down", "arrow_downward", 1),
        ):
            st.button(
                label,
                visit.key(f"{label}-{place}"),
                on_click=partial(change, editing.moved, step=step),
                type="tertiary",
                icon=f":material/{icon}:",
                disabled=not 0 <= place + step < len(blocks),
            )
        if st.button(
            "Remove", visit.key(f"remove-{place}"), type="tertiary", icon=":material/close:"
        ):
            remove = partial(change, editing.without_block)
            consequence = "The text around it stays, and so does any stored answer that it shows."
            confirm("Remove this block?", consequence, "Remove it", remove)


def write_between(visit: Visit, report: Report) -> None:
    st.caption(
        "Write in Markdown: # Title, ## Heading, \\*\\*bold\\*\\*. It is stored when you leave "
        "the box. A block moves with the text above it."
    )
    for place, prose in enumerate(report.document.prose):
        label, hint = f"Text {place + 1}", "Write here"
        _box(visit, report, place, prose, label, placeholder=hint, label_visibility="collapsed")
        for planned in report.planned[place : place + 1]:
            with st.container(gap=None):
                _buttons(visit, report, place)
                show_html(drawn(report, planned), f"block-{place}")


def write_markdown(visit: Visit, report: Report) -> None:
    st.caption(plain("This is the file that “knocklab report FILE.md --out FILE.html” builds."))
    has_long_lines = any(each.kind == CLIPPING for each in report.document.blocks)
    with st.container(key="unwrapped" if has_long_lines else "wrapped"):
        _box(visit, report, WHOLE, report.written.text, "Markdown", label_visibility="collapsed")
