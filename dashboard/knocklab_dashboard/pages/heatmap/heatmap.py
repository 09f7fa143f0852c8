"""A sweep over parameters of either strategy, house rules, or the number of players."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import streamlit as st

from knocklab.games import find_game
from knocklab.lab.planning import planned
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.game import Game
from knocklab.model.lacks import WITH_PARAMETER
from knocklab.model.parameters import Parameter
from knocklab.model.request import Request
from knocklab.model.text import axis_text
from knocklab.play.result import Result
from knocklab.questions.experiment import Played
from knocklab.verdicts.axes import is_duel
from knocklab.verdicts.matches import pairings
from knocklab.verdicts.names import Names
from knocklab.verdicts.sweep_verdict import Criterion
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.axes import Axes
from knocklab_dashboard.controls.strategy_fields import declared, seat_field
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.tables import show_table
from knocklab_dashboard.display.text import say, small
from knocklab_dashboard.navigation.visit import Field, current
from knocklab_dashboard.pages.heatmap.steps import pick_steps
from knocklab_dashboard.pages.heatmap.welcome import welcome
from knocklab_dashboard.runs.opening import (
    fill_in,
    open_matchup,
    opening,
    pick_experiment,
    redirect_unless,
)
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer
from knocklab_dashboard.sweep_panels import is_grid, sweep_panel

SHAPES = {"grid": "Grid", "curve": "One axis", "together": "In step"}
COLOURS = {"payoff": "Points", "games": "Games won"}
CRITERIA = {"worst": "Safest", "average": "Best on average"}
GRID_HELP = (
    "Point at a cell to see its row and column. Click it, or tap twice, to open its matchup."
)
CURVE_HELP = "Click a point to open its matchup."


def usual(game: Game) -> Request:
    show = game.showcase
    sweep = {"x": show.axis or None, "y": show.axis or None, "games": show.games or None}
    return Request.of(game=game.name, strategies=[show.swept] * 2, **sweep)


@st.cache_data(show_spinner=False)
def usual_id(game: str, version: str) -> str:
    return planned(usual(find_game(game))).id


def linked_shape() -> str:
    return "together" if visit.text("together") else "grid" if visit.text("y") else "curve"


def axes_of(game: Game) -> Axes:
    seats = (seat_field(visit.fields("s"), seat) for seat in (0, 1))
    return Axes(game, *(declared(game, seat.get()) for seat in seats))


def fit_axes(game: Game, shape: str, *, afresh: bool = False) -> None:
    """An axis that its strategy lacks gives way to one that can be had.

    A formula's own parameters take the axes when they are new, or `afresh`.
    """
    axes, was, up = axes_of(game), visit.text("x") or "", visit.text("y")
    own, key = axes.own_sliders, axes.key(was, "first")
    if own and (afresh or own != visit.memory.get("sliders")):
        if key not in own and not key.startswith(("rule.", "players")):
            was = axes.text(key := own[0], "first")
        if key in own and own[1:] and axes.key(up or "", "second") not in set(own) - {key}:
            up = axes.text(next(each for each in own if each != key), "second")
    x = axes.fitting(was, "first") or was
    key = axes.key(x, "first")
    is_stand_in = x != was and not key.startswith("first.")  # the player has no parameter
    y = None if shape == "curve" or is_stand_in else axes.fitting(up or x, "second", key)
    visit.amend(x=x, y=y, together=(shape == "together" and y is not None) or None)


def leading_rule(game: Game, varied: Collection[str]) -> Parameter | None:
    """The first house rule that is worth a sweep and is on no axis, in a game with a knock."""
    rules = (it for it in game.house_rules if it.span and f"rule.{it.name}" not in varied)
    return next(rules, None) if game.knock else None


def pick_sweep(game: Game) -> None:
    sides = visit.fields("s")
    if len(texts := sides.get()) > 2 and len(set(texts[1:])) == 1:
        visit.amend(s=texts[:2], players=visit.text("players") or len(texts))
    axes, x, y = axes_of(game), visit.field("x"), visit.text("y")
    varied = [axes.key(x.get(), "first")]
    if linked_shape() != "curve":
        varied.append(axes.key(y or x.get(), "second"))
    players = visit.field("players", max(len(sides.get()), 2))
    with widgets.main_control() if (rule := leading_rule(game, varied)) else st.container():
        if rule:
            widgets.parameter(rule, settings.rule_field(visit.fields("rule"), rule))
        if "players" not in varied:
            settings.pick_players(game, players.then(lambda: sides.put(sides.get()[:2])))
    shape = widgets.toggle_between(
        "Axes",
        Field(
            visit,
            "axes",
            linked_shape,
            lambda new: fit_axes(game, new, afresh=not visit.text("y")),
            "grid",
        ),
        SHAPES,
        help="Grid: every pair of values. One axis: a curve. In step: both values move together.",
    )
    if axes.mine:
        visit.memory["sliders"] = axes.own_sliders
    with widgets.main_control(rule is None):
        axes.pick("across", x.then(lambda: fit_axes(game, shape)), "first")
    with st.container(border=shape != "curve"):
        if shape != "curve":
            up = visit.field("y", "" if y else x.get())
            axes.pick("in step" if shape == "together" else "up", up, "second", taken=varied[0])
    for seat, (label, of) in enumerate({"Player": "first.", "Opponent": "second."}.items()):
        side = seat_field(sides, seat).then(lambda: fit_axes(game, shape))
        with st.container(border=True):
            swept = [key.removeprefix(of) for key in varied if key.startswith(of)]
            pickers.pick_strategy(game, label, side, swept)
    settings.pick_rules(visit, game, apart=rule)
    settings.pick_length(visit, game)


def widen(experiment: Experiment, wider: Mapping[str, Axis]) -> None:
    """Axes that were alike stay alike."""
    alike, texts = experiment.x == experiment.y, {key: axis_text(it) for key, it in wider.items()}
    if alike:
        texts["y"] = texts["x"]
    visit.change(**texts, together=visit.text("together") if alike else None)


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


def show_numbers(result: Result, names: Names) -> None:
    """Drawn only once it is opened: the grid's script is slow to load."""
    fold = widgets.fold("The numbers", widgets.member(visit.fields("open"), "numbers"))
    if fold.open:
        table = result.matchups.drop(columns=["x", "y"], errors="ignore")
        table = table.assign(
            matchup=pairings(result.experiment, names),
            texts=table.pop("strategies").map(" v ".join),
        )
        show_table(table, fold)


def draw(found: Played) -> None:
    result = found.result
    panel = sweep_panel(result, criterion, by_games=by_games)
    verdict = panel.verdict
    headline(visit, verdict.sentence, found)
    with st.container():
        if verdict.wider and visit.text("x") and found.status != "running":
            st.button("Look beyond the edge", on_click=widen, args=(experiment, verdict.wider))
    matchup = charts.clicked(replace(panel, title=found.name), "picture")
    with st.container():
        if panel.finding:
            say(panel.finding)
    small(f"{panel.caption} {GRID_HELP if is_grid(experiment) else CURVE_HELP}")
    if matchup is not None:
        open_matchup(result, matchup)
    show_numbers(result, found.names)
    method(found, verdict.method)


visit = current()
with st.container():
    if visit.memory.setdefault("is new", not visit.query) and not visit.earlier:
        welcome()
if not visit.query.keys() - {"game"} and not (game := settings.current_game(visit)).showcase.axis:
    with st.sidebar:
        settings.pick_game(visit, game)
    st.title("Heatmap", anchor=False)
    raise game.lacks("has no parameter to vary", "draw a heatmap", WITH_PARAMETER, "strategies.py")
frozen = fill_in(visit, usual)
redirect_unless("sweep", visit, frozen)
game = pick_experiment(visit, frozen, pick_sweep)
heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Heatmap", anchor=False)
start = opening(visit, usual)
experiment = start.experiment
with heading:
    with st.container(width="content"):
        if not frozen:
            pick_steps(visit, axes_of(game), experiment)
    by_games = pick_colour(game, experiment)
criterion: Criterion = "worst"
if experiment.y and not experiment.together and is_duel(experiment):
    with heading:
        best = visit.field("best", criterion)
        if widgets.toggle_between("Best", best, CRITERIA, label_visibility="collapsed") != "worst":
            criterion = "average"
is_usual = not frozen and experiment.id == usual_id(game.name, game.version)
answer(visit, start.question, draw, eager=is_usual)
