"""A player's stored games, to open, to play on or to delete."""

from functools import partial
from typing import Any

import streamlit as st

from knocklab.questions.review.answer import Reviewed
from knocklab.questions.review.question import table_link
from knocklab.verdicts.words import counted
from knocklab_dashboard.context import read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.controls.confirming import confirm
from knocklab_dashboard.display.text import entry, lead
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.runs.own_games import delete

PAGE_LENGTH = 10


def show_games(heading: Any, games: list[Reviewed]) -> None:
    going = sum(not it.review.ending for it in games)
    with heading:
        lead(f"{counted(len(games), 'game')} stored{f', {going:,} not finished' * bool(going)}.")
    rows, number = st.container(key="coach-view"), 1
    if (pages := -(-len(games) // PAGE_LENGTH)) > 1:
        number = widgets.page_number(current().field("page", 1), pages)
    for found in games[(number - 1) * PAGE_LENGTH :][:PAGE_LENGTH]:
        with rows.container(border=True, horizontal=True, vertical_alignment="center"):
            facts = f"{found.state} {found.begun:%Y-%m-%d %H:%M} · {found.id}"
            badges = [*found.notes.tags, *["review pending"] * (not found.entry.done)]
            entry(found.notes.title or found.setting(), facts, badges, found.sentence)
            links = {"Review": invitation("coach", id=found.id)}
            if not (found.review.ending or read_only()) and found.question:
                links["Play on"] = invitation("play", table_link(found.played, found.played.moves))
            widgets.links(links)
            if st.button("Delete", key=f"delete-{found.id}", disabled=read_only()):
                which = f"{found.notes.title or found.setting()}. {facts}"
                gone = f"{which}\n\nIts moves, review and drills go for good."
                confirm("Delete this game?", gone, "Delete it", partial(delete, found.id))
