"""Published claims, played again and judged."""

import streamlit as st

from knocklab.games import GAMES, find_game
from knocklab.lab import asking
from knocklab.lab.links import request_in
from knocklab.model.request import StudyRequest
from knocklab.model.study import Study
from knocklab.questions.kinds import kind_named
from knocklab.questions.study import Finding, Findings, Studying, figure_text
from knocklab.verdicts import words
from knocklab_dashboard import panels
from knocklab_dashboard.context import lab
from knocklab_dashboard.controls import settings, widgets
from knocklab_dashboard.display import charts, terms
from knocklab_dashboard.display.text import lead, plain, say, small
from knocklab_dashboard.navigation.visit import current
from knocklab_dashboard.runs.sharing import headline, method
from knocklab_dashboard.runs.waiting import answer, show_as_stored
from knocklab_dashboard.sweep_panels import published_panels

BADGES = {
    "holds": ":green-badge[:material/check: {}]",
    "does not hold": ":red-badge[:material/close: {}]",
    "too noisy to have told": ":gray-badge[:material/question_mark: {}]",
}


def show_chart(finding: Finding) -> None:
    claim, key = finding.claim, visit.key(f"chart-{finding.claim.key}")
    charts.show(panels.claim_panel(finding), key)
    for result in finding.results[:1]:
        panel = (
            panels.curve_panel(result, 0) if claim.chart == "curve" else panels.main_panel(result)
        )
        charts.show(panel, f"{key}-run")
        st.caption(plain(panel.caption))


def show_finding(finding: Finding) -> None:
    claim = finding.claim
    with st.container(border=True, gap="xsmall"):
        theirs, ours = map(figure_text, (claim.published, finding.ours))
        figures = f"Published: {theirs}. " * bool(claim.published) + f"Ours: {ours}."
        say(claim.text)
        small(f"{figures} {finding.reasoning}")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(BADGES[finding.verdict].format(finding.verdict_text), width="content")
            for result in finding.results[:1]:
                place = (
                    "turns" if claim.chart == "curve" else kind_named(result.experiment.kind).page
                )
                widgets.link("Open", place, id=result.id)
            is_open = widgets.switch("Chart", widgets.member(visit.fields("open"), claim.key))
        if is_open:
            show_chart(finding)


def draw(found: Findings) -> None:
    terms.know_as_typed(find_game(found.entry.game))
    if found.entry.created or found.status == "done":
        headline(visit, found.sentence, found)
        st.caption(plain(found.study.credit))
    for name, cells in found.study.published_grids.items():
        if name in found.runs:
            grid = st.grid(2, min_column_width=380)
            for panel in published_panels(found.runs[name], cells):
                with charts.card(panel, grid):
                    charts.show(panel, visit.key(f"{name}-{panel.title}"))
    for finding in found.findings:
        show_finding(finding)
    method(found)


def show_study(study: Study) -> None:
    with visit.blaming():
        question = Studying(request_in(StudyRequest, visit.query))
    fixed = [
        name for name in rules if all(name in run.get("rules", {}) for run in study.runs.values())
    ]
    with st.container():
        if titles := [f"“{it.title}”" for it in game.house_rules if it.name in fixed]:
            st.info(
                plain(f"These claims set {words.listed(titles)} themselves, whatever you pick.")
            )
        is_changed = len(rules) > len(fixed) or players != game.sides[0]
        if is_changed and any(claim.published for claim in study.claims):
            st.info(
                "Our figures are for your rules and players. The published ones stay as they were."
            )

    def introduce() -> None:
        lead(asking.at_hand(lab(), question).sentence)
        st.caption(plain(study.credit))

    answer(visit, question, draw, label="Check the claims", introduce=introduce)


visit = current()
st.title("Study", anchor=False)
if visit.frozen:
    show_as_stored(visit, visit.frozen, draw)
else:
    game = settings.current_game(visit)
    with st.sidebar:
        settings.pick_game(visit, game)
        players, rules = settings.pick_table(visit, game)
        settings.pick_seed(visit)
    if game.study:
        show_study(game.study)
    else:
        lead(f"{game.title} has no published claims to check. These games do:")
        for other in (each for each in GAMES.values() if each.study):
            widgets.link(other.title, "study", game=other.name)
