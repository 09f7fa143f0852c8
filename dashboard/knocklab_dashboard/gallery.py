"""Every figure of what a store holds, by name: for a notebook and for a report."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from knocklab.lab.answer import Answer
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, look_up
from knocklab.model.game import Game
from knocklab.questions.curves import CurveSet
from knocklab.questions.experiment import Played
from knocklab.questions.explanation.answer import Explained
from knocklab.questions.kinds import opened
from knocklab.questions.review.answer import Reviewed
from knocklab.questions.solving.answer import Solved
from knocklab.questions.study import Findings
from knocklab.questions.tournament.answer import Tournament
from knocklab.questions.tuning.answer import Tuned
from knocklab.solver.strategy import GROUPS
from knocklab.store.entries import REPORT
from knocklab.verdicts import contrasts
from knocklab.verdicts.curves import Line, curves_of
from knocklab.verdicts.words import listed
from knocklab_dashboard import panels
from knocklab_dashboard.curves import curve_panels
from knocklab_dashboard.figures.coaching import round_panel
from knocklab_dashboard.figures.edges import edge_panels
from knocklab_dashboard.figures.knocks import boundaries_panel, gains_panel
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.figures.search import search_panel
from knocklab_dashboard.figures.style import Figure
from knocklab_dashboard.sweep_panels import published_panels, sweep_panel

ALSO = {
    "heatmap": "sweep",
    "curve": "score_per_turn",
    "matrix": "payoff_matrix",
    "waterfall": "by_decision",
    "standings": "table",
    "ranking": "table",
    "knock_card": "card",
}


def key_of(title: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", title.lower())).removeprefix("the_")


def _named(found: Iterable[Panel]) -> dict[str, Panel]:
    return {key_of(panel.title): panel for panel in found}


def _of_curves(game: Game, *drawn: pd.DataFrame) -> dict[str, Panel]:
    found = curve_panels(game, *drawn)
    return dict(sorted(found.items(), key=lambda each: each[0] != "score_per_turn"))


def _of_experiment(answer: Played, matchup: int | None) -> dict[str, Panel]:
    result, found = answer.result, list[Panel]()
    if matchup is None and result.experiment.kind == "match":
        matchup = 0
    sides = range(len(result.experiment.matchup(matchup or 0).sides))
    if result.experiment.kind == "sweep":
        found.append(sweep_panel(result))
        found += [sweep_panel(result, by_games=True)] if result.experiment.whole_games else []
    if isinstance(answer, Tournament) and answer.ranking:
        found += panels.tournament_panels(result, answer.ranking)
    if matchup is None or result.experiment.imported or not result.matchups["rounds"][matchup]:
        return _named(found)
    whole = answer.result_of(matchup)
    named = _named(found + panels.matchup_panels(whole, matchup))
    if whole.game.curve.measure:
        named |= _of_curves(whole.game, curves_of([Line(whole, matchup, side) for side in sides]))
    return named


def _of_study(answer: Findings) -> dict[str, Panel]:
    grids = {
        f"{name}_{key_of(panel.title)}": panel
        for name, cells in answer.study.published_grids.items()
        if name in answer.runs
        for panel in published_panels(answer.runs[name], cells)
    }
    return grids | {key_of(each.claim.key): panels.claim_panel(each) for each in answer.findings}


def own_panels(answer: Answer, matchup: int | None = None) -> dict[str, Panel]:
    """By name, the main one first. With `matchup`, that one's follow those of the whole."""
    match answer if answer.has_figures else None:
        case Tuned(search=search):
            return {
                f"rung_{n}": search_panel(search, it, answer.names)
                for n, it in enumerate(search.begun, 1)
            }
        case Solved(solution=solved):
            found = dict[str, Panel]()
            for hand, prefix in enumerate(solved.prefixes):
                found |= {f"{prefix}gains_{n}": gains_panel(solved, n, hand) for n in range(GROUPS)}
                found[f"{prefix}boundaries"] = boundaries_panel(solved, hand)
            return found
        case Explained(told=explanation):
            return _named(edge_panels(explanation))
        case Reviewed(game=game, review=review):
            rounds = sorted(review.standing, key=lambda it: -it.lost.value)
            return _named(round_panel(game, round) for round in rounds)
        case Findings() as findings:
            return _of_study(findings)
        case CurveSet(drawn=drawn):
            return _of_curves(answer.game, *drawn)
        case Played() as played:
            return _of_experiment(played, matchup)
    return {}


def of_answer(answer: Answer, matchup: int = 0) -> dict[str, Panel]:
    """Each says what it is of, where its own title does not."""
    if answer.entry.kind == REPORT:
        raise InputError("A report has no figure of its own. `show` lists the ids of its answers.")
    found = own_panels(answer, matchup)
    if isinstance(answer, Tuned | Solved | Explained | Findings):
        return found
    return {key: replace(each, title=f"{each.title}: {answer.name}") for key, each in found.items()}


def of_several(lab: Lab, ids: Sequence[str]) -> dict[str, Panel]:
    """As Experiments shows them side by side. The captions say what differs between them."""
    answers = [opened(lab, id) for id in ids]
    if not (found := list(panels.side_by_side_panels(answers))):
        kinds = listed([f"a {each.entry.kind}" for each in answers])
        raise InputError(
            f"These are {kinds or 'no answers'}. Several ids share a figure if they are played "
            "matches, tournaments, or two sweeps."
        )
    told = contrasts.warnings([it.result.experiment for it in answers if isinstance(it, Played)])
    return {key_of(it.title): replace(it, caption=" ".join([it.caption, *told])) for it in found}


def named(name: str, among: Iterable[str], kind: str = "chart") -> str:
    known = {each: each for each in among}
    return look_up(kind, key if (key := key_of(name)) in known else ALSO.get(key, key), known)


def pick(found: Mapping[str, Panel], name: str | None) -> Figure:
    if not found:
        raise InputError("Too little of this has been played to draw it.")
    return found[named(name, found, "figure") if name else next(iter(found))].titled
