"""Search a strategy's parameters, and learn what the winner is really worth."""

from contextlib import suppress

import streamlit as st

from knocklab.model import limits
from knocklab.model.errors import InputError, quoted
from knocklab.model.experiment import pairs_text
from knocklab.model.game import Game
from knocklab.model.parameters import by_name
from knocklab.model.text import read_side, strategy_of
from knocklab.model.tuning import DEFAULT_TRIALS, TuneRequest, usual_free
from knocklab.questions.tuning.answer import TuningRecord, stored_tuning
from knocklab.questions.tuning.forecast import tuning_forecast
from knocklab.questions.tuning.question import Tuning, is_repeatable, known_tuning, start_tuning
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import pickers, settings, widgets
from knocklab_dashboard.controls.house_rules import warn_if_untrained
from knocklab_dashboard.controls.strategy_fields import declared, seat_field
from knocklab_dashboard.display.glossary import explain, strategies_named
from knocklab_dashboard.display.text import lead, plain, say, typed
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.pages.tune import knock, search
from knocklab_dashboard.pages.tune.goals import GOALS, pick_goal
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.runs.waiting import compiling, on_cores

REFRESH_SECONDS = 1.0


def pick_free(game: Game, strategy: str) -> None:
    names, usual = list[str](), list[str]()
    with suppress(InputError):  # the page names it
        side = read_side(game, strategy)
        names += by_name(strategy_of(game, side).parameters)
        usual += usual_free(game, side)
    widgets.choose_several(
        "Free parameters",
        visit.fields("free", usual),
        names,
        accept_new_options=True,
        help="Type key=START:END:STEP to narrow one.",
    )


def pick_tuning(game: Game) -> str:
    """Returns the goal."""
    against = visit.fields("against", game.showcase.pair[:1])
    goal = pick_goal(visit, game)
    with st.container(border=True):
        if goal == "reply":
            pickers.pick_strategy(game, "Reply to", seat_field(against, 0))
        else:
            pickers.pick_field(game, "Against", against)
    with st.container(border=True):
        side = visit.field("strategy", game.showcase.replier or game.showcase.swept)
        before = declared(game, side.get())

        def forget_free() -> None:
            if declared(game, side.get()) is not before:
                visit.amend(free=None)

        label = "Search among" if goal == "reply" else "Strategy"
        with st.container():
            pickers.pick_strategy(game, label, side.then(forget_free))
        pick_free(game, side.get())
    with st.container():
        rungs, ladder = visit.field("ladder", 1, resets=["players"]), 1
        if goal == "reply" or visit.text("ladder"):
            help = "Each rung is the best reply to the one before."
            ladder = widgets.slider("Rungs of the ladder", rungs, 1, limits.MAX_RUNGS, help=help)
        if ladder == 1:
            settings.pick_players(game, visit.field("players", game.sides[0]))
    settings.pick_rules(visit, game)
    widgets.number("Trials", visit.field("trials", DEFAULT_TRIALS), 1, limits.MAX_TRIALS, step=50)
    widgets.count("Rounds a trial", visit.field("rounds", game.showcase.rounds))
    settings.pick_seed(visit)
    return goal


def linked(game: Game) -> Tuning:
    single = ("strategy", "trials", "rounds", "ladder", "players", "seed")
    rules = settings.rules_in(visit, game)
    with visit.blaming():
        request = TuneRequest.of(
            game=game.name,
            against=visit.fields("against", game.showcase.pair[:1]).get(),
            free=visit.fields("free").get(),
            rules=rules,
            **{key: visit.text(key) for key in single},
        )
        tuning = Tuning(request)
        side = read_side(game, tuning.origin)
        return Tuning(request.model_copy(update={"free": request.free or usual_free(game, side)}))


def put_in_link(request: TuneRequest) -> None:
    keys = request.model_dump(exclude_defaults=True)
    lists = {name: list(keys.pop(name, ())) for name in ("against", "free")}
    rules = pairs_text(keys.pop("rules", {}))
    visit.amend(**keys, **lists, rule=rules, goal="reply" if request.ladder > 1 else None)


def opened_as_stored() -> TuningRecord | None:
    """The link's tuning, if the controls cannot stand for it. Else its settings join the link."""
    if not (id := visit.text("id")):
        return None
    record, is_short = stored_tuning(lab(), id), visit.query.keys() <= {"id", "game", "open"}
    if record is None and is_short:
        raise InputError(
            f"This store has no tuning {quoted(id)}. It was deleted, or the link is from another "
            "Knocklab."
        )
    if record and not is_repeatable(record):
        return record
    if record and is_short:
        put_in_link(record.request)
    return None


def heading() -> None:
    with top:
        st.title("Tune", anchor=False)
        copy_link(visit)


def offer_search(asked: Tuning, record: TuningRecord, goal: str) -> None:
    if record.begun:
        st.warning("This search was interrupted. This is what it had found so far.")
    else:
        lead(record.question)
        say(
            "A search favours whatever was lucky on its deals, so its winner then plays fresh ones."
        )
    start = st.button(
        "Resume" if record.begun else GOALS[goal], type="primary", disabled=read_only()
    )
    if start:
        start_tuning(lab(), asked)
        st.rerun()
    if not (read_only() or record.begun):
        estimate = st.container()
        explain(
            asked.game, record.question, strategies=strategies_named(asked.game, record.question)
        )
        with compiling():
            expected = on_cores(tuning_forecast(lab(), asked))
        estimate.caption(f"This takes {expected}.")


def show_asked() -> None:
    game = settings.current_game(visit)
    visit.amend(id=None)  # until the controls are known to stand for a stored one
    with st.sidebar:
        settings.pick_game(visit, game)
        goal = pick_tuning(game)
    try:
        asked = linked(game)
        record, job = known_tuning(lab(), asked)
        visit.amend(id=record.id if record.begun else None)
    finally:
        heading()
    with st.container():
        warn_if_untrained(*asked.trial_experiments)
    if job is not None and job.running:
        activity.watch(job)
        st.fragment(search.show_found, run_every=REFRESH_SECONDS)(visit, record)
        typed(asked.command)
        return
    if job is not None and job.error is not None:
        st.error(plain(job.error))
    if not record.done:
        offer_search(asked, record, goal)
    search.show_found(visit, record)
    typed(asked.command)
    search.show_stored(visit, record)


visit = current()
top = st.container(horizontal=True, vertical_alignment="center")
if "as stored" not in visit.memory:
    visit.memory["as stored"] = opened_as_stored()
if knock.is_asked(visit):
    knock.show(visit, top)
elif frozen := visit.memory["as stored"]:
    heading()
    st.info("This tuning is shown as it was stored: this Knocklab cannot search it the same way.")
    search.show_found(visit, frozen)
    typed(frozen.command)
    search.show_stored(visit, frozen)
else:
    show_asked()
