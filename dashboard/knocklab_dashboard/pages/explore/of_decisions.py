"""The controls and the picture for the decisions in one matchup."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knocklab.exchange.decisions import decisions_of
from knocklab.exploring.decisions import FEW_ACTIONS, FEWEST_DEALS, Decisions, title
from knocklab.exploring.starters import STRONGEST, usual_decider
from knocklab.games import find_game
from knocklab.model.errors import InputError, quoted
from knocklab.model.facts import facts_named
from knocklab.store.entries import EXPERIMENT_KINDS, Entry
from knocklab.verdicts.words import capital
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import widgets
from knocklab_dashboard.display.text import compiling, lead, small
from knocklab_dashboard.navigation.visit import Visit
from knocklab_dashboard.pages.explore.showing import pick_kind, show, spelled_out
from knocklab_dashboard.pages.explore.tabs import waited_for
from knocklab_dashboard.runs.opening import MOST_LISTED

METHOD = (
    "The rounds that the experiment kept are played again, and every decision is noted. The "
    "decisions of one deal share their luck, so each deal counts as one observation. Every "
    "interval is a 95% one."
)


def _pick_matchup(visit: Visit, game: str) -> tuple[Entry, int]:
    usual, matchup, _ = usual_decider(lab(), game)
    if visit.text("experiment") is None:
        visit.amend(matchup=matchup or None)
    field = spelled_out(visit, "experiment", usual)
    field = field.then(lambda: visit.amend(matchup=None))
    options = lab().latest(MOST_LISTED, EXPERIMENT_KINDS, game)
    entry = lab().find(id := field.get()) if field.get() else None
    shown = {id: lab().name_of(entry) if entry else "Not in this store"}
    widgets.choose("Experiment", field, shown | options)
    if entry is None or not entry.is_experiment or entry.game != game:
        raise InputError(
            f"This store has no experiment {quoted(id)} of this game. Pick another one, or import "
            "the bundle of the one that you mean."
        )
    matchups, field = entry.experiment.matchups, visit.field("matchup", 0)
    if len(matchups) == 1:
        return entry, 0
    if len(matchups) > MOST_LISTED:
        return entry, widgets.number("Matchup, counted from 0", field, 0, len(matchups) - 1)
    labels = list(dict.fromkeys(label for each in matchups for label in each.labels))
    named = dict(zip(labels, lab().names(game).of_all(labels), strict=True))
    axes = entry.experiment.axes
    options = {
        str(index): ", ".join(
            [" v ".join(named[label] for label in each.labels)]
            + [
                f"{axis.parameter} {value}"
                for axis, value in zip(axes, (each.x, each.y), strict=False)
                if axis.varies == "rule"
            ]
        )
        for index, each in enumerate(matchups)
    }
    return entry, int(widgets.choose("Matchup", field, options))


def _played(visit: Visit, entry: Entry, matchup: int) -> pd.DataFrame:
    """A browser tab remembers one matchup's, through Back and Forward too."""
    result = lab().result(entry.id, brief=True, matchup=matchup)
    key = lab().database.path, entry.id, matchup, result.deals[matchup]
    if st.session_state.get("decisions", (None,))[0] != key:
        visit.show_address()
        with compiling():
            work = partial(decisions_of, lab(), result, matchup)
            st.session_state["decisions"] = key, waited_for(work, "The rounds are played again.")
    table: pd.DataFrame = st.session_state["decisions"][1]
    return table


def _pick_decisions(visit: Visit, entry: Entry, matchup: int, table: pd.DataFrame) -> Decisions:
    names, labels = lab().names(entry.game), entry.experiment.matchups[matchup].labels
    labels = list(dict.fromkeys(labels))
    usual = next((label for label in labels if label.startswith(STRONGEST)), labels[0])
    options = dict(zip(labels, names.of_all(labels), strict=True))
    strategy = widgets.choose("Strategy", visit.field("who", usual), options)
    own = table[table["strategy"] == strategy]
    met = {*own["decision"].unique(), *own["declined"].unique()}
    if not (kinds := [name for name in find_game(entry.game).decisions.names if name in met]):
        raise InputError("This strategy had nothing to decide in these rounds.")
    field = visit.field("decision", kinds[0], resets=["measure", "keep"])
    decision = widgets.choose("Decision", field, {name: capital(name) for name in kinds})
    played = entry.experiment.matchup(matchup)
    return Decisions(table, (entry.id, matchup), played, names, strategy, decision)


def of_decisions(visit: Visit, game: str, controls: DeltaGenerator) -> None:
    with controls:
        entry, matchup = _pick_matchup(visit, game)
    with st.container():
        table = _played(visit, entry, matchup)
    with controls:
        decisions = _pick_decisions(visit, entry, matchup, table)
        measures, axes = decisions.measures, {key: title(key) for key in decisions.values}
        measure = widgets.choose("Measure", visit.field("measure", next(iter(measures))), measures)
        first, *more = decisions.usual_axes
        with widgets.main_control():
            across = widgets.choose("Across", visit.field("across", first), axes)
        others = {"none": "Nothing", **{key: axes[key] for key in axes if key != across}}
        usual = next((key for key in (*more, first) if key != across and more), "none")
        colour = widgets.choose("Rows, or colour", visit.field("by", usual), others)
        colour = "" if colour == "none" else colour
        kept = visit.fields("keep")
        offered = [
            f"{key}={value}"
            for key, values in decisions.values.items()
            for value in values * (1 < len(values) <= FEW_ACTIONS)
        ]
        options = {it: title(it).replace("=", " ") for it in (*offered, *kept.get())}
        keep = widgets.choose_several("Keep only", kept, options, placeholder="Everything")
        kind = pick_kind(visit, "heatmap" if colour else "points" if across == "action" else "line")
        every = widgets.switch("Every value", visit.field("every", False))
    keys = [across, colour] if colour else [across]
    with visit.blaming():
        picture = decisions.picture(measure, keys, keep, kind, every)
    if picture is None:
        lead(f"No point has the {FEWEST_DEALS} deals that an interval needs.")
        return

    def remarks() -> None:
        facts = facts_named(find_game(game).package)
        for key in keys:
            if fact := facts.get(key.removeprefix("fact_")):
                small(f"{title(key)}: {fact.help}")
        widgets.link("Open this matchup", "compare", id=entry.id, matchup=matchup)

    show(visit, picture, METHOD, remarks=remarks)
