"""Writes the address bar and the browser's history.

`st.query_params` adds an entry at every write and `st.switch_page` adds two, which traps Back. So a
script of our own writes them. Streamlit still hears of Back and Forward, and reports them.
"""

import json
from importlib.resources import files
from typing import NoReturn
from uuid import uuid4

import streamlit as st

from knocklab_dashboard.navigation.places import PLACES

_JS = (files(__package__) / "history.js").read_text("utf-8")
SCRIPT = f"<script>window.knocklabPlaces = {json.dumps(['', *PLACES])};{_JS}</script>"
RESENT_STEPS = 8  # a redraw that the next change cuts short never reaches the browser


def _call(name: str, **order: object) -> str:
    """The browser may load SCRIPT after this, so orders wait in a list."""
    given = json.dumps([name, order])  # addresses are percent-encoded, so it holds no markup
    return f"<script>(window.knocklabOrders ??= []).push({given})</script>"


def make_room() -> None:
    """Once a redraw, at a fixed place in the page."""
    st.session_state["history-room"] = st.empty()
    st.session_state["history-written"] = None
    st.session_state.setdefault("history-session", uuid4().hex)


def write(visit: str, addresses: list[str]) -> None:
    """`addresses`: one for each entry of this visit, the present one last."""
    order = _call(
        "write",
        session=st.session_state["history-session"],
        visit=visit,
        last=len(addresses) - 1,
        addresses=addresses[-RESENT_STEPS:],
    )
    if order != st.session_state["history-written"]:
        st.session_state["history-written"] = order
        st.session_state["history-room"].html(order, unsafe_allow_javascript=True)


def leave(address: str, *, replace: bool = False) -> NoReturn:
    order = _call("leave", address=address, replace=replace, once=uuid4().hex)
    st.html(order, unsafe_allow_javascript=True)
    st.stop()
