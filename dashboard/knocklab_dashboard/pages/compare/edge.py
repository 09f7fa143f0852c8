"""Compare's section on where an edge comes from, and the decisions as a file."""

from functools import partial

import streamlit as st

from knocklab.exchange.decisions import FORMS, as_file, decisions_of
from knocklab.model.request import Request
from knocklab.play.result import Result
from knocklab.questions.explanation.answer import ExplainRequest, Explanation
from knocklab.questions.explanation.question import LEAST_ROUNDS, Explaining
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import lead, plain, say, typed
from knocklab_dashboard.figures.edges import edge_panels
from knocklab_dashboard.markup import table_html
from knocklab_dashboard.navigation.visit import Visit, invitation
from knocklab_dashboard.runs.inquiries import answered


def _show_explanation(found: Explanation) -> None:
    lead(found.verdict)
    grid = st.grid(2, min_column_width=380)
    for index, panel in enumerate(edge_panels(found)):
        with charts.card(panel, grid):
            charts.show(panel, f"edge-{index}")
    with st.card("Where they disagree", caption=plain(found.disagreements_caption)):
        if found.disagreements:
            st.html(table_html(found.disagreements_table, index=False))
    with st.card("Costliest decisions", caption=plain(found.costliest_caption)):
        if found.costliest:
            st.html(table_html(found.costliest_table, index=False))
            widgets.links(
                {
                    f"Replay deal {each.deal}, move {each.step + 1}: {each.action}": invitation(
                        "replay", None, **found.replay_keys(each)
                    )
                    for each in found.costliest
                }
            )
    st.caption("The same numbers from the command line:")
    typed(found.command)


def _explain(result: Result, matchup: int, request: Request) -> None:
    sides = result.experiment.matchups[matchup].sides
    if len({side.identity for side in sides[1:]}) > 1:
        say("An edge is split between two strategies. Give all the other seats the same one.")
        return
    rounds = None if request.games else int(result.matchups["rounds"][matchup])
    asked = ExplainRequest.of(
        game=request.game,
        first=sides[0].text,
        second=sides[1].text,
        players=len(sides),
        rules=request.rules,
        rounds=rounds and max(rounds, LEAST_ROUNDS),
        seed=request.seed,
    )

    def introduce() -> None:
        say(
            "Splits the edge in single rounds among the decisions and the starting hands, shows "
            "where the two disagree, and finds the first strategy's costliest decisions."
        )

    if found := answered(Explaining(asked), "Explain the edge", introduce):
        _show_explanation(found)


def _offer_decisions(result: Result, matchup: int) -> None:
    if read_only() or not (rounds := len(lab().kept(result, matchup))):
        return
    kept = "games" if result.experiment.whole_games else "rounds"
    st.caption(
        f"For your own models: every decision of the {rounds:,} kept {kept}, with its facts."
    )

    def written(form: str) -> bytes:
        return as_file(decisions_of(lab(), result, matchup), form)

    with st.container(horizontal=True):
        for form in FORMS:
            st.download_button(
                f"Decisions ({form})",
                partial(written, form),
                f"knocklab-{result.id}-decisions{form}",
                on_click="ignore",
            )


def show(visit: Visit, result: Result, matchup: int, request: Request | None) -> None:
    """`request` is the matchup's own, or None if this Knocklab cannot play it."""
    if request is None or result.status != "done":
        return
    field = widgets.member(visit.fields("open"), "explain")
    if (fold := widgets.fold("Where does the edge come from?", field)).open:
        with fold:
            with st.container():
                _explain(result, matchup, request)
            _offer_decisions(result, matchup)
