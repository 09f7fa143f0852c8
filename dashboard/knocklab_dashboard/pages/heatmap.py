"""A sweep over parameters of either strategy, house rules, or the number of players."""

from dataclasses import replace

import streamlit as st

from knocklab.games import find_game
from knocklab.lab.planning import planned
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.game import Game
from knocklab.model.request import Request
from knocklab.model.text import axis_text
from knocklab.play.result import Result
from knocklab.questions.experiment import Played
from knocklab.verdicts import games_won
from knocklab.verdicts.grid_verdict import is_duel
from knocklab.verdicts.sweep_verdict import Criterion, sweep_verdict
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.axes import Axes
from knocklab_dashboard.controls.strategy_fields import declared, seat_field
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.tables import show_table
from knocklab_dashboard.display.text import plain
from knocklab_dashboard.navigation.visit import Field, current
from knocklab_dashboard.panels import games_won_panel, sweep_panel
from knocklab_dashboard.runs.opening import (
    fill_in,
    open_matchup,
    opening,
    pick_experiment,
    redirect_unless,
)
from knocklab_dashboard.runs.sharing import commands, headline
from knocklab_dashboard.runs.waiting import answer

SHAPES = {"grid": "Grid", "curve": "One axis", "together": "In step"}
COLOURS = {"payoff": "Payoff", "games": "Games won"}
CRITERIA = {"worst": "Best at its worst", "average": "Best on average"}


def usual(game: Game) -> Request:
    show = game.showcase
    sweep = {"x": show.axis, "y": show.axis, "games": show.games or None}
    return Request.of(game=game.name, strategies=[show.swept] * 2, **sweep)


@st.cache_data(show_spinner=False)
def usual_id(game: str) -> str:
    return planned(usual(find_game(game))).id


def linked_shape() -> str:
    return "together" if visit.text("together") else "grid" if visit.text("y") else "curve"


def axes_of(game: Game) -> Axes:
    seats = (seat_field(visit.fields("s"), seat) for seat in (0, 1))
    return Axes(game, *(declared(game, seat.get()) for seat in seats))


def fit_axes(game: Game, shape: str) -> None:
    """An axis that its strategy lacks gives way to one that can be had."""
    axes, was = axes_of(game), visit.text("x")
    x = axes.fitting(was, "first") or was or ""
    key = axes.key(x, "first")
    is_stand_in = x != was and not key.startswith("first.")  # the player has no parameter
    y = (
        None
        if shape == "curve" or is_stand_in
        else axes.fitting(visit.text("y") or x, "second", key)
    )
    visit.amend(x=x, y=y, together=(shape == "together" and y is not None) or None)


def pick_sweep(game: Game) -> None:
    sides = visit.fields("s")
    if len(texts := sides.get()) > 2 and len(set(texts[1:])) == 1:
        visit.amend(s=texts[:2], players=visit.text("players") or len(texts))
    shape = widgets.toggle_between(
        "Axes",
        Field(visit, "axes", linked_shape, lambda new: fit_axes(game, new), "grid"),
        SHAPES,
        help="Grid: every pair of values. One axis: a curve. In step: both values move together.",
    )
    axes, x = axes_of(game), visit.field("x")
    varied = [axes.key(x.get(), "first")]
    with st.container(border=True):
        axes.pick("across", x.then(lambda: fit_axes(game, shape)), "first")
        if shape != "curve":
            y = visit.field("y", "" if visit.text("y") else x.get())
            axes.pick("in step" if shape == "together" else "up", y, "second", taken=varied[0])
            varied.append(axes.key(y.get(), "second"))
    for seat, (label, of) in enumerate({"Player": "first.", "Opponent": "second."}.items()):
        side = seat_field(sides, seat).then(lambda: fit_axes(game, shape))
        with st.container(border=True):
            swept = [key.removeprefix(of) for key in varied if key.startswith(of)]
            pickers.pick_strategy(game, label, side, swept)
    players = visit.field("players", max(len(sides.get()), 2))
    with st.container():
        if "players" not in varied:
            settings.pick_players(game, players.then(lambda: sides.put(sides.get()[:2])))
    settings.pick_rules(visit, game)
    settings.pick_length(visit, game)


def widen(result: Result, wider: Axis) -> None:
    """Axes that were alike stay alike."""
    alike = result.experiment.x == result.experiment.y
    if result.experiment.together and not alike:
        visit.change(x=axis_text(wider), together=None)
    else:
        visit.change(x=axis_text(wider), y=axis_text(wider) if alike else visit.text("y"))


def pick_colour(game: Game, experiment: Experiment) -> bool:
    """Whether it is by games won. Those need whole games, so asking for them plays those."""
    linked, whole = visit.field("colour", "payoff"), experiment.whole_games

    def put(colour: str) -> None:
        linked.put(colour)
        if colour == "games" and not whole:
            settings.mode_field(visit, game).put("games")

    if not game.whole_game or (frozen and not whole):
        return False
    field = Field(visit, "colour", lambda: linked.get() if whole else "payoff", put, "payoff")
    colour = widgets.toggle_between("Colour", field, COLOURS, label_visibility="collapsed")
    return colour == "games"


def show_numbers(result: Result) -> None:
    """Drawn only once it is opened: the grid's script is slow to load."""
    fold = widgets.fold("The numbers", widgets.member(visit.fields("open"), "numbers"))
    if fold.open:
        table = result.matchups.drop(columns=["x", "y"], errors="ignore")
        show_table(table.assign(strategies=table["strategies"].map(" v ".join)), fold)


def draw(found: Played) -> None:
    result = found.result
    verdict = (games_won.verdict_of if by_games else sweep_verdict)(result, criterion)
    headline(visit, verdict.sentence, found)
    with st.container():
        if verdict.wider and visit.text("x"):
            st.button("Look beyond the edge", on_click=widen, args=(result, verdict.wider))
    panel = (games_won_panel if by_games else sweep_panel)(result, criterion)
    matchup = charts.clicked(replace(panel, title=result.name), "picture")
    st.caption(plain(f"{panel.caption} Click to open a matchup."))
    if matchup is not None:
        open_matchup(result, matchup)
    commands(found)
    show_numbers(result)


visit = current()
frozen = fill_in(visit, usual)
redirect_unless("sweep", visit, frozen)
game = pick_experiment(visit, frozen, pick_sweep)
heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Heatmap", anchor=False)
start = opening(visit, usual)
experiment = start.experiment
with heading:
    by_games = pick_colour(game, experiment)
criterion: Criterion = "worst"
if experiment.y and not experiment.together and is_duel(experiment):
    with heading:
        best = visit.field("best", criterion)
        if widgets.toggle_between("Best", best, CRITERIA, label_visibility="collapsed") != "worst":
            criterion = "average"
answer(visit, start.question, draw, eager=experiment.id == usual_id(game.name))
