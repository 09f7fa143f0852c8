"""Score per turn, with how many rounds each point rests on."""

import pandas as pd
import streamlit as st

from dashboard.figures import turns
from dashboard.panels import curve_title
from dashboard.parts import charts, controls, pickers
from dashboard.parts.answers import answer, side_answer
from dashboard.parts.context import lab
from dashboard.parts.opening import linked_matchup, matchup_request, opening, pick_stored, publish
from dashboard.parts.sharing import commands, headline
from dashboard.parts.text import lead, plain, typed
from dashboard.parts.visit import arrive, broken_link, go
from engine.games import find_game
from engine.lab import words
from engine.lab.lab import planned
from engine.lab.links import query_of, request_in
from engine.lab.result import LEARNED_TURNS, Result
from engine.model.errors import InputError
from engine.model.game import Game
from engine.model.limits import MAX_LIST_LENGTH
from engine.model.request import Request

MOST_CURVES = 6
ITSELF = "itself"

Line = tuple[Result, int, int]  # with its matchup and its side


def usual(game: Game) -> Request:
    return Request.of(game=game.name, strategies=game.showcase.field)


def linked_field() -> Request:
    """Here a link's strategies do not meet: each has a table of its own."""
    try:
        if request := request_in(visit.query):
            for text in request.strategies:
                against = visit.text("against") or ITSELF
                planned(request.but(strategies=[text, text if against == ITSELF else against]))
    except InputError as error:
        raise broken_link(error) from None
    return request or usual(controls.current_game(visit))


def pick_tables(game: Game, first: Request) -> list[Request]:
    count = st.slider(
        "Strategies",
        1,
        MOST_CURVES,
        min(len(first.strategies), MOST_CURVES),
        key=visit.key("count"),
    )
    was = visit.text("against") or game.curve.against or ITSELF
    rivals = dict.fromkeys([ITSELF, was, *(strategy.name for strategy in game.strategies)])
    against = controls.choose("Each plays against", rivals, was, visit.key("against"))
    players = controls.pick_players(game, first.players or game.sides[0], visit.key("players"))
    field = first.but(
        strategies=pickers.pick_strategies(game, first.strategies, count, visit.key("side")),
        players=None if players == game.sides[0] else players,
        rules=controls.pick_rules(game, first.rules, visit.key("rules")),
        **controls.pick_length(game, first, visit.key("length"), goals=False),
    )
    visit.publish(query_of(field), against=against)
    return [
        field.but(strategies=[text, text if against == ITSELF else against])
        for text in dict.fromkeys(field.strategies)
    ]


def full_length(game: Game, request: Request) -> Request:
    """The same table under rules that let no round end early. Those rounds are far longer."""
    rounds = min(request.rounds or game.showcase.rounds, game.showcase.rounds)
    rules = {**request.rules, **game.curve.full_length_rules}
    return request.but(rules=rules, rounds=max(rounds // 4, 1), games=None, until=None, margin=None)


def names_of(lines: list[Line]) -> list[str]:
    return words.distinct(
        [result.experiment.matchups[matchup].labels[side] for result, matchup, side in lines]
    )


def curves_of(lines: list[Line]) -> pd.DataFrame:
    parts = [
        result.curve(matchup).query(f"side == {side}").assign(name=name)
        for (result, matchup, side), name in zip(lines, names_of(lines), strict=True)
    ]
    return turns.worth_drawing(pd.concat(parts))


def draw_curves(game: Game, lines: list[Line], unended: list[Line]) -> None:
    measure = game.measures[game.curve.measure]
    own = curves_of(lines)
    rounds_end_apart = bool((own["going"] < 1).any())
    sets = {"Among the rounds still going" if rounds_end_apart else measure.label: own}
    if unended:
        sets[game.curve.full_length_label] = curves_of(unended)
    if any(curves.empty for curves in sets.values()):
        lead("No turn has been played here.")
        return
    results = list(dict.fromkeys(result for result, _, _ in [*lines, *unended]))
    headline(visit, words.curve_verdict(game, *sets.values()), *results)
    ranges = turns.common_ranges(pd.concat(sets.values()))
    grid = st.grid(len(sets), min_column_width=380)
    for title, curves in sets.items():
        with grid.card(title):
            drawn = turns.score_curves(curves, measure.bucket_label, curve_title(game), ranges)
            charts.show(drawn, visit.key(f"curve-{title}"))
            if rounds_end_apart:
                st.markdown("**Share of the rounds still going**")
                going = turns.still_going(curves, measure.bucket_label, ranges[0])
                charts.show(going, visit.key(f"going-{title}"))
    st.caption(
        "The pale band is the spread of single rounds, one standard deviation each way. The strong "
        "band, often thinner than the line, is the mean's 95% interval."
        + f" A curve ends where under {turns.FEW_LEFT:.0%} of the rounds are left, or levels out."
        * rounds_end_apart
    )
    if game.curve.learn:
        learn(game, lines)
    commands(*results)


def learn(game: Game, lines: list[Line]) -> None:
    names = names_of(lines)
    with st.card("Learn a strategy from a curve", caption=plain(game.curve.learn_help)):
        with st.container(horizontal=True):
            line = st.selectbox("Curve", range(len(lines)), format_func=names.__getitem__)
            length = st.number_input("Turns", 1, MAX_LIST_LENGTH, LEARNED_TURNS)
        result, matchup, side = lines[line]
        learned = result.learned(matchup, side, length)
        typed(learned)
        if st.button("Play it against its teacher"):
            experiment = result.experiment
            teacher = experiment.matchups[matchup].labels[side]
            # Other deals than those it learned from.
            rematch = Request.of(
                game=game.name,
                strategies=[learned, *[teacher] * (experiment.rotations - 1)],
                rules=experiment.rules,
                seed=experiment.seed ^ 1,
            )
            go("compare", query_of(rematch))


def show_field() -> None:
    first = linked_field()
    game = find_game(first.game)
    with st.sidebar:
        controls.pick_game(visit, game)
        pick_stored(visit, game)
        tables = pick_tables(game, first)
    unended = [full_length(game, table) for table in tables if game.curve.full_length_rules]

    def draw(*results: Result) -> None:
        lines = [(result, 0, 0) for result in results]
        draw_curves(game, lines[: len(tables)], lines[len(tables) :])

    answer(visit, [planned(request) for request in tables + unended], draw)


def show_stored() -> None:
    start = opening(visit, usual)
    game, (experiment, matchup) = start.game, linked_matchup(visit, start)
    with st.sidebar:
        controls.pick_game(visit, game)
        pick_stored(visit, game)
        matchup = controls.pick_matchup(experiment, matchup, visit.key("matchup"))
    publish(visit, experiment, matchup=matchup or None)
    request = matchup_request(start.request, experiment, matchup)

    def draw(result: Result) -> None:
        sides, unended = range(experiment.rotations), None
        if request and game.curve.full_length_rules:
            unended = side_answer(planned(full_length(game, request)), game.curve.full_length_label)
        beside = [(unended, 0, side) for side in sides] if unended else []
        draw_curves(game, [(result, matchup, side) for side in sides], beside)

    answer(visit, [experiment], draw, load=lambda asked: lab().find(asked.id, matchup=matchup))


visit = arrive("turns")
st.title("Score per turn", anchor=False)
if visit.text("id"):
    show_stored()
else:
    show_field()
