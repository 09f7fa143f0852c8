"""Search a strategy's parameters, and learn what the winner is really worth."""

import pandas as pd
import streamlit as st

from dashboard.figures.search import search_path
from dashboard.markup import table_html
from dashboard.parts import activity, charts, controls, pickers
from dashboard.parts.answers import forecast
from dashboard.parts.context import lab, read_only
from dashboard.parts.places import page
from dashboard.parts.sharing import copy_link
from dashboard.parts.text import figures, lead, plain, say, typed
from dashboard.parts.visit import arrive, broken_link
from engine.lab import words
from engine.lab.ranking import ranking_of
from engine.lab.summary import summary
from engine.lab.tuning import Rung, Tuning, known_tuning, start_tuning
from engine.model import limits
from engine.model.errors import InputError
from engine.model.experiment import pairs_text
from engine.model.game import Game
from engine.model.study import Figure
from engine.model.text import read_pairs, read_side
from engine.model.tuning import TuneRequest, usual_free

GOALS = {"tune": "Tune a strategy", "reply": "Find the best reply"}
REFRESH_SECONDS = 1.0


def linked(game: Game) -> Tuning:
    single = {
        key: visit.text(key)
        for key in ("strategy", "trials", "rounds", "ladder", "players", "seed")
    }
    try:
        request = TuneRequest.of(
            game=game.name,
            against=visit.query.get("against") or game.showcase.pair[:1],
            free=visit.query.get("free"),
            rules=read_pairs(visit.query.get("rule", [])),
            **single,
        )
        return Tuning(request)
    except InputError as error:
        raise broken_link(error) from None


def pick_tuning(game: Game, first: Tuning, goal: str) -> Tuning:
    was = first.request
    with st.container(border=True):
        if goal == "reply":
            against = [
                pickers.pick_strategy(game, "Reply to", first.against[0], visit.key("target"))
            ]
        else:
            against = pickers.pick_field(game, "Against", first.against, visit.key("field"))
    with st.container(border=True):
        label = "Search among" if goal == "reply" else "Strategy"
        strategy = pickers.pick_strategy(game, label, first.origin, visit.key("strategy"))
        side = read_side(game, strategy)
        linked_free = was.free if side.strategy == first.space.origin.strategy else ()
        names = [parameter.name for parameter in game.strategy(side.strategy).parameters]
        free = st.multiselect(
            "Free parameters",
            list(dict.fromkeys([*names, *linked_free])),
            list(linked_free or usual_free(game, side)),
            key=visit.key(f"free-{side.strategy}"),
            accept_new_options=True,
            help="Type key=START:END:STEP to narrow one.",
        )
    ladder, players = 1, None
    if goal == "reply":
        help = "Each rung is the best reply to the one before."
        ladder = st.slider(
            "Rungs of the ladder",
            1,
            limits.MAX_RUNGS,
            was.ladder,
            key=visit.key("ladder"),
            help=help,
        )
    if ladder == 1:
        players = controls.pick_players(game, was.players or game.sides[0], visit.key("players"))
    request = TuneRequest.of(
        game=game.name,
        strategy=strategy,
        against=against,
        free=free,
        ladder=ladder,
        players=None if players == game.sides[0] else players,
        rules=controls.pick_rules(game, was.rules, visit.key("rules")),
        trials=st.number_input(
            "Trials", 1, limits.MAX_TRIALS, was.trials, 50, key=visit.key("trials")
        ),
        rounds=controls.pick_count("Rounds a trial", first.rounds, visit.key("rounds")),
        seed=controls.pick_seed(was.seed, visit.key("seed")),
    )
    return Tuning(request)


def rows_of(trials: list[tuple[str, Figure]]) -> pd.DataFrame:
    return pd.DataFrame(
        [(text, *figure) for text, figure in trials], columns=["strategy", "mean", "low", "high"]
    )


def show_rung(run: Tuning, rung: Rung, number: int) -> None:
    trials = list(rung.trials)
    strategy, own = rung.best
    lead(run.verdict(rung))
    if rung.fresh and rung.gain:
        say(run.exploitability(rung))
        figures(
            {
                "On fresh deals": words.signed(*rung.fresh),
                "The search's own score": words.signed(*own),
                "Gain over its start, on fresh deals": words.signed(*rung.gain),
                "Trials": f"{len(trials):,}",
            }
        )
    fresh = rows_of([(strategy, rung.fresh)] if rung.fresh else [])
    charts.show(
        search_path(rows_of(trials), fresh, f"{game.unit} a round"), visit.key(f"path-{number}")
    )
    with st.container(horizontal=True):
        for opponent, result in zip(rung.against, rung.results, strict=False):
            st.page_link(
                page("compare"),
                label=plain(f"Open it against {opponent}"),
                query_params={"id": result.id},
            )


def show(run: Tuning) -> None:
    if run.tournament is not None:
        lead(summary(run.tournament))
        with st.card(
            "The ladder's equilibrium", caption="All rungs against each other, on fresh deals."
        ):
            st.html(table_html(ranking_of(run.tournament).readable, index=False))
            st.page_link(
                page("tournament"),
                label="Open the tournament",
                query_params={"id": run.tournament.id},
            )
    for number, rung in enumerate(list(run.rungs)):
        if rung.trials:
            with st.card(f"Rung {number + 1}") if run.request.ladder > 1 else st.container():
                show_rung(run, rung, number)


visit = arrive("tune")
game = controls.current_game(visit)
with st.sidebar:
    controls.pick_game(visit, game)
    goal = controls.choose(
        "Goal", GOALS, visit.option("goal", list(GOALS)), visit.key("goal"), format_func=GOALS.get
    )
    asked = pick_tuning(game, linked(game), goal)
keys = asked.request.model_dump(exclude_defaults=True)
lists = {
    "against": list(keys.pop("against")),
    "free": list(keys.pop("free", [])),
    "rule": pairs_text(keys.pop("rules", {})),
}
visit.publish(lists, **keys, goal=None if goal == "tune" else goal)

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Tune", anchor=False)
    copy_link(visit)
run, job = known_tuning(lab(), asked)
if job is not None and job.running:
    activity.watch(job)
    st.fragment(show, run_every=REFRESH_SECONDS)(run)
else:
    if job is not None and job.error is not None:
        st.error(plain(job.error))
    if not run.done:
        free = words.listed(list(dict.fromkeys(knob.parameter for knob in asked.space.knobs)))
        lead(f"Which {free} should {asked.origin} use against {words.listed(asked.against)}?")
        say(
            "A search favours whatever was lucky on its deals, so its winner then plays fresh ones."
        )
        start = st.button(GOALS[goal], type="primary", disabled=read_only())
        if not read_only() and not visit.from_outside:
            expected = forecast(asked.trial_experiments).times(asked.work)
            st.caption(f"This takes {expected} if it needs every trial.")
        if start:
            start_tuning(lab(), asked)
            st.rerun()
    show(run)
typed(asked.command)
