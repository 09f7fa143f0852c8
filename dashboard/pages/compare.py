"""One matchup in full, refreshed as the sliders move."""

import streamlit as st

from dashboard import panels
from dashboard.parts import charts, controls, pickers
from dashboard.parts.answers import answer, side_answer
from dashboard.parts.context import lab
from dashboard.parts.opening import (
    linked_matchup,
    matchup_request,
    opening,
    publish,
    show_frozen,
)
from dashboard.parts.sharing import commands, headline
from dashboard.parts.text import figures, lead, plain
from dashboard.parts.visit import arrive, go
from engine.lab import words
from engine.lab.lab import planned
from engine.lab.replays import swing_names, swings_caption
from engine.lab.result import Result
from engine.model.game import Game
from engine.model.request import Request

SWINGS = 5
ROUNDS_A_GAME = 40  # about; it sizes the run of whole games


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.pair)


def pick_match(game: Game, first: Request) -> Request:
    players = controls.pick_players(game, len(first.strategies), visit.key("players"))
    return first.but(
        strategies=pickers.pick_strategies(game, first.strategies, players, visit.key("side")),
        rules=controls.pick_rules(game, first.rules, visit.key("rules")),
        **controls.pick_length(game, first, visit.key("length")),
    )


def whole_games(result: Result) -> dict[str, str]:
    """The chance to win a whole game, from a run of its own."""
    game = result.game
    if request is None or game.whole_game is None or result.experiment.whole_games:
        return {}
    games = max(min(request.rounds or 0, game.showcase.rounds) // ROUNDS_A_GAME, 20)
    asked = request.but(games=games, rounds=None, until=None, margin=None, keep=0)
    played = side_answer(planned(asked), "Play whole games too")
    return panels.game_figure(played, 0) if played else {}


def swings(result: Result) -> None:
    kept = lab().kept(result, matchup)
    with st.card("Biggest swings", caption=swings_caption(kept)), st.container(horizontal=True):
        for deal, name in (swing_names(kept, result.game.unit, SWINGS) or {0: "Deal 0"}).items():
            if st.button(plain(name), visit.key(f"swing-{deal}"), icon=":material/replay:"):
                go("replay", visit.published, deal=deal)


def draw(result: Result) -> None:
    if not result.matchups["rounds"][matchup]:
        lead("This matchup has not been played yet.")
        return
    headline(visit, words.verdict(result, matchup), result)
    figures(panels.headline_figures(result, matchup) | whole_games(result))
    charts.show_matchup(result, matchup, visit.key("panel"))
    st.caption("Figures are for the first strategy, each with its 95% interval.")
    swings(result)
    commands(result)


visit = arrive("compare")
start = opening(visit, usual)
source, matchup = linked_matchup(visit, start)
request = matchup_request(start.request, source, matchup)
with st.sidebar:
    controls.pick_game(visit, start.game)
    if request is None:
        experiment = show_frozen(start)
    else:
        untouched = planned(request).id
        request = pick_match(start.game, request)
        experiment = planned(request)
        # A cell of a stored sweep is read from that sweep until something is changed.
        if start.stored and source.kind != "match" and experiment.id == untouched:
            experiment = source
        else:
            matchup = 0

st.title("Compare", anchor=False)
publish(visit, experiment, matchup=matchup if experiment.kind != "match" else None)
answer(visit, [experiment], draw, load=lambda asked: lab().find(asked.id, matchup=matchup))
