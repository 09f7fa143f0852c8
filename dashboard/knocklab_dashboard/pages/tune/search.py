"""What a tuning found."""

import streamlit as st

from knocklab.questions.tuning.answer import Rung, Search, Tuned
from knocklab.verdicts import words
from knocklab.verdicts.names import Names
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import copy_button, figures, lead, say, small, table
from knocklab_dashboard.figures.search import search_panel
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.runs.sharing import headline, method


def _show_rung(search: Search, rung: Rung, names: Names, key: str) -> None:
    if rung.fresh and rung.gain:
        say(search.exploitability(rung, names))
        figures(
            {
                "On fresh deals": words.signed(*rung.fresh),
                "The search's own score": words.signed(*rung.best[1]),
                "Gain over its start, on fresh deals": words.signed(*rung.gain),
                "Strategies tried": f"{len(rung.trials):,}",
            }
        )
    charts.show(panel := search_panel(search, rung, names), key)
    small(panel.caption)
    with st.container(horizontal=True):
        for opponent, id in zip(rung.opponents, rung.experiments, strict=False):
            widgets.link(f"Open it against {names.of(opponent)}", "compare", id=id)
        copy_button("Copy the strategy", rung.strategy)


def draw(found: Tuned) -> None:
    visit, search = current(), found.search
    visit.title = found.name
    headline(visit, found.sentence, found)
    if found.ladder:
        caption = "All rungs against each other, on fresh deals."
        with st.card("The ladder's equilibrium", caption=caption):
            table(found.ladder.readable, "The ladder's equilibrium", caption)
            widgets.link("Open the tournament", "tournament", id=search.tournament)
    for number, rung in enumerate(search.begun, 1):
        with st.card(f"Rung {number}") if search.request.ladder > 1 else st.container():
            if search.request.ladder > 1:
                lead(search.verdict(rung, found.names))
            _show_rung(search, rung, found.names, visit.key(f"path-{number}"))
    method(found, *((found.ladder.help, found.ladder.in_theory) if found.ladder else ()))
