"""Build a position, and learn what each action is worth."""

from functools import partial

import streamlit as st

from knocklab.model.errors import InputError
from knocklab.model.lacks import NO_FORM
from knocklab.play.table.advice import state_at
from knocklab.play.table.snapshot import Snapshot
from knocklab.play.table.stepping import Table
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import settings, widgets
from knocklab_dashboard.display.text import compiling, lead, plain, warn_if_untrained
from knocklab_dashboard.games import board_of
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.table import component, layout, seats, story
from knocklab_dashboard.table.advice import show_advice
from knocklab_dashboard.table.assumptions import assumed, pick_assumptions
from knocklab_dashboard.table.form import enter_position, in_its_words
from knocklab_dashboard.table.guide import show_guide


def show_answer(now: Snapshot) -> None:
    if now.seat is None:
        lead(story.outcome(now))
        return
    with verdict:
        show_advice(now, assumptions, partial(layout.lead_with_setting, now=now))
        warn_if_untrained(assumptions.experiment)
    with picture:
        if form and form.palette_is_board:
            st.caption(f"{game.seat_name(now.seat)} is to move.")
        else:
            component.still(seats.picture(board, now, now.seat), "position", board.style)


visit = current()
game = settings.current_game(visit)
board = board_of(game)
with st.sidebar:
    settings.pick_game(visit, game)
    players, rules = settings.pick_table(visit, game)
    with st.container(border=True):
        pick_assumptions(visit, game)

heading = layout.heading("Advisor")
lab().database.check_writable()
if (form := board.form) is None:
    raise game.lacks(*NO_FORM)
clicking, right, typing = layout.columns(3)  # on a phone, the answer comes before the boxes
position = enter_position(visit, board, form, clicking, typing)
with typing:
    guide = widgets.fold("How to play", widgets.member(visit.fields("open"), "guide"))
with heading:
    st.caption("Choose a part and click it together, or type it below.")
    copy_link(visit)
assumptions = assumed(visit, game, players, rules)
with right:
    verdict, picture = st.container(), st.container()
    try:
        with compiling():
            state = state_at(assumptions.experiment, position)
    except InputError as error:
        st.warning(plain(in_its_words(error, form)))
    else:
        show_answer(Snapshot.typed(assumptions.experiment, state))
if guide.open:
    with guide:
        show_guide(Snapshot.of(Table(assumptions.experiment)))
