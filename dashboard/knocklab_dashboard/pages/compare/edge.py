"""Compare's section on where an edge comes from, and the decisions as a file."""

from functools import partial

import streamlit as st

from knocklab.exchange.decisions import FORMS, as_download
from knocklab.games import find_game
from knocklab.kit.card_words import with_suits
from knocklab.model.request import ExplainRequest, Request
from knocklab.model.text import read_side
from knocklab.play.result import Result
from knocklab.questions.explanation.answer import Explained, Explanation
from knocklab.questions.explanation.question import LEAST_ROUNDS, Explaining
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import lead, plain, say, table
from knocklab_dashboard.figures.edges import edge_panels
from knocklab_dashboard.navigation.visit import Visit, current, invitation
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer


def _draw(found: Explanation) -> None:
    grid = st.grid(2, min_column_width=380)
    for index, panel in enumerate(edge_panels(found)):
        with charts.card(panel, grid):
            charts.show(panel, f"edge-{index}")
    with st.card("Where they disagree", caption=plain(found.disagreements_caption)):
        if found.disagreements:
            table(found.disagreements_table)
    with st.card("Costliest decisions", caption=plain(found.costliest_caption)):
        if found.costliest:
            table(found.costliest_table)
            widgets.links(
                {
                    with_suits(
                        f"Replay deal {each.deal}, move {each.step + 1}: {each.action}"
                    ): invitation("replay", None, **found.replay_keys(each))
                    for each in found.costliest
                }
            )


def draw_alone(explained: Explained) -> None:
    headline(current(), explained.sentence, explained)
    widgets.link("Open the match", "compare", id=explained.explanation.experiment)
    _draw(explained.told)
    method(explained)


def _draw_beside(explained: Explained) -> None:
    lead(explained.sentence)
    widgets.link("Open it by itself, to note, link or export it", "compare", id=explained.id)
    _draw(explained.told)
    method(explained)


def _introduce() -> None:
    say(
        "Splits the edge in single rounds among the decisions and the starting hands, shows "
        "where the two disagree, and finds the first strategy's costliest decisions."
    )


def _explain(visit: Visit, request: Request, rounds: int | None, *, beside: bool) -> None:
    first, second, *others = request.strategies
    game = find_game(request.game)
    if len({read_side(game, text).identity for text in (second, *others)}) > 1:
        say("An edge is split between two strategies. Give all the other seats the same one.")
        return
    keys = request.model_dump(include={"game", "rules", "seed"})
    keys |= {"first": first, "second": second, "players": len(request.strategies)}
    keys["rounds"] = None if request.games or not rounds else max(rounds, LEAST_ROUNDS)
    with visit.blaming():
        question = Explaining(ExplainRequest.of(**keys, costliest=visit.text("costliest")))
    draw = _draw_beside if beside else draw_alone
    answer(visit, question, draw, label="Explain the edge", introduce=_introduce, beside=beside)


def shown_alone(visit: Visit, request: Request | None) -> bool:
    """Shows the explanation in place of the match, if the link is to that."""
    if request is None or request.until or "explanation" not in visit.query:
        visit.amend(explanation=None)
        return False
    _explain(visit, request, request.rounds, beside=False)
    return True


def _offer_decisions(result: Result, matchup: int) -> None:
    if read_only() or not (rounds := len(lab().kept(result, matchup))):
        return
    kept = "games" if result.experiment.whole_games else "rounds"
    st.caption(
        f"For your own models: every decision of the {rounds:,} kept {kept}, with its facts."
    )

    def written(form: str) -> bytes:
        return as_download(lab(), result, matchup, form)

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
                _explain(visit, request, int(result.matchups["rounds"][matchup]), beside=True)
            _offer_decisions(result, matchup)
