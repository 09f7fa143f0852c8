"""Enter a position, and learn what each action is worth."""

import streamlit as st

from dashboard.games import board_of
from dashboard.parts import controls
from dashboard.parts.advice import linked_assumptions, pick_assumptions, show_advice
from dashboard.parts.answers import compiling
from dashboard.parts.context import lab
from dashboard.parts.sharing import copy_link
from dashboard.parts.visit import arrive
from engine.model.errors import InputError
from engine.model.experiment import pairs_text
from engine.play.advice import state_at

visit = arrive("advisor")
game = controls.current_game(visit)
with st.sidebar:
    controls.pick_game(visit, game)
    players, rules = controls.pick_table(visit, game)
    with st.container(border=True):
        assumed = pick_assumptions(visit, game, linked_assumptions(visit, game))

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Advisor", anchor=False)
lab().database.check_writable()
if not hasattr(board_of(game), "enter_position"):
    raise InputError(f"{game.title} has no typed positions. The Play page gives hints in a game.")
form, answer = st.columns([2, 3], gap="large")
with form:
    position = board_of(game).enter_position(visit)
visit.publish(
    {"game": [game.name], "rule": pairs_text(rules)}, players=players, **position, **assumed.query()
)
with heading:
    copy_link(visit)
experiment = assumed.experiment(game, players, rules)
with compiling():
    state = state_at(experiment, position)
with answer:
    show_advice(experiment, state, assumed)
