"""Pick what to measure, what goes across and what gives the colour, from all that is stored."""

from functools import partial

import streamlit as st

from knocklab.exchange.imported_results import OUTSIDE_GAME
from knocklab.exploring import gaps
from knocklab.exploring.fields import games_stored
from knocklab.exploring.starters import starters
from knocklab.games import GAMES, usual_game
from knocklab.model.game import Game
from knocklab.model.request import Request
from knocklab.questions.kinds import kind_named
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.terms import speak_of
from knocklab_dashboard.display.text import lead
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.pages.explore.missing import follow_job, play_button
from knocklab_dashboard.pages.explore.of_decisions import of_decisions
from knocklab_dashboard.pages.explore.of_results import of_results
from knocklab_dashboard.pages.explore.showing import spelled_out
from knocklab_dashboard.pages.explore.tabs import heading

SOURCES = {"results": "All results", "decisions": "Decisions"}


def pick_game() -> str:
    stored = games_stored(lab())
    last = st.session_state.get("game")
    usual = last if last in stored else next(iter(stored), last or usual_game())
    titles = {name: each.title for name, each in GAMES.items()}
    for name in (it for it in [*stored, OUTSIDE_GAME] if it not in GAMES):
        titles[name] = known.title if (known := lab().game(name)) else name.capitalize()
    wanted = [*stored, usual, visit.text("game")]
    field = spelled_out(visit, "game", usual).then(lambda: visit.keep_only("game"))
    return widgets.choose("Game", field, {k: v for k, v in titles.items() if k in wanted})


def offer_a_start(game: Game | None) -> None:
    subject = f" of {game.title}" if game else ""
    lead(f"No result{subject} is stored yet, so there is nothing to explore.")
    if game and not read_only():
        shown = game.showcase
        requests = [
            Request.of(game=game.name, strategies=[shown.swept, other], x=shown.axis or None)
            for other in shown.pair
        ]
        questions = [kind_named(request.kind)(request) for request in requests]
        play_button(visit, "Play some experiments", partial(gaps.fill, lab(), questions, False))


visit = current()
heading(visit)
with st.container():
    follow_job(visit)
controls = st.sidebar.container()
with controls:
    name = pick_game()
if game := GAMES.get(name):
    speak_of(game)
if questions := starters(lab(), name):
    if visit.query.keys() == {"game"}:
        visit.amend(**next(iter(questions.values())))
    addresses = (invitation("explore", None, game=name, **keys) for keys in questions.values())
    links = "".join(map(widgets.anchor, questions, addresses))
    st.html(f'<nav class="starters" aria-label="Questions to start from">{links}</nav>')
    with controls:
        field = visit.field("of", "results").then(lambda: visit.keep_only("game", "of"))
        source = widgets.toggle_between("Look at", field, SOURCES) if game else "results"
    (of_results if source == "results" else of_decisions)(visit, name, controls)
else:
    offer_a_start(game)
