"""When to knock: the card first, then an example, the charts behind it, and the method."""

import streamlit as st

from knocklab.games import GAMES
from knocklab.lab.links import query_of
from knocklab.model.game import Game
from knocklab.model.limits import MAX_SOLVE_ROUNDS
from knocklab.model.request import Request, SolveRequest
from knocklab.questions.scouting import knock_of
from knocklab.questions.solving.answer import Solution, Solved
from knocklab.questions.solving.question import LEAST_ROUNDS, Solving, usual_rounds
from knocklab.solver.strategy import GROUP_NAMES
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.text import copy_button, lead, say, small
from knocklab_dashboard.figures.knocks import (
    GAINS_TITLE,
    boundaries_panel,
    gains_caption,
    gains_panel,
)
from knocklab_dashboard.navigation.visit import current, invitation
from knocklab_dashboard.pages.knock.card import offer_sheet, show_card
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer, show_as_stored

FINDS = {"reply": "One opponent", "equilibrium": "Anybody"}
METHOD = (
    "The solver plays rounds without knocking, notes what each knock would have paid, and works "
    "backwards from the last turn."
)


def pick_request(game: Game) -> SolveRequest:
    usual = game.showcase.assumed_strategy
    settings.pick_game(visit, game, lambda each: each.knock or each.is_plugin)  # told what to add
    players = settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    help = (
        "One opponent: the knock that wins most from that one. Anybody: the equilibrium, in which "
        "everybody knocks so well that nobody gains by changing."
    )
    find = widgets.toggle_between("Knock against", visit.field("find", "reply"), FINDS, help=help)
    against = None
    with st.container():
        if find == "reply":
            with widgets.main_control():
                against = pickers.pick_strategy(game, "Opponent", visit.field("against", usual))
    with widgets.main_control(against is None):
        own = visit.field("strategy", usual)
        strategy = pickers.pick_strategy(game, "You draw and discard like", own, ["knock"])
    field = visit.field("rounds", usual_rounds(game))
    rounds = widgets.count("Rounds to learn from", field, MAX_SOLVE_ROUNDS, LEAST_ROUNDS)
    keys: dict[str, object] = {"strategy": strategy, "against": against, "rounds": rounds}
    keys |= {"players": players, "seed": settings.pick_seed(visit)}
    keys["rules"] = settings.rules_in(visit, game)
    widgets.link("Stored knocks", "experiments", kind="solving")
    return SolveRequest.of(game=game.name, equilibrium=against is None, **keys)


def show_charts(solution: Solution) -> None:
    with st.container(horizontal=True):
        options = {str(held): name for held, name in enumerate(GROUP_NAMES)}
        label = "From the discard pile, the opponents hold"
        held, hand = int(widgets.toggle_between(label, visit.field("held", 0), options)), 0
        if solution.hands[1:]:
            options = {str(hand): name for hand, name in enumerate(solution.hands)}
            hand = int(widgets.toggle_between("Your hand", visit.field("hand", 0), options))
    grid = st.grid(2, min_column_width=380)
    with grid.card(GAINS_TITLE, caption=gains_caption(solution.terms)):
        charts.show(gains_panel(solution, held, hand), "knock-gains")
    with charts.card(panel := boundaries_panel(solution, hand), grid):
        charts.show(panel, "knock-boundaries")


def show_uses(found: Solved) -> None:
    solution, request = found.solution, found.solution.request
    pair = [solution.strategy, request.against or request.strategy]
    match = Request.of(game=request.game, strategies=pair, rules=request.rules)
    match = match.but(players=request.players if request.players > 2 else None)
    shifted = match.but(x=f"shift={solution.terms.shifts}")
    small(f"It is in every list of strategies now, as {found.names.of(solution.strategy)}.")
    widgets.links(
        {
            "Play against it": invitation("play", query_of(match), s=solution.strategy),
            "Open its match": invitation("compare", id=solution.experiment),
            "Shift its limits": invitation("heatmap", query_of(shifted)),
        }
    )
    copy_button("Copy the strategy", solution.strategy)


def draw(found: Solved) -> None:
    solution, names = found.solution, found.names
    headline(visit, found.sentence, found)
    grid = st.grid(1 if len(found.card.tables) > 1 else 2, min_column_width=340)
    with grid.container():
        show_card(found.card)
    with grid.container():
        say(f"For example: {found.card.example}")
        offer_sheet(found.card)
        show_uses(found)
    show_charts(solution)
    scope = solution.scope(names.of(solution.base))
    method(found, METHOD, solution.findings(names), scope, solution.data_text())


def introduce() -> None:
    terms = knock_of(game).terms
    lead(f"With {'how much' if terms.is_rummy else 'what'} {terms.name} should you knock?")
    say("The answer is a small card to take to the table, made for these players and rules.")


visit = current()
st.title("When to knock", anchor=False)
if visit.frozen:
    show_as_stored(visit, visit.frozen, draw)
else:
    visit.amend(goal=None)  # from a link to Tune
    is_blank = not visit.query
    if not (game := settings.current_game(visit)).knock and is_blank:
        game = next(each for each in GAMES.values() if each.knock)
        visit.amend(game=game.name)
    with st.sidebar:
        request = pick_request(game)
    with visit.blaming():
        solving = Solving(request)
    if visit.query.keys() <= {"game", "solving"}:  # as a stored one would, so that Back keeps it
        visit.query = solving.link | visit.query
    usual = game.showcase.assumed_strategy
    is_usual = (
        solving.id == Solving(SolveRequest.of(game=game.name, strategy=usual, against=usual)).id
    )
    answer(visit, solving, draw, eager=is_usual, label="Solve the knock", introduce=introduce)
