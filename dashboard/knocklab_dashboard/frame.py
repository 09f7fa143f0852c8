"""The frame around every page: its address, running jobs, and errors as messages."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knocklab.model.errors import KnocklabError, MissingPartError, StoreError
from knocklab.user_strategies.checks import covered
from knocklab.user_strategies.versions import UnseenFileError
from knocklab_dashboard.context import load_users_code, read_only
from knocklab_dashboard.controls import formula_editor, widgets
from knocklab_dashboard.display.text import SCRIPT, STYLE, plain
from knocklab_dashboard.navigation import history
from knocklab_dashboard.navigation.places import LANDING
from knocklab_dashboard.navigation.visit import begin, broken_link, redirect
from knocklab_dashboard.runs import activity, adding
from knocklab_dashboard.runs.opening import open_stored


def show_page(page: st.Page, unseen: DeltaGenerator) -> None:
    visit = begin(page.url_path or LANDING)
    with unseen:
        st.html(
            STYLE + formula_editor.STYLE + SCRIPT + history.SCRIPT, unsafe_allow_javascript=True
        )
        history.make_room()
        adding.listen()
    if page.url_path == LANDING:
        redirect(LANDING, visit)
    top = st.container()
    corner = st.container()
    formula_editor.make_room()
    arrived = dict(visit.query), dict(visit.memory)
    try:
        for cause in load_users_code():
            top.warning(plain(cause))
        open_stored(visit)
        page.run()
    except KnocklabError as error:
        if isinstance(fault := covered(error), UnseenFileError):
            visit.query, visit.memory = arrived  # they may name its old version
            st.rerun()
        (st.info if isinstance(fault, MissingPartError) else st.error)(plain(fault))
        if read_only() and isinstance(fault, StoreError):
            widgets.link("See what is stored", "experiments")
    else:
        for complaint in visit.complaints:
            top.error(plain(broken_link(complaint)))
    adding.ask_if_picked(visit)
    visit.show_address()
    st.set_page_config(page_title=f"{visit.title or page.title} · Knocklab")
    with corner:
        activity.show_jobs()
