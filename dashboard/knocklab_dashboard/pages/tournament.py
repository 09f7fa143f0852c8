"""A round robin on common deals, ranked no more finely than its noise allows."""

import html

import streamlit as st

from knocklab.model.game import Game
from knocklab.model.request import Request
from knocklab.questions.tournament.answer import Tournament
from knocklab.verdicts.ranking import STOPPED_PAIRS
from knocklab_dashboard import panels
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.importing import importer, say_how_it_was_read
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import entry, say, small, table
from knocklab_dashboard.navigation.visit import current, go
from knocklab_dashboard.runs.opening import (
    fill_in,
    open_matchup,
    opening,
    pick_experiment,
    redirect_unless,
)
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer

FEW = 10  # entries: the picture of more would push their table off the screen


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field, tournament=True)


def pick_tournament(game: Game) -> None:
    pickers.pick_field(game, "Strategies", visit.fields("s"), is_main=True)
    settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    settings.pick_length(visit, game)


def draw(found: Tournament) -> None:
    headline(visit, found.sentence, found)
    say_how_it_was_read(found)
    if (ranking := found.ranking) is not None:
        scores, matrix, *history = panels.tournament_panels(found.result, ranking)
        first, second = st.container(), st.container()
        picture, standings = (first, second) if len(ranking.names) <= FEW else (second, first)
        with picture:
            charts.show(scores, visit.key("scores"))
            small(scores.caption)
        with standings:
            table(ranking.readable)
            small("★ Best, or tied for best." + f" {STOPPED_PAIRS}" * ranking.is_biased)
    with st.container():
        for heading, rows in found.absent.items():
            with st.grid(1).card(heading):
                for name, cause in rows:
                    said, _, view = cause.partition(" Its view: ")
                    folded = f"<details><summary>Its view</summary>{html.escape(view)}</details>"
                    entry(name, "", [], said, folded * bool(view))
    if ranking is None:
        return
    for panel in history:
        with charts.card(panel):
            charts.show(panel, visit.key("history"))
    with charts.card(matrix):
        matchup = charts.clicked(matrix, "matrix")
    if "wins" in ranking.pairs:
        with st.grid(1).card("One record in full"):
            order = {ranking.names[it]: it for it in ranking.standings.index}
            names = {name: name for name in order}
            name = widgets.choose("Name", visit.field("name", next(iter(order))), names)
            table(ranking.record_of(order[name]), f"The record of {name}")
    if matchup is not None and matchup >= 0 and not ranking.is_imported:
        open_matchup(found.result, matchup)
    with st.container():
        if ranking.cycle_sentences:
            with st.grid(1).card("Cycles", caption="Only wins beyond doubt count."):
                say("\n".join(ranking.cycle_sentences))
    method(found, ranking.help, ranking.in_theory)


visit = current()
frozen = fill_in(visit, usual)
redirect_unless("tournament", visit, frozen)
if not (frozen and frozen.imported):
    game = pick_experiment(visit, frozen, pick_tournament)
with st.sidebar:
    if frozen and frozen.imported:
        st.info("These results were played elsewhere and imported.")
        if st.button("Start a tournament here"):
            go("tournament")
    importer(visit, "Rank your own results", "A score sheet or a list of games, or a PGN.")

st.title("Tournament", anchor=False)
if not frozen and len(game.strategies) == 1:
    raise game.lacks("has one strategy", "hold a tournament", "STRATEGIES", "strategies.py")
answer(visit, opening(visit, usual).question, draw)
