"""Around a result: its answer, and the ways to save it and pass it on."""

from urllib.parse import urlencode

import streamlit as st

from dashboard.parts.answers import start
from dashboard.parts.context import read_only
from dashboard.parts.opening import replayable
from dashboard.parts.text import copy_button, lead, typed
from dashboard.parts.visit import Visit
from engine.lab.links import REQUEST_KEYS, Query, command_of
from engine.lab.result import Result


def _link(query: Query) -> str:
    return f"{st.context.url or ''}?{urlencode(query, doseq=True, safe=':/,=')}".rstrip("?")


def copy_link(visit: Visit, *, short: bool = False, label: str = "Copy link") -> None:
    """A short link leaves the specification out, so it needs this store."""
    query = visit.published
    if short and "id" in query:
        query = {key: values for key, values in query.items() if key not in REQUEST_KEYS}
    copy_button(label, _link(query))


def headline(visit: Visit, sentence: str, *results: Result) -> None:
    unsaved = [result.experiment for result in results if result.created is None]
    text, buttons = st.columns([3, 2], vertical_alignment="center")
    with text:
        lead(sentence)
    with buttons.container(horizontal=True, horizontal_alignment="right"):
        st.button(
            "Save" if unsaved else "Saved",
            icon=":material/save:" if unsaved else ":material/check:",
            on_click=start,
            args=(unsaved,),
            disabled=read_only() or not unsaved,
        )
        copy_link(visit, short=not unsaved)


def commands(*results: Result) -> None:
    requests = [replayable(result.experiment) for result in results]
    if lines := [command_of(request) for request in requests if request]:
        st.caption("The same numbers from the command line:")
        typed("\n".join(lines))
