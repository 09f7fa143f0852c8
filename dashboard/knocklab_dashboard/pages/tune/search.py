"""What a tuning found, and the list of stored ones."""

import streamlit as st

from knocklab.questions.experiment import summary
from knocklab.questions.tuning.answer import Rung, TuningRecord, delete_tuning, stored_tunings
from knocklab.verdicts import words
from knocklab.verdicts.ranking import ranking_of
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import entry, figures, lead, say
from knocklab_dashboard.figures.search import search_panel
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit


def _show_rung(record: TuningRecord, rung: Rung, key: str) -> None:
    trials = list(rung.trials)
    _, own = rung.best
    lead(record.verdict(rung))
    if rung.fresh and rung.gain:
        say(record.exploitability(rung))
        figures(
            {
                "On fresh deals": words.signed(*rung.fresh),
                "The search's own score": words.signed(*own),
                "Gain over its start, on fresh deals": words.signed(*rung.gain),
                "Trials": f"{len(trials):,}",
            }
        )
    charts.show(search_panel(record, rung), key)
    with st.container(horizontal=True):
        for opponent, id in zip(rung.opponents, rung.experiments, strict=False):
            widgets.link(f"Open it against {opponent}", "compare", id=id)


def show_found(visit: Visit, record: TuningRecord) -> None:
    if record.begun:
        visit.title = record.question
    if record.tournament and (tournament := lab().find(record.tournament, brief=True)):
        lead(summary(tournament))
        with st.card(
            "The ladder's equilibrium", caption="All rungs against each other, on fresh deals."
        ):
            st.html(table_html(ranking_of(tournament).readable, index=False))
            widgets.link("Open the tournament", "tournament", id=tournament.id)
    for number, rung in enumerate(record.begun, 1):
        with st.card(f"Rung {number}") if record.request.ladder > 1 else st.container():
            _show_rung(record, rung, visit.key(f"path-{number}"))


@st.dialog("Delete this tuning?")
def _confirm(visit: Visit, record: TuningRecord) -> None:
    say("Its search and chart go for good. Its winner's matches stay among the experiments.")
    with st.container(horizontal=True):
        if st.button("Delete it", type="primary"):
            delete_tuning(lab(), record.id)
            visit.amend(id=None)
            visit.memory.clear()
            st.rerun()
        if st.button("Keep it"):
            st.rerun()


def _list_one(record: TuningRecord) -> None:
    request, first = record.request, record.begun[0]
    facts = [
        request.game,
        *([words.signed(*first.fresh)] if first.fresh else []),
        f"{len(first.trials):,} trials",
        *([f"{request.ladder} rungs"] if request.ladder > 1 else []),
        f"{record.created.astimezone():%Y-%m-%d %H:%M}",
        record.id,
    ]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        entry(record.question, " · ".join(facts), [] if record.done else ["interrupted"])
        widgets.link("Open", "tune", id=record.id)


def show_stored(visit: Visit, shown: TuningRecord) -> None:
    if shown.begun and st.button("Delete", icon=":material/delete:", disabled=read_only()):
        _confirm(visit, shown)
    fold = widgets.fold("Stored tunings", widgets.member(visit.fields("open"), "stored"))
    if fold.open:
        with fold:
            for record in (stored := stored_tunings(lab())):
                _list_one(record)
            if not stored:
                say("None yet. Every search is stored, from here or from the command line.")
