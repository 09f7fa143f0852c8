"""Looking after one stored experiment: notes, more rounds, a fork, deletion."""

import streamlit as st

from knocklab.lab import curve_sets
from knocklab.lab.lab import planned, replayable
from knocklab.lab.links import query_of
from knocklab.model import limits
from knocklab.model.errors import KnocklabError
from knocklab.model.request import Request
from knocklab.play.result import Result
from knocklab.questions.experiment import summary
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls.notes_editor import edit_notes
from knocklab_dashboard.display.text import entry, plain, say
from knocklab_dashboard.navigation.places import PLACE_OF_KIND
from knocklab_dashboard.navigation.visit import Visit, go
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.sharing import commands, export_menu
from knocklab_dashboard.runs.waiting import start


@st.dialog("Delete this experiment?")
def _confirm(visit: Visit, result: Result) -> None:
    say(f"{result.name}\n\nIts results, title and notes go for good, and so do its short links.")
    with st.container(horizontal=True):
        if st.button("Delete it", type="primary"):
            try:
                lab().delete(result.id)
            except KnocklabError as error:
                st.error(plain(error))
                return
            visit.amend(pick=None)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def _add_rounds(result: Result, request: Request, key: str) -> None:
    unit = "games" if request.games else "rounds"
    stored = max(int(result.matchups[unit].max()), 1)
    with st.popover(f"Add {unit}", icon=":material/add:", disabled=read_only()):
        more = st.number_input(  # not in the link: it belongs to the button below
            f"More {unit} a matchup", 1, limits.MAX_ROUNDS, stored, key=key
        )
        st.caption("Play goes on from the stored deals, as a longer experiment beside this one.")
        if st.button("Play them", type="primary", disabled=read_only()):
            longer = request.but(**{unit: stored + more}, until=None, margin=None)
            try:
                activity.watch(lab().start(planned(longer), result.notes, notes_if_new=True))
            except KnocklabError as error:
                st.error(plain(error))
            else:
                go(PLACE_OF_KIND[result.experiment.kind], query_of(longer))


def show_details(visit: Visit, result: Result) -> None:
    request, key = replayable(result.experiment), visit.key(result.id)
    curves = curve_sets.view_of(lab(), result.id)
    with st.container(border=True):
        entry(result.name, "A set of curves." if curves else summary(result), [])
        if read_only():
            say(result.notes.notes)
        else:
            edit_notes(visit, result)
        with st.container(horizontal=True):
            if request is not None:
                if st.button(
                    "Fork with changes", icon=":material/fork_right:", disabled=read_only()
                ):
                    place = "turns" if curves else PLACE_OF_KIND[result.experiment.kind]
                    go(place, curves or query_of(request))
                if not curves:  # its head is only one of them
                    _add_rounds(result, request, f"{key}-more")
                if result.status == "interrupted":
                    st.button(
                        "Resume", on_click=start, args=([result.experiment],), disabled=read_only()
                    )
            export_menu(visit, result)
            if st.button("Delete", icon=":material/delete:", disabled=read_only()):
                _confirm(visit, result)
        commands(visit, result)
