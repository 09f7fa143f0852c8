"""A round robin on common deals, ranked no more finely than its noise allows."""

import streamlit as st

from dashboard import panels
from dashboard.markup import table_html
from dashboard.parts import charts, controls, pickers
from dashboard.parts.answers import answer, load_brief
from dashboard.parts.opening import open_matchup, opening, publish, redirect_unless, show_frozen
from dashboard.parts.sharing import commands, headline, importer
from dashboard.parts.text import say
from dashboard.parts.visit import arrive, go
from engine.lab.lab import planned
from engine.lab.ranking import is_rankable, ranking_of
from engine.lab.result import Result
from engine.lab.summary import summary
from engine.model.game import Game
from engine.model.request import Request


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field, tournament=True)


def pick_tournament(game: Game, first: Request) -> Request:
    return first.but(
        strategies=pickers.pick_field(game, "Strategies", first.strategies, visit.key("field")),
        rules=controls.pick_rules(game, first.rules, visit.key("rules")),
        **controls.pick_length(game, first, visit.key("length")),
    )


def draw(result: Result) -> None:
    headline(visit, summary(result), result)
    if not is_rankable(result):
        return
    ranking = ranking_of(result)
    st.html(table_html(ranking.readable, index=False))
    st.caption(panels.STANDINGS_HELP)
    scores, matrix = panels.tournament_panels(result, ranking)
    with charts.card(matrix):
        matchup = charts.clicked(matrix.figure, visit.key(f"matrix-{result.id}"))
    if matchup is not None and matchup >= 0 and not result.experiment.imported:
        open_matchup(result, matchup)
    grid = st.grid(2, min_column_width=380)
    with charts.card(scores, grid):
        charts.show(scores.figure, visit.key("scores"))
    with grid.card("Cycles", caption="Only wins beyond the noise count."):
        say("\n".join(ranking.cycle_sentences) or "None: no chain of wins leads back to its start.")
    commands(result)


visit = arrive("tournament")
start = opening(visit, usual)
redirect_unless("tournament", visit, start)
with st.sidebar:
    if start.experiment.imported:
        experiment = start.experiment
        st.info("These results were played elsewhere and imported.")
        if st.button("Start a tournament here"):
            go("tournament")
    else:
        controls.pick_game(visit, start.game)
        request = start.request and pick_tournament(start.game, start.request)
        experiment = planned(request) if request else show_frozen(start)
    importer(visit, "Rank your own results", "A CSV of first, second and score, one row a round.")

st.title("Tournament", anchor=False)
publish(visit, experiment)
answer(visit, [experiment], draw, load=load_brief)
