"""Tune's goal "Solve the knock": its controls, its charts and the knock card."""

import json

import streamlit as st

from knocklab.games.rummy.solver.strategy import GROUP_NAMES
from knocklab.lab.links import query_of
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SOLVE_ROUNDS
from knocklab.model.request import Request, SolveRequest
from knocklab.questions.solving.answer import Solution, Solved
from knocklab.questions.solving.question import LEAST_ROUNDS, Solving, usual_rounds
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.glossary import explain, strategies_named
from knocklab_dashboard.display.text import copy_button, lead, say, typed
from knocklab_dashboard.figures.knocks import (
    GAINS_CAPTION,
    GAINS_TITLE,
    boundaries_panel,
    gains_panel,
)
from knocklab_dashboard.navigation.visit import Visit, current, invitation
from knocklab_dashboard.pages.tune.goals import pick_goal
from knocklab_dashboard.pages.tune.knock_card import card_html, card_sheet
from knocklab_dashboard.runs.sharing import commands, headline
from knocklab_dashboard.runs.waiting import answer

FINDS = {"reply": "Best reply", "equilibrium": "Equilibrium"}

# From a frame of its own, so that only the card is printed.
PRINTING = """<button class="print-card">Print the card</button>
<script>
window.knocklabSheet = SHEET;
window.knocklabPrints ??= document.addEventListener("click", event => {
  if (!event.target.closest(".print-card")) return;
  document.querySelector("#card-sheet")?.remove();
  const frame = Object.assign(document.createElement("iframe"), {
    id: "card-sheet", srcdoc: window.knocklabSheet, onload: () => frame.contentWindow.print(),
  });
  frame.style.cssText = "position: fixed; width: 0; height: 0; border: 0";
  document.body.append(frame);
}) ?? true;
</script>"""


def _pick(visit: Visit, game: Game) -> SolveRequest:
    usual = game.showcase.assumed_strategy
    settings.pick_game(visit, game)
    pick_goal(visit, game)
    with st.container(border=True):
        strategy = pickers.pick_strategy(
            game, "Draw and discard like", visit.field("strategy", usual), ["knock"]
        )
    with st.container(border=True):
        help = "In the equilibrium everybody knocks so well that nobody gains by changing."
        find = widgets.toggle_between("Find", visit.field("find", "reply"), FINDS, help=help)
        against = None
        if find == "reply":
            against = pickers.pick_strategy(game, "Reply to", visit.field("against", usual))
    players = settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    field = visit.field("rounds", usual_rounds(game))
    rounds = widgets.count("Rounds a reply", field, MAX_SOLVE_ROUNDS, LEAST_ROUNDS)
    seed = settings.pick_seed(visit)
    keys: dict[str, object] = {
        "strategy": strategy,
        "against": against,
        "rounds": rounds,
        "seed": seed,
    }
    keys |= {"players": players, "rules": settings.rules_in(visit, game)}
    return SolveRequest.of(game=game.name, equilibrium=against is None, **keys)


def _show_charts(visit: Visit, solution: Solution) -> None:
    grid = st.grid(2, min_column_width=380)
    with grid.card(GAINS_TITLE, caption=GAINS_CAPTION):
        options = {str(held): name for held, name in enumerate(GROUP_NAMES)}
        held = widgets.toggle_between(solution.card.held_heading, visit.field("held", 0), options)
        charts.show(gains_panel(solution, int(held)), "knock-gains")
    with charts.card(panel := boundaries_panel(solution), grid):
        charts.show(panel, "knock-boundaries")


def _show_card(solution: Solution) -> None:
    st.html(card_html(solution))
    sheet = card_sheet(solution)
    with st.container(horizontal=True):
        script = PRINTING.replace("SHEET", json.dumps(sheet).replace("<", "\\u003c"))
        st.html(script, unsafe_allow_javascript=True, width="content")
        st.download_button("Save the card", sheet, "knock-card.html", on_click="ignore")


def _show_uses(solution: Solution) -> None:
    request = solution.request
    pair = [solution.strategy, request.against or request.strategy]
    match = Request.of(game=request.game, strategies=pair, rules=request.rules)
    match = match.but(players=request.players if request.players > 2 else None)
    say("It is an ordinary strategy, for any page or command:")
    typed(solution.strategy)
    copy_button("Copy the strategy", solution.strategy)
    widgets.links(
        {
            "Open its match": invitation("compare", id=solution.experiment),
            "Shift its limits": invitation("heatmap", query_of(match.but(x="shift=-10:10:2"))),
            "Play against it": invitation("play", query_of(match), s=solution.strategy),
        }
    )


def draw(found: Solved) -> None:
    visit, solution = current(), found.solution
    headline(visit, found.sentence, found, terms=[solution.scope])
    say(solution.scope)
    _show_charts(visit, solution)
    grid = st.grid(2, min_column_width=380)
    with grid.card("Knock card"):
        _show_card(solution)
    with grid.card("The full strategy"):
        _show_uses(solution)
    commands(found)


def show(visit: Visit, game: Game) -> None:
    with st.sidebar:
        request = _pick(visit, game)
    with visit.blaming():
        solving = Solving(request)

    def introduce() -> None:
        lead(solving.question)
        say(
            "The solver plays rounds without knocking, notes what each knock would have paid, and "
            "works backwards. You get a chart, a card to print, and a strategy."
        )
        explain(game, solving.question, strategies=strategies_named(game, solving.question))

    answer(visit, solving, draw, label="Solve the knock", introduce=introduce)
