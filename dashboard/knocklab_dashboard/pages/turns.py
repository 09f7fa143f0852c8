"""Score per turn, with how many rounds each point rests on."""

from functools import partial

import streamlit as st

from knocklab.lab import curve_sets
from knocklab.lab.lab import planned
from knocklab.lab.links import query_of
from knocklab.model.game import Game
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.request import Request
from knocklab.play.result import LEARNED_TURNS, Result
from knocklab.verdicts import words
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import count_field
from knocklab_dashboard.curves import Curves, Line, names_of
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import lead, plain, typed
from knocklab_dashboard.navigation.visit import current, go
from knocklab_dashboard.runs.opening import (
    asked_request,
    fill_in,
    linked_matchup,
    matchup_request,
    opening,
    pick_stored,
)
from knocklab_dashboard.runs.sharing import commands, headline
from knocklab_dashboard.runs.waiting import Gather, answer, side_answer

MOST_CURVES = 6
ITSELF = "itself"


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field)


def pick_tables(game: Game) -> None:
    sides = visit.fields("s")
    count = count_field(sides)
    shown = widgets.slider("Strategies", count, 1, max(MOST_CURVES, len(sides.get())))
    against = visit.field("against", game.curve.against or ITSELF)
    rivals = [ITSELF, against.get(), *(strategy.name for strategy in game.strategies)]
    widgets.choose("Each plays against", against, rivals)
    settings.pick_players(game, visit.field("players", game.sides[0]))
    pickers.pick_strategies(game, sides, shown)
    settings.pick_rules(visit, game)
    settings.pick_length(visit, game, goals=False)


def tables_of(game: Game, field: Request, against: str | None) -> list[Request]:
    """Here a link's strategies do not meet: each has a table of its own."""
    against = against or game.curve.against or ITSELF
    return [
        field.but(strategies=[text, text if against == ITSELF else against])
        for text in dict.fromkeys(field.strategies)
    ]


def full_length(game: Game, request: Request) -> Request:
    """The same table under rules that let no round end early. Those rounds are far longer."""
    rounds = min(request.rounds or game.showcase.rounds, game.showcase.rounds)
    rules = {**request.rules, **game.curve.full_length_rules}
    return request.but(rules=rules, rounds=max(rounds // 4, 1), games=None, until=None, margin=None)


def draw_curves(game: Game, lines: list[Line], unended: list[Line], gather: Gather = dict) -> None:
    if not (curves := Curves(game, lines, unended)).are_played:
        lead("No turn has been played here.")
        return
    results = list(dict.fromkeys(line.result for line in [*lines, *unended]))
    headline(visit, words.curve_verdict(game, *curves.sets.values()), *results, gather=gather)
    grid = st.grid(len(curves.sets), min_column_width=380)
    for title in curves.sets:
        with grid.card(title):
            for panel in curves.panels(title):
                if panel.title != title:
                    st.markdown(f"**{panel.title}**")
                charts.show(panel, visit.key(f"{title}-{panel.title}"))
    st.caption(curves.caption)
    if game.curve.learn:
        learn(game, lines)
    commands(visit, *results)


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
        typed(learned)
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


def show_field() -> None:
    fill_in(visit, usual)
    with st.sidebar:
        settings.pick_game(visit, game := settings.current_game(visit))
        pick_stored(visit, game, curve_sets.head_showing(lab(), visit.query))
        pick_tables(game)
    tables = tables_of(game, asked_request(visit), visit.text("against"))
    visit.from_outside &= tables != tables_of(game, usual(game), None)
    unended = [full_length(game, table) for table in tables if game.curve.full_length_rules]

    with visit.blaming():
        experiments = [visit.plan(request) for request in tables + unended]
    names = words.listed([each.sides[0].label for each in experiments[: len(tables)]])
    ids = list(dict.fromkeys(each.id for each in experiments))
    gather = partial(curve_sets.gather, lab(), ids, visit.query, f"Score per turn: {names}")

    def draw(*results: Result) -> None:
        lines = [Line(result) for result in results]
        draw_curves(game, lines[: len(tables)], lines[len(tables) :], gather)

    answer(visit, experiments, draw, gather=gather)


def show_stored() -> None:
    start = opening(visit, usual)
    game, (experiment, matchup) = start.game, linked_matchup(visit, start)
    with st.sidebar:
        settings.pick_game(visit, game)
        pick_stored(visit, game)
        settings.pick_matchup(visit, experiment)
    request = matchup_request(start.request, experiment, matchup)

    def draw(result: Result) -> None:
        sides, unended = range(len(experiment.matchups[matchup].sides)), None
        if request and game.curve.full_length_rules:
            unended = side_answer(planned(full_length(game, request)), game.curve.full_length_label)
        beside = [Line(unended, 0, side) for side in sides] if unended else []
        draw_curves(game, [Line(result, matchup, side) for side in sides], beside)

    answer(visit, [experiment], draw, load=lambda asked: lab().find(asked.id, matchup=matchup))


visit = current()
st.title("Score per turn", anchor=False)
if view := curve_sets.view_of(lab(), visit.text("id") or ""):
    visit.query = view
if visit.text("id"):
    show_stored()
else:
    show_field()
