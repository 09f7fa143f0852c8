"""Published claims, played again and judged."""

import pandas as pd
import streamlit as st

from dashboard import panels
from dashboard.figures.ranks import dots
from dashboard.parts import activity, charts, controls
from dashboard.parts.context import lab, read_only
from dashboard.parts.places import PLACE_OF_KIND, page
from dashboard.parts.sharing import copy_link
from dashboard.parts.text import entry, lead, plain, typed
from dashboard.parts.visit import arrive
from engine.games import GAMES
from engine.lab import studies, words
from engine.lab.links import flags_text
from engine.lab.result import Result
from engine.model.experiment import pairs_text
from engine.model.request import DEFAULT_SEED
from engine.play import jobs

BADGES = {
    "holds": ":green-badge[:material/check: holds]",
    "does not hold": ":red-badge[:material/close: does not hold]",
    "too noisy to have told": ":gray-badge[:material/question_mark: too noisy to have told]",
}


def show_chart(finding: studies.Finding) -> None:
    claim, key = finding.claim, visit.key(f"chart-{finding.claim.key}")
    figures = {"published": claim.published, "ours": finding.ours}
    rows = [(name, *figure) for name, figure in figures.items() if figure]
    charts.show(
        dots(pd.DataFrame(rows, columns=["name", "mean", "low", "high"]), claim.quantity), key
    )
    for result in finding.results[:1]:
        panel = (
            panels.curve_panel(result, 0) if claim.chart == "curve" else panels.main_panel(result)
        )
        charts.show(panel.figure, f"{key}-run")
        st.caption(plain(panel.caption))


def show_finding(finding: studies.Finding) -> bool:
    """Returns whether its chart is open."""
    claim = finding.claim
    with st.container(border=True, gap="xsmall"):
        theirs, ours = map(studies.figure_text, (claim.published, finding.ours))
        entry(claim.text, f"Published: {theirs}. Ours: {ours}. {finding.reasoning}", [])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(BADGES[finding.verdict], width="content")
            for result in finding.results[:1]:
                place = "turns" if claim.chart == "curve" else PLACE_OF_KIND[result.experiment.kind]
                st.page_link(page(place), label="Open", query_params={"id": result.id})
            was_open = claim.key in visit.query.get("open", [])
            is_open = st.toggle("Chart", was_open, key=visit.key(claim.key))
        if is_open:
            show_chart(finding)
    return is_open


def show_grids(results: dict[str, Result]) -> None:
    for name, cells in study.published_grids.items():
        if name in results:
            grid = st.grid(2, min_column_width=380)
            for panel in panels.published_panels(results[name], cells):
                with charts.card(panel, grid):
                    charts.show(panel.figure, visit.key(f"{name}-{panel.title}"))


visit = arrive("study")
game = controls.current_game(visit)
with st.sidebar:
    controls.pick_game(visit, game)
    players, rules = controls.pick_table(visit, game)
    seed = controls.pick_seed(visit.integer("seed", DEFAULT_SEED), visit.key("seed"))

st.title("Study", anchor=False)
if game.optional("claims") is None:
    lead(f"{game.title} has no published claims to check. These games do:")
    for other in (each for each in GAMES.values() if each.optional("claims")):
        st.page_link(page("study"), label=other.title, query_params={"game": other.name})
    st.stop()
study = studies.study_of(game)
changes = {
    "players": None if players == game.sides[0] else players,
    "seed": None if seed == DEFAULT_SEED else seed,
}
runs = studies.experiments(game, rules, changes["players"], seed)
key = f"{lab().database.path}#study-{'-'.join(run.id for run in runs.values())}"
job = jobs.find(key)
stored = lab().finished(run.id for run in runs.values())
results = {name: stored[run.id] for name, run in runs.items() if run.id in stored}
found = studies.findings(game, results)

heading = st.container(horizontal=True, vertical_alignment="center")
st.caption(plain(study.credit))
fixed = [name for name in rules if all(name in run.get("rules", {}) for run in study.runs.values())]
if fixed:
    st.info(plain(f"These claims set {words.listed(fixed)} themselves, whatever you pick."))
if len(rules) > len(fixed) or changes["players"]:
    st.info("Our figures are for your rules and players. The published ones stay as they were.")
if job is not None and job.running:
    activity.watch(job)
elif len(results) < len(runs):
    if job is not None and job.error is not None:
        st.error(plain(job.error))
    if st.button("Check the claims", type="primary", disabled=read_only()):
        shared = lab()
        jobs.start(key, "The study's claims", lambda progress: studies.play(shared, runs, progress))
        st.rerun()
show_grids(results)
opened = [finding.claim.key for finding in found if show_finding(finding)]
visit.publish({"game": [game.name], "rule": pairs_text(rules), "open": opened}, **changes)
with heading:
    complete = len(found) == len(study.claims)
    lead(
        studies.tally_text(found)
        if complete
        else f"{len(study.claims) - len(found)} published claims wait to be played again."
    )
    copy_link(visit)
typed(flags_text(["study", game.name], **changes, rule=pairs_text(rules)))
