"""The Pig table."""

import streamlit as st


def draw(table, viewer):
    view = table.view(viewer or 0)
    return f"<p>{view.scores[0]} to {view.scores[1]}, with {view.pot} at stake.</p>"


def describe(move):
    return f"{move.action}s"


def pick(table, key):
    clicked = [action for action in table.legal() if st.button(action, key=f"{key}-{action}")]
    return clicked[0] if clicked else None
