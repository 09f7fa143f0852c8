"""A stored answer's title, tags and notes. What is typed waits as a draft until it is saved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.resources import files
from typing import Any
from uuid import uuid4

import streamlit as st

from knocklab.lab.answer import Answer
from knocklab.model.errors import KnocklabError
from knocklab.model.notes import Notes
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.controls.widgets import listen
from knocklab_dashboard.display.text import plain, typed
from knocklab_dashboard.navigation.visit import Visit

_JS = (files(__package__) / "notes_editor.js").read_text("utf-8")
SAVED = "Saved."
MERGED = "These notes were changed elsewhere meanwhile, so you now see both changes."

Close = Callable[[], Any]


def _as_typed(notes: Notes) -> dict[str, str]:
    return {"title": notes.title, "tags": ", ".join(notes.tags), "notes": notes.notes}


@dataclass
class Draft:
    base: Notes  # as they were stored when the typing began
    typed: dict[str, str]
    edition: int = 0  # text that was not typed into the fields comes in new ones
    mark: str = field(default_factory=lambda: uuid4().hex)
    ended: str = ""  # the mark of the draft before it, which the browser may now forget
    outcome: str = ""  # of the last Save
    refusal: str = ""
    saves: int = 0

    @property
    def is_changed(self) -> bool:
        return self.typed != _as_typed(self.base)

    def show(self, base: Notes, typed: dict[str, str]) -> None:
        self.edition += typed != self.typed
        self.base, self.typed = base, typed

    def begin_anew(self, stored: Notes, outcome: str = "") -> None:
        self.show(stored, _as_typed(stored))
        self.ended, self.mark = self.mark, uuid4().hex
        self.outcome, self.refusal = outcome, ""


def _drafts() -> dict[str, Draft]:
    drafts: dict[str, Draft] = st.session_state.setdefault("drafts", {})
    return drafts


def has_draft(id: str) -> bool:
    return id in _drafts() and _drafts()[id].is_changed


def show_orphan(id: str) -> None:
    """For an answer that was deleted elsewhere."""
    if has_draft(id):
        st.caption("What you had typed about it:")
        typed("\n".join(filter(None, _drafts()[id].typed.values())))


def _save(id: str, draft: Draft, close: Close | None) -> None:
    draft.saves += 1
    try:
        edited = Notes.of(**draft.typed)
        stored = lab().annotate(id, edited, since=draft.base)
    except KnocklabError as error:
        draft.outcome, draft.refusal = "", f"Not saved. {error}"
    else:
        draft.begin_anew(stored, SAVED if stored == edited else MERGED)
        if close and stored == edited:
            close()


def _keep_in_browser(draft: Draft, editor: str, keys: dict[str, str], save: str) -> None:
    def restore() -> None:
        if kept := st.session_state[f"{save}-keeper"].get("kept"):
            draft.show(Notes.of(**kept["base"]), dict(kept["typed"]))

    keeper = st.components.v2.component("notes_keeper", js=_JS)
    data: dict[str, object] = {
        "editor": editor,
        "keys": keys,
        "save": save,
        "draft": draft.mark,
        "ended": draft.ended,
    }
    data |= {"base": draft.base.model_dump(), "typed": draft.typed, "saves": draft.saves}
    keeper(key=f"{save}-keeper", data=data, on_kept_change=restore)


def edit_notes(visit: Visit, answer: Answer, close: Close | None = None) -> None:
    """With `close`, it is open for a while only."""
    draft = _drafts().setdefault(answer.id, Draft(answer.notes, _as_typed(answer.notes)))
    editor, save = f"notes-{answer.id}", visit.key(f"{answer.id}-save")
    # Only as the fields appear: after that, they may hold typing that has not arrived yet.
    if save not in st.session_state and not draft.is_changed:
        draft.show(answer.notes, _as_typed(answer.notes))
        draft.outcome = draft.refusal = ""
    keys = {name: visit.key(f"{answer.id}-{name}-{draft.edition}") for name in draft.typed}

    def bound(name: str) -> dict[str, Any]:
        """No max_chars: the browser would drop a longer paste without a word."""

        def take(text: str) -> None:
            draft.typed[name] = text

        return {"value": draft.typed[name], **listen(keys[name], draft.typed[name], take)}

    with st.container(key=editor):
        with st.container(horizontal=True):
            hint = answer.names.in_text(answer.entry.description, answer.entry.strategies)
            st.text_input("Title", placeholder=hint, **bound("title"))  # not in the link: a draft
            hint = "With commas between"
            st.text_input("Tags", placeholder=hint, **bound("tags"))  # not in the link: a draft
        st.text_area("Notes", **bound("notes"))  # not in the link: a draft
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Save the notes", save, on_click=_save, args=(answer.id, draft, close))
            if close:
                st.button("Not now", type="tertiary", on_click=close)
            if draft.is_changed and st.button("Discard", type="tertiary"):
                discard = partial(draft.begin_anew, answer.notes)
                confirm("Discard what you typed?", "It is not saved yet.", "Discard it", discard)
            if draft.is_changed or draft.outcome:
                st.caption("Not saved yet." if draft.is_changed else f":green[**{SAVED}**]")
        # Only Save changes this: a page that moved when a field is left would make the click miss.
        with st.container():
            if draft.refusal:
                st.error(plain(draft.refusal))
            elif draft.outcome == MERGED:
                st.warning(MERGED)
        _keep_in_browser(draft, editor, keys, save)
