"""Looking after one stored experiment: notes, more rounds, a fork, deletion."""

import streamlit as st

from dashboard.parts import activity
from dashboard.parts.answers import start
from dashboard.parts.context import lab, read_only
from dashboard.parts.places import PLACE_OF_KIND
from dashboard.parts.sharing import commands, export_menu
from dashboard.parts.text import entry, plain, say
from dashboard.parts.visit import Visit, go
from engine.lab.lab import planned, replayable
from engine.lab.links import query_of
from engine.lab.result import Result
from engine.lab.summary import summary
from engine.model import limits
from engine.model.errors import KnocklabError
from engine.model.notes import Notes
from engine.model.request import Request


@st.dialog("Delete this experiment?")
def _confirm(result: Result, picked: list[str]) -> None:
    say(f"{result.name}\n\nIts results, title and notes go for good, and so do its short links.")
    with st.container(horizontal=True):
        if st.button("Delete it", type="primary"):
            try:
                picked.remove(lab().delete(result.id))
            except KnocklabError as error:
                st.error(plain(error))
                return
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def _edit_notes(result: Result, key: str) -> None:
    notes = result.notes
    with st.form(key, border=False):
        with st.container(horizontal=True):
            title = st.text_input("Title", notes.title, limits.MAX_TITLE_LENGTH, f"{key}-title")
            tags = st.text_input(
                "Tags", ", ".join(notes.tags), key=f"{key}-tags", placeholder="With commas between"
            )
        text = st.text_area(
            "Notes", notes.notes, max_chars=limits.MAX_NOTES_LENGTH, key=f"{key}-notes"
        )
        if st.form_submit_button("Save the notes"):
            lab().annotate(result.id, Notes.of(title=title, notes=text, tags=tags))
            st.rerun()


def _add_rounds(result: Result, request: Request, key: str) -> None:
    unit = "games" if request.games else "rounds"
    stored = max(max(result.deals) * result.experiment.rotations, 1)
    with st.popover(f"Add {unit}", icon=":material/add:", disabled=read_only()):
        more = st.number_input(f"More {unit} a matchup", 1, limits.MAX_ROUNDS, stored, key=key)
        st.caption("Play goes on from the stored deals, as a longer experiment beside this one.")
        if st.button("Play them", type="primary", disabled=read_only()):
            longer = request.but(**{unit: stored + more}, until=None, margin=None)
            activity.watch(lab().start(planned(longer), result.notes))
            go(PLACE_OF_KIND[result.experiment.kind], query_of(longer))


def show_details(visit: Visit, result: Result, picked: list[str]) -> None:
    request, key = replayable(result.experiment), visit.key(result.id)
    with st.container(border=True):
        entry(result.name, summary(result), [])
        if read_only():
            say(result.notes.notes)
        else:
            _edit_notes(result, f"{key}-{hash(result.notes)}")
        with st.container(horizontal=True):
            if request is not None:
                if st.button(
                    "Fork with changes", icon=":material/fork_right:", disabled=read_only()
                ):
                    go(PLACE_OF_KIND[result.experiment.kind], query_of(request))
                _add_rounds(result, request, f"{key}-more")
                if result.status == "interrupted":
                    st.button(
                        "Resume", on_click=start, args=([result.experiment],), disabled=read_only()
                    )
            export_menu(visit, result)
            if st.button("Delete", icon=":material/delete:", disabled=read_only()):
                _confirm(result, picked)
        commands(result)
