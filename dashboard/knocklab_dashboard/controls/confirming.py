"""The one question that comes before anything that a person made is deleted or replaced."""

from collections.abc import Callable

import streamlit as st

from knocklab.model.errors import KnocklabError
from knocklab_dashboard.display.text import plain, say


def confirm(question: str, consequence: str, yes: str, act: Callable[[], object]) -> None:
    """`question` is Markdown, so it must hold no user's text."""

    @st.dialog(question)
    def ask() -> None:
        say(consequence)
        with st.container(horizontal=True):
            agrees, declines = st.button(yes, type="primary"), st.button("Keep it")
        try:
            if agrees:
                act()
        except KnocklabError as error:
            st.error(plain(error))
        else:
            if agrees or declines:
                st.rerun()

    ask()
