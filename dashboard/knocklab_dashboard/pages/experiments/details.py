"""Looking after one stored answer: notes, more rounds, a fork, deletion."""

import streamlit as st

from knocklab.lab.answer import Answer
from knocklab.model import limits
from knocklab.model.errors import KnocklabError
from knocklab.model.request import Request
from knocklab.questions.experiment import Played
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.notes_editor import edit_notes
from knocklab_dashboard.display.text import entry, plain, say
from knocklab_dashboard.navigation.visit import Visit, go, invitation
from knocklab_dashboard.runs.sharing import copy_link, delete_button, export_menu, method
from knocklab_dashboard.runs.waiting import start, start_button


def _add_rounds(found: Played, request: Request, key: str) -> None:
    unit = "games" if request.games else "rounds"
    stored = max(int(found.result.matchups[unit].max()), 1)
    with st.popover(f"Add {unit}", icon=":material/add:", disabled=read_only()):
        more = st.number_input(  # not in the link: it belongs to the button below
            f"More {unit} a matchup", 1, limits.MAX_ROUNDS, stored, key=key
        )
        st.caption(
            "Play goes on from the stored deals, as a longer run. This one is kept under it."
        )
        if st.button("Play them", type="primary", disabled=read_only()):
            longer = request.but(**{unit: stored + more}, until=None, margin=None)
            try:
                question = found.kind(longer)
                start(question, None if lab().find(question.id) else found.notes)
            except KnocklabError as error:
                st.error(plain(error))
            else:
                go(question.page, question.link)


def show_details(visit: Visit, found: Answer) -> None:
    question, wholes = found.question, lab().resting_on(found.id)
    with st.container(border=True):
        entry(found.name, "", [], found.sentence)
        if wholes:
            st.caption("It is a part of these, so it stays for as long as they do:")
            widgets.links(
                {lab().name_of(it): invitation("experiments", pick=it.id) for it in wholes}
            )
        if read_only():
            say(found.notes.notes)
        else:
            edit_notes(visit, found)
        with st.container(horizontal=True):
            if question is not None:
                icon = ":material/fork_right:"
                if st.button("Fork with changes", icon=icon, disabled=read_only()):
                    go(question.page, question.link, **{question.id_key: found.id})
                if isinstance(found, Played):
                    _add_rounds(found, question.request, visit.key(f"{found.id}-more"))
                if found.status == "interrupted":
                    start_button("Resume", question)
            copy_link(visit, found)
            export_menu(visit, found)
            delete_button(found, lambda: visit.amend(pick=None))
        method(found)
