"""Every figure of what a store holds, by name: for a notebook."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from knocklab.games.rummy.solver.strategy import GROUP_NAMES
from knocklab.lab import curve_sets
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, look_up
from knocklab.play.result import Result
from knocklab.questions import studies
from knocklab.questions.explanation import answer as explanation
from knocklab.questions.solving import answer as solution
from knocklab.questions.tuning.answer import stored_tuning
from knocklab.verdicts.ranking import is_rankable, ranking_of
from knocklab_dashboard import panels
from knocklab_dashboard.curves import Curves, Line
from knocklab_dashboard.figures.edges import edge_panels
from knocklab_dashboard.figures.knocks import boundaries_panel, gains_panel
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.search import search_panel
from knocklab_dashboard.figures.style import Figure

ALSO = {
    "heatmap": "sweep",
    "curve": "score_per_turn",
    "matrix": "payoff_matrix",
    "waterfall": "by_decision",
}


def _key(title: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", title.lower())).removeprefix("the_")


def _has_rounds(result: Result, matchup: int) -> bool:
    return not result.experiment.imported and bool(result.matchups["rounds"][matchup])


def _of_result(lab: Lab, result: Result, matchup: int) -> Iterator[Panel]:
    experiment = result.experiment
    experiment.matchup(matchup)
    if experiment.kind == "sweep":
        yield panels.sweep_panel(result)
        if experiment.whole_games:
            yield panels.games_won_panel(result)
    if experiment.is_round_robin and is_rankable(result):
        yield from panels.tournament_panels(result, ranking_of(result))
    if _has_rounds(result, matchup):
        yield from panels.matchup_panels(lab.result(result.id, matchup=matchup), matchup)


def _of_curves(lab: Lab, result: Result, matchup: int) -> dict[str, Panel]:
    """As on Score per turn: the set that this result heads, or else its own sides."""
    game, whole = result.game, lab.result(result.id, matchup=matchup)
    lines = [Line(lab.result(id)) for id in curve_sets.curves_under(lab, result.id)]
    full_length = game.curve.full_length_rules.items()
    own = [line for line in lines if not full_length <= line.result.experiment.rules.items()]
    unended = [line for line in lines if own and line not in own]
    sides = [
        Line(whole, matchup, side) for side in range(len(whole.experiment.matchups[matchup].sides))
    ]
    if not (curves := Curves(game, own or lines or sides, unended)).are_played:
        return {}
    names = [("score_per_turn", "still_going"), ("full_length", "full_length_still_going")]
    return {
        name: panel
        for title, pair in zip(curves.sets, names, strict=False)
        for name, panel in zip(pair, curves.panels(title), strict=False)
    }


def of_stored(lab: Lab, id: str, matchup: int) -> dict[str, Panel]:
    """By name, the main one first."""
    if record := stored_tuning(lab, id):
        return {f"rung_{n}": search_panel(record, rung) for n, rung in enumerate(record.begun, 1)}
    if body := lab.documents.get(solution.KIND, id):
        solved = solution.Solution.model_validate(body)
        gains = {f"gains_{held}": gains_panel(solved, held) for held in range(len(GROUP_NAMES))}
        return gains | {"boundaries": boundaries_panel(solved)}
    if body := lab.documents.get(explanation.KIND, id):
        return {_key(p.title): p for p in edge_panels(explanation.Explanation.model_validate(body))}
    result = lab.result(id, brief=True)
    found = {_key(panel.title): panel for panel in _of_result(lab, result, matchup)}
    if _has_rounds(result, matchup):
        curves = _of_curves(lab, result, matchup)
        found = curves | found if curve_sets.view_of(lab, result.id) else found | curves
    return {key: replace(each, title=f"{each.title}: {result.name}") for key, each in found.items()}


def of_several(lab: Lab, ids: Sequence[str]) -> dict[str, Panel]:
    """As Experiments shows them side by side."""
    results = [lab.result(id, brief=True) for id in ids]
    if not (found := list(panels.side_by_side_panels(results))):
        raise InputError("Several ids share a figure if they are played matches, or two sweeps.")
    return {_key(panel.title): panel for panel in found}


def of_study(lab: Lab, table: pd.DataFrame) -> dict[str, Panel]:
    game, results = studies.results_behind(lab, table)
    grids = {
        f"{name}_{_key(panel.title)}": panel
        for name, cells in studies.study_of(game).published_grids.items()
        if name in results
        for panel in panels.published_panels(results[name], cells)
    }
    found = studies.findings(game, results)
    return grids | {_key(each.claim.key): panels.claim_panel(each) for each in found}


def pick(found: Mapping[str, Panel], name: str | None) -> Figure:
    if not found:
        raise InputError("Too little of this has been played to draw it.")
    key = _key(name) if name else next(iter(found))
    return look_up("figure", ALSO.get(key, key), found).titled
