"""Published claims, played again and judged."""

import streamlit as st

from knocklab.games import GAMES
from knocklab.lab.links import flags_text
from knocklab.model.experiment import pairs_text
from knocklab.model.request import DEFAULT_SEED
from knocklab.model.study import Study
from knocklab.play import jobs
from knocklab.play.result import Result
from knocklab.questions import studies
from knocklab.verdicts import words
from knocklab_dashboard import panels
from knocklab_dashboard.context import lab, read_only
from knocklab_dashboard.controls import settings, widgets
from knocklab_dashboard.controls.house_rules import warn_if_untrained
from knocklab_dashboard.display import charts
from knocklab_dashboard.display.glossary import explain, strategies_named
from knocklab_dashboard.display.text import entry, lead, plain, typed
from knocklab_dashboard.navigation.places import PLACE_OF_KIND
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.runs import activity
from knocklab_dashboard.runs.sharing import copy_link
from knocklab_dashboard.runs.waiting import show_forecast

BADGES = {
    "holds": ":green-badge[:material/check: {}]",
    "does not hold": ":red-badge[:material/close: {}]",
    "too noisy to have told": ":gray-badge[:material/question_mark: {}]",
}


def show_chart(finding: studies.Finding) -> None:
    claim, key = finding.claim, visit.key(f"chart-{finding.claim.key}")
    charts.show(panels.claim_panel(finding), key)
    for result in finding.results[:1]:
        panel = (
            panels.curve_panel(result, 0) if claim.chart == "curve" else panels.main_panel(result)
        )
        charts.show(panel, f"{key}-run")
        st.caption(plain(panel.caption))


def show_finding(finding: studies.Finding) -> None:
    claim = finding.claim
    with st.container(border=True, gap="xsmall"):
        theirs, ours = map(studies.figure_text, (claim.published, finding.ours))
        figures = f"Published: {theirs}. " * bool(claim.published) + f"Ours: {ours}."
        entry(claim.text, f"{figures} {finding.reasoning}", [])
        explain(game, claim.text, claim.quantity, strategies=strategies_named(game, claim.text))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(BADGES[finding.verdict].format(finding.verdict_text), width="content")
            for result in finding.results[:1]:
                place = "turns" if claim.chart == "curve" else PLACE_OF_KIND[result.experiment.kind]
                widgets.link("Open", place, id=result.id)
            is_open = widgets.switch("Chart", widgets.member(visit.fields("open"), claim.key))
        if is_open:
            show_chart(finding)


def show_grids(study: Study, results: dict[str, Result]) -> None:
    for name, cells in study.published_grids.items():
        if name in results:
            grid = st.grid(2, min_column_width=380)
            for panel in panels.published_panels(results[name], cells):
                with charts.card(panel, grid):
                    charts.show(panel, visit.key(f"{name}-{panel.title}"))


def show_study() -> None:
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
    fixed = [
        name for name in rules if all(name in run.get("rules", {}) for run in study.runs.values())
    ]
    if fixed:
        st.info(plain(f"These claims set {words.listed(fixed)} themselves, whatever you pick."))
    published = any(claim.published for claim in study.claims)
    if published and (len(rules) > len(fixed) or changes["players"]):
        st.info("Our figures are for your rules and players. The published ones stay as they were.")
    warn_if_untrained(*runs.values())
    estimate = None
    if job is not None and job.running:
        activity.watch(job)
    elif len(results) < len(runs):
        if job is not None and job.error is not None:
            st.error(plain(job.error))
        if st.button("Check the claims", type="primary", disabled=read_only()):
            shared = lab()
            jobs.start(
                key,
                "The study's claims",
                lambda progress: studies.run_study(shared, runs, progress),
            )
            st.rerun()
        estimate = st.container()
    show_grids(study, results)
    for finding in found:
        show_finding(finding)
    with heading:
        waiting = (
            "published claims wait to be played again" if published else "claims wait to be played"
        )
        complete = len(found) == len(study.claims)
        lead(
            studies.tally_text(found)
            if complete
            else f"{len(study.claims) - len(found)} {waiting}."
        )
        copy_link(visit)
    typed(flags_text(["study", game.name], **changes, rule=pairs_text(rules)))
    if estimate is not None and not read_only():
        visit.show_address()
        with estimate:
            show_forecast([run for name, run in runs.items() if name not in results])


visit = current()
game = settings.current_game(visit)
with st.sidebar:
    settings.pick_game(visit, game)
    players, rules = settings.pick_table(visit, game)
    seed = settings.pick_seed(visit)

st.title("Study", anchor=False)
if game.study is None:
    lead(f"{game.title} has no published claims to check. These games do:")
    for other in (each for each in GAMES.values() if each.study):
        widgets.link(other.title, "study", game=other.name)
else:
    show_study()
