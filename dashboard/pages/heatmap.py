"""Any parameter of one strategy against any parameter of another."""

import streamlit as st

from dashboard.panels import sweep_panel
from dashboard.parts import charts, controls, pickers
from dashboard.parts.answers import answer, load_brief
from dashboard.parts.opening import open_matchup, opening, publish, redirect_unless, show_frozen
from dashboard.parts.sharing import commands, headline
from dashboard.parts.text import plain
from dashboard.parts.visit import arrive
from engine.lab import words
from engine.lab.lab import planned
from engine.lab.result import Result
from engine.lab.summary import summary
from engine.model.game import Game
from engine.model.request import Request

SHAPES = {"grid": "Grid", "curve": "One axis", "together": "In step"}
CRITERIA = {"worst": "Best at its worst", "average": "Best on average"}


def usual(game: Game) -> Request:
    show = game.showcase
    return Request.of(game=game.name, strategies=[show.swept] * 2, x=show.axis, y=show.axis)


def pick_sweep(game: Game, first: Request) -> Request:
    was = "together" if first.together else "grid" if first.y else "curve"
    shape = controls.toggle_between(
        "Axes",
        SHAPES,
        was,
        visit.key("shape"),
        help="Grid: every pair of values. One axis: against a fixed opponent. "
        "In step: both values move together.",
    )
    mine, x = pickers.pick_swept_strategy(
        game, "Player", first.strategies[0], first.x, visit.key("first"), varies=True
    )
    theirs, y = pickers.pick_swept_strategy(
        game, "Opponent", first.strategies[1], first.y or x, visit.key("second"), shape != "curve"
    )
    return first.but(
        strategies=[
            mine,
            theirs,
            *(s for s in first.strategies[2:] if len(set(first.strategies[1:])) > 1),
        ],
        players=controls.pick_players(game, len(first.strategies), visit.key("players")),
        x=x,
        y=y,
        together=shape == "together",
        rules=controls.pick_rules(game, first.rules, visit.key("rules")),
        **controls.pick_length(game, first, visit.key("length")),
    )


def draw(result: Result) -> None:
    played = result.matchups["rounds"].all()
    headline(visit, words.sweep_verdict(result, criterion) if played else summary(result), result)
    panel = sweep_panel(result, criterion)
    matchup = charts.clicked(panel.figure, visit.key(f"picture-{result.id}"))
    st.caption(plain(f"{panel.caption} Click to open a matchup."))
    if matchup is not None:
        open_matchup(result, matchup)
    commands(result)
    charts.show_matchups(result, visit.key("numbers"))


visit = arrive("heatmap")
start = opening(visit, usual)
redirect_unless("sweep", visit, start)
with st.sidebar:
    controls.pick_game(visit, start.game)
    experiment = (
        planned(pick_sweep(start.game, start.request)) if start.request else show_frozen(start)
    )

criterion: words.Criterion = "worst"
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Heatmap", anchor=False)
    if experiment.y and not experiment.together:
        was = visit.option("best", list(CRITERIA))
        if (
            controls.toggle_between(
                "Best", CRITERIA, was, visit.key("best"), label_visibility="collapsed"
            )
            == "average"
        ):
            criterion = "average"
publish(visit, experiment, best=criterion if criterion != "worst" else None)
answer(
    visit, [experiment], draw, load=load_brief, eager=experiment.id == planned(usual(start.game)).id
)
