"""Score per turn, with how many rounds each point rests on."""

import pandas as pd
import streamlit as st

from knocklab.lab.answer import Answer
from knocklab.lab.links import query_of
from knocklab.model.game import Game
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.request import CurvesRequest, Request
from knocklab.play.result import LEARNED_TURNS
from knocklab.questions.curves import ITSELF, CurveSet, Curving, full_length
from knocklab.questions.experiment import Played
from knocklab.verdicts.curves import Line, curve_verdict, curves_of, names_of
from knocklab.verdicts.names import names_in
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import count_field
from knocklab_dashboard.curves import curve_panels
from knocklab_dashboard.display import charts, terms
from knocklab_dashboard.display.text import copy_button, lead, plain, say
from knocklab_dashboard.navigation.visit import current, go
from knocklab_dashboard.runs.opening import (
    asked_request,
    fill_in,
    linked_matchup,
    matchup_request,
    opening,
    pick_stored,
)
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer, show_as_stored, side_answer

MOST_CURVES = 6


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field)


def pick_tables(game: Game) -> None:
    sides = visit.fields("s")
    count = count_field(sides)
    shown = widgets.slider("Strategies", count, 1, max(MOST_CURVES, len(sides.get())))
    against = visit.field("against", game.curve.against or ITSELF)
    rivals = {ITSELF: "Itself"} | pickers.on_offer(game)
    pickers.choose_text(game, "Each plays against", against, rivals)
    settings.pick_players(game, visit.field("players", game.sides[0]))
    pickers.pick_strategies(game, sides, shown)
    settings.pick_rules(visit, game)
    settings.pick_length(visit, game, goals=False)


def draw_curves(found: Answer, lines: list[Line], *drawn: pd.DataFrame) -> None:
    game = lines[0].result.game
    if not (panels := curve_panels(game, *drawn)):
        lead("No turn has been played here.")
        return
    headline(visit, curve_verdict(game, *drawn), found)
    panels.pop("full_length_still_going", None)
    grid = st.grid(min(len(panels), 2), min_column_width=380)
    for name, panel in panels.items():
        with charts.card(panel, grid):
            charts.show(panel, visit.key(name))
    if game.curve.learn:
        learn(game, lines)
    method(found)


def learn(game: Game, lines: list[Line]) -> None:
    names = names_of(lines)
    with st.card("Learn a strategy from a curve", caption=plain(game.curve.learn_help)):
        with st.container(horizontal=True):
            curves = {str(number): name for number, name in enumerate(names)}
            line = int(widgets.choose("Curve", visit.field("curve", 0), curves))
            length = widgets.number(
                "Turns", visit.field("turns", LEARNED_TURNS), 1, MAX_LIST_LENGTH
            )
        result, matchup, side = lines[line]
        learned = result.learned(matchup, side, length)
        terms.know(told := names_in(result), {learned: learned})
        say(f"It learns: {told.of(learned)}.")
        copy_button("Copy the strategy", learned)
        if st.button("Play it against its teacher"):
            experiment = result.experiment.cell(matchup)
            teacher = experiment.sides[side].text
            # Other deals than those it learned from.
            rematch = Request.of(
                game=game.name,
                strategies=[learned, *[teacher] * (experiment.rotations - 1)],
                rules=experiment.rules,
                seed=experiment.seed ^ 1,
            )
            go("compare", query_of(rematch))


def draw_set(found: CurveSet) -> None:
    draw_curves(found, found.lines[0], *found.drawn)


def show_field() -> None:
    fill_in(visit, usual)
    with st.sidebar:
        settings.pick_game(visit, game := settings.current_game(visit))
    game.check_curve()
    with st.sidebar:
        stored, shown = st.container(), ""
        pick_tables(game)
    try:
        request = asked_request(visit, CurvesRequest)
        with visit.blaming():
            question = Curving(request)
        shown = question.id if lab().find(question.id) else ""
    finally:
        with stored:
            pick_stored(visit, game, shown, "curves")
    if visit.from_outside:  # the page would play its usual curves with no link at all
        own = CurvesRequest.of(game=game.name, strategies=game.showcase.field)
        visit.from_outside = question.id != Curving(own).id
    answer(visit, question, draw_set)


def show_stored() -> None:
    start = opening(visit, usual)
    game, (experiment, matchup) = start.game, linked_matchup(visit, start)
    with st.sidebar:
        settings.pick_game(visit, game)
        pick_stored(visit, game, experiment.id, "curves")
        settings.pick_matchup(visit, experiment)
    request = matchup_request(start.request, experiment, matchup)

    def draw(found: Played) -> None:
        sides, result = range(len(experiment.matchups[matchup].sides)), found.result_of(matchup)
        drawn = [curves_of(lines := [Line(result, matchup, side) for side in sides])]
        if request and game.curve.full_length_rules:
            unended = side_answer(full_length(game, request), game.curve.full_length_label)
            drawn += [curves_of([Line(unended, 0, side) for side in sides])] if unended else []
        draw_curves(found, lines, *drawn)

    answer(visit, start.question, draw)


visit = current()
st.title("Score per turn", anchor=False)
if visit.frozen:
    show_as_stored(visit, visit.frozen, draw_set)
elif visit.text("id"):
    show_stored()
else:
    show_field()
