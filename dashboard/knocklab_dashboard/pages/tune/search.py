"""What a tuning found."""

import streamlit as st

from knocklab.questions.tuning.answer import Rung, Search, Tuned
from knocklab.verdicts import words
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import figures, lead, say
from knocklab_dashboard.figures.search import search_panel
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.runs.sharing import commands, headline


def _show_rung(search: Search, rung: Rung, key: str) -> None:
    if rung.fresh and rung.gain:
        say(search.exploitability(rung))
        figures(
            {
                "On fresh deals": words.signed(*rung.fresh),
                "The search's own score": words.signed(*rung.best[1]),
                "Gain over its start, on fresh deals": words.signed(*rung.gain),
                "Trials": f"{len(rung.trials):,}",
            }
        )
    charts.show(search_panel(search, rung), key)
    with st.container(horizontal=True):
        for opponent, id in zip(rung.opponents, rung.experiments, strict=False):
            widgets.link(f"Open it against {opponent}", "compare", id=id)


def draw(found: Tuned) -> None:
    visit, search = current(), found.search
    visit.title = found.name
    headline(visit, found.sentence, found)
    if found.ladder:
        caption = "All rungs against each other, on fresh deals."
        with st.card("The ladder's equilibrium", caption=caption):
            st.html(table_html(found.ladder.readable, index=False))
            widgets.link("Open the tournament", "tournament", id=search.tournament)
    for number, rung in enumerate(search.begun, 1):
        with st.card(f"Rung {number}") if search.request.ladder > 1 else st.container():
            if search.request.ladder > 1:
                lead(search.verdict(rung))
            _show_rung(search, rung, visit.key(f"path-{number}"))
    commands(found)
