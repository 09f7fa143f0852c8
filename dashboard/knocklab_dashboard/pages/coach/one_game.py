"""The review of a stored game, a round at a time."""

import streamlit as st

from knocklab.play.table.human_game import actions_text
from knocklab.questions.review import wording
from knocklab.questions.review.answer import Reviewed
from knocklab.questions.review.lines import lines_of
from knocklab.questions.review.question import Reviewing, table_link
from knocklab_dashboard.context import read_only
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import lead, say
from knocklab_dashboard.figures.coaching import round_panel
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.table.review import decisions_html


def introduce(question: Reviewing) -> None:
    lead(f"Which decisions cost the most in this game of {question.game.title}?")
    say("A review stores the game under its player's name, and grades each of the decisions.")


def _tables(found: Reviewed) -> dict[str, str]:
    """Links to Play, by label."""
    *undone, _ = lines_of(found.played)
    lines = {"See the last table" if found.review.ending else "Play on": found.played.moves}
    lines |= {f"Before take-back {n}": actions_text(line) for n, line in enumerate(undone, 1)}
    return {label: invitation("play", table_link(found.played, it)) for label, it in lines.items()}


def draw(found: Reviewed) -> None:
    visit, game, rounds = current(), found.game, found.review.standing
    headline(visit, found.sentence, found)
    with st.container(horizontal=True, vertical_alignment="center"):
        say(found.state)
        if found.question and not read_only():
            widgets.links(_tables(found))
    if rounds:
        by_number = {str(it.number): it for it in rounds}
        labels = {
            key: f"Round {it.number + 1}: {wording.tally(game, [it]).lower()}"
            for key, it in by_number.items()
        }
        worst = max(rounds, key=lambda it: sum(each.loss.value for each in it.graded(game)[:1]))
        round = rounds[0]
        if len(rounds) > 1:
            field = visit.field("reviewed", worst.number)
            round = by_number[widgets.choose("Round", field, labels, label_visibility="collapsed")]
        grid = st.grid(2, min_column_width=340)
        with charts.card(panel := round_panel(game, round, 260), grid):
            charts.show(panel, "review")
        with grid.card("The worst first"):
            st.html(decisions_html(found.played, round, linked=found.question is not None))
        say(found.luck)
    method(found, found.method)
