"""The review of one round of a person's game: its graph, and its decisions with the worst first."""

import html
from collections.abc import Callable
from functools import partial
from typing import cast

import streamlit as st

from knocklab.games import find_game
from knocklab.lab import asking
from knocklab.model.request import ReviewRequest
from knocklab.play import jobs
from knocklab.play.table.human_game import HumanGame
from knocklab.questions.review import wording
from knocklab.questions.review.answer import review_in
from knocklab.questions.review.findings import Judged, Round
from knocklab.questions.review.lines import rounds_of
from knocklab.questions.review.question import Reviewing, table_link
from knocklab.verdicts.words import capital, counted
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.terms import marked
from knocklab_dashboard.display.text import plain, say
from knocklab_dashboard.figures.coaching import round_panel
from knocklab_dashboard.navigation.visit import Visit, invitation
from knocklab_dashboard.runs import activity

BESIDE_THE_BOARD = 170  # the graph's height there, in pixels


def decisions_html(played: ReviewRequest, round: Round, *, linked: bool = True) -> str:
    """Each play leads to its step in Replay, if that can be `linked`."""
    game, replay = find_game(played.game), table_link(played, round.moves)

    def play(judged: Judged) -> str:
        where = {"round": round.number or None, "step": judged.step, "panel": "advice"}
        name = capital(judged.played.words)
        return (
            widgets.anchor(name, invitation("replay", replay, **where))
            if linked
            else html.escape(name)
        )

    graded = "".join(
        f'<li class="{it.grade(game)}"><b>{capital(it.grade(game))}</b> {play(it)} '
        f"{html.escape(wording.remark(game, it))}</li>"
        for it in round.graded(game)
    )
    sound = [f"<li>{play(it)}</li>" for it in round.decisions if not it.grade(game)]
    others = f"<summary>{counted(len(sound), 'decision')} with no sure loss</summary>"
    folded = f"<details>{others}<ul>{''.join(sound)}</ul></details>" * bool(sound)
    return marked(f'<div class="review"><ol>{graded}</ol>{folded}</div>')


def _judged(question: Reviewing, human_game: HumanGame, number: int) -> Round | None:
    """From the store, or else judged on the side, so that looking at a link stores nothing."""
    round, decisions = list(rounds_of(human_game))[number]
    storing = asking.job_for(lab(), question.id)
    storing = storing if storing and (storing.running or storing.progress.cancelled) else None
    stored = lab().find(question.id)
    for each in review_in(stored.body).rounds if stored else ():
        if each.key == round.key:
            return each
    key = f"{lab().database.path} {question.id} {round.key}"
    work = partial(question.judged, lab(), round, decisions)
    start = partial(jobs.start, key, "Your decisions", work)
    if (job := jobs.find(key) or storing or start()).running:
        activity.watch(job)
        say("Judging your decisions.")
    elif job.progress.cancelled:
        say("Stopped early.")
        if st.button("Judge them after all"):
            start()
            st.rerun()
    elif job is storing:  # it has ended since the store was read
        st.rerun()
    else:
        return cast(Round, job.result())
    return None


def show_review(
    visit: Visit, question: Reviewing, human_game: HumanGame, keep: Callable[[], None]
) -> None:
    """The panel of Play. `keep` stores a game that came as a link."""
    game = question.game
    if not (finished := len(human_game.now.scores)):
        say(f"When the {wording.round_word(game)} is over, each of your decisions is judged here.")
        return
    number = finished - 1
    if finished > 1:
        rounds = {str(number): f"Round {number + 1}" for number in range(finished)}
        field = visit.field("reviewed", number)
        number = int(widgets.choose("Round", field, rounds, label_visibility="collapsed"))
    if (round := _judged(question, human_game, number)) is None:
        return
    if not round.decisions:
        say("You had no choice to make in this round.")
        return
    say(wording.verdict(game, [round]))
    charts.show(panel := round_panel(game, round, BESIDE_THE_BOARD), "review")
    st.html(decisions_html(question.request, round))
    st.caption(plain(f"{panel.caption} Each play opens in Replay."))
    if lab().find(question.id):
        widgets.link(
            "See your leaks on Coach", "coach", game=game.name, player=question.request.player
        )
    else:
        st.button("Store this game as mine", on_click=keep)
