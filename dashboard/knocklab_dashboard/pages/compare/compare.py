"""One matchup in full, refreshed as the sliders move."""

import streamlit as st

from knocklab.lab import asking
from knocklab.model.game import Game
from knocklab.model.request import Request
from knocklab.play.estimates import is_until_decided
from knocklab.play.result import Result
from knocklab.play.table.replays import swing_names, swings_caption
from knocklab.questions.experiment import Played
from knocklab.questions.kinds import playing
from knocklab.verdicts import matches
from knocklab_dashboard import panels
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.strategy_fields import count_field
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import figures, lead, small
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.pages.compare import edge
from knocklab_dashboard.runs.opening import (
    asked,
    asked_request,
    fill_in,
    linked_matchup,
    matchup_request,
    opening,
    pick_experiment,
    specify,
)
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer, show_as_stored, side_answer

METHOD = (
    "Every deal is played from every seat, so that the luck of the cards cancels. The figures "
    "under the headline are the first strategy's, each with its 95% interval."
)
SWINGS = 5
ROUNDS_A_GAME = 40  # about; it sizes the run of whole games


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.pair)


def show_as_match() -> None:
    """The controls show one matchup, with a strategy for each seat."""
    if visit.query.keys() & {"x", "tournament", "players"}:
        whole = asked(visit, usual)
        request = matchup_request(whole.request, *linked_matchup(visit, whole))
        specify(visit, request or asked_request(visit, Request))
        if whole.experiment.kind != "match":
            visit.amend(matchup=visit.text("matchup") or 0)


def pick_match(game: Game) -> None:
    sides = visit.fields("s")
    pickers.pick_strategies(game, sides, settings.pick_players(game, count_field(sides)))
    settings.pick_rules(visit, game)
    settings.pick_length(visit, game)


def whole_games(result: Result) -> dict[str, str]:
    """The chance to win a whole game, from a run of its own."""
    game = result.game
    if request is None or game.whole_game is None or result.experiment.whole_games:
        return {}
    games = max(min(request.rounds or 0, game.showcase.rounds) // ROUNDS_A_GAME, 20)
    asked = request.but(games=games, rounds=None, until=None, margin=None, keep=0)
    played = side_answer(asked, "Play whole games too")
    return panels.game_figure(played, 0) if played else {}


def swings(result: Result) -> None:
    kept = lab().kept(result, matchup)
    names = swing_names(kept, result.game.unit, SWINGS) or {0: "Deal 0"}
    with st.card("Biggest swings", caption=swings_caption(kept)):
        widgets.links(
            {name: invitation("replay", visit.query, deal=deal) for deal, name in names.items()}
        )


def draw(found: Played) -> None:
    result = found.result_of(matchup)
    if not result.matchups["rounds"][matchup]:
        lead("This matchup has not been played yet.")
        return
    one = (
        asking.at_hand(lab(), playing(result.experiment.cell(matchup)))
        if result.experiment.kind != "match"
        else None
    )
    headline(visit, matches.verdict(result, matchup), found, part=one)
    row = st.container()
    charts.show_matchup(result, matchup, "panel")
    # Played while the browser draws the charts, and below them so that a wait moves nothing.
    with st.container():
        games = whole_games(result)
    with row:
        figures(panels.headline_figures(result, matchup) | games)
        if is_until_decided(result.experiment):
            small(matches.STOPPED_EARLY)
    edge.show(visit, result, matchup, request)
    swings(result)
    method(found, METHOD)


visit = current()
st.title("Compare", anchor=False)
if visit.frozen:
    show_as_stored(visit, visit.frozen, edge.draw_alone)
else:
    if not (frozen := fill_in(visit, usual)):
        show_as_match()
    pick_experiment(visit, frozen, pick_match)
    start = opening(visit, usual)
    experiment, matchup = linked_matchup(visit, start)
    request = matchup_request(start.request, experiment, matchup)
    if not edge.shown_alone(visit, request):
        answer(visit, start.question, draw)
