"""The frame around every page: navigation, running jobs, and users' errors as messages."""

import streamlit as st

from dashboard.parts import activity
from dashboard.parts.context import load_own_strategies
from dashboard.parts.places import navigation
from dashboard.parts.text import SCRIPT, STYLE, plain
from engine.model.errors import KnocklabError


def main() -> None:
    st.set_page_config(page_title="Knocklab", page_icon="♠️", layout="wide")
    current = st.navigation(navigation(), position="top")
    st.html(STYLE + SCRIPT, unsafe_allow_javascript=True)
    strip = st.container()
    try:
        load_own_strategies()
        current.run()
    except KnocklabError as error:
        st.error(plain(error))
    with strip:
        activity.show_jobs()
