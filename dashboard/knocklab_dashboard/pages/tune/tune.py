"""Search a strategy's parameters, and learn what the winner is really worth."""

from contextlib import suppress

import streamlit as st

from knocklab.lab import asking
from knocklab.lab.links import request_in
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.request import DEFAULT_TRIALS, TuneRequest
from knocklab.model.text import read_side, strategy_of
from knocklab.questions.tuning.question import Tuning
from knocklab.questions.tuning.space import space_of, usual_free
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import declared, seat_field
from knocklab_dashboard.display import terms
from knocklab_dashboard.display.text import lead, say
from knocklab_dashboard.navigation.visit import current, redirect
from knocklab_dashboard.pages.tune import search
from knocklab_dashboard.runs.waiting import answer, show_as_stored

GOALS = {"tune": "Tune a strategy", "reply": "Find the best reply"}


def pick_free(game: Game, strategy: str) -> None:
    names, usual = dict[str, str](), list[str]()
    with suppress(InputError):  # the page names it
        side = read_side(game, strategy)
        names |= {it.name: it.title for it in strategy_of(game, side).parameters}
        usual += usual_free(game, side)
    widgets.choose_several(
        "What it may change",
        visit.fields("free", usual),
        names,
        accept_new_options=True,
        help="Type key=START:END:STEP to narrow one.",
    )


def pick_tuning(game: Game) -> str:
    """Returns the goal."""
    against = visit.fields("against", game.showcase.pair[:1])
    field = visit.field("goal", "tune", resets=["ladder"])
    field = field.then(lambda: visit.amend(against=visit.query.get("against", [])[:1]))
    goal = widgets.choose("Goal", field, GOALS)
    with widgets.main_control(goal == "reply"):
        if goal == "reply":
            pickers.pick_strategy(game, "Reply to", seat_field(against, 0))
        else:
            pickers.pick_field(game, "Against", against, is_main=True)
    with st.container(border=True):
        side = visit.field("strategy", game.showcase.replier or game.showcase.swept)
        before = declared(game, side.get())

        def forget_free() -> None:
            if declared(game, side.get()) is not before:
                visit.amend(free=None)

        label = "Search among" if goal == "reply" else "Strategy"
        with st.container():
            pickers.pick_strategy(game, label, side.then(forget_free))
        pick_free(game, side.get())
    with st.container():
        rungs, ladder = visit.field("ladder", 1, resets=["players"]), 1
        if goal == "reply" or visit.text("ladder"):
            help = "Each rung is the best reply to the one before."
            ladder = widgets.slider("Rungs of the ladder", rungs, 1, limits.MAX_RUNGS, help=help)
        if ladder == 1:
            settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    widgets.number("Trials", visit.field("trials", DEFAULT_TRIALS), 1, limits.MAX_TRIALS, step=50)
    widgets.count("Rounds a trial", visit.field("rounds", game.showcase.rounds))
    settings.pick_seed(visit)
    return goal


def show_tuning(game: Game) -> None:
    with st.sidebar:
        settings.pick_game(visit, game)
        goal = pick_tuning(game)
    with visit.blaming():
        request = request_in(TuneRequest, visit.query, against=game.showcase.pair[:1])
        origin = space_of(game, request).origin
        request = request.but(strategy=origin.text, free=request.free or usual_free(game, origin))
        question = Tuning(request)
        if goal == "reply" and visit.as_linked and visit.text("id") == question.id:
            visit.amend(goal=None)  # the link's own search was among this strategy alone
            st.rerun()
        question = Tuning(request.but(reply=True)) if goal == "reply" else question

    def introduce() -> None:
        asked = asking.at_hand(lab(), question)
        terms.know(asked.names, asked.labels)
        lead(asked.names.in_text(question.question, asked.entry.strategies))
        rivals = " The strongest built-in strategies compete too." * question.request.reply
        say(
            f"It tries up to {request.trials:,} settings on the same deals.{rivals} The winner "
            "then plays fresh deals, in case it was only lucky."
        )

    answer(visit, question, search.draw, label=GOALS[goal], introduce=introduce)


visit = current()
if visit.text("goal") == "knock":
    redirect("knock", visit)
st.title("Tune", anchor=False)
if visit.frozen:
    show_as_stored(visit, visit.frozen, search.draw)
else:
    show_tuning(settings.current_game(visit))
with st.sidebar:
    widgets.link("Stored tunings", "experiments", kind="tuning")
