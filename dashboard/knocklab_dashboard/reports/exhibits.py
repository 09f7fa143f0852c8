"""The charts and tables of an answer, by the names that `--chart` takes."""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knocklab.games import game_of
from knocklab.lab.answer import Answer, Block
from knocklab.lab.question import Question
from knocklab.questions.experiment import Played
from knocklab.questions.explanation.answer import Explained
from knocklab.questions.solving.answer import Solved
from knocklab.questions.study import Findings, study_of
from knocklab.questions.tournament.answer import Tournament
from knocklab.questions.tuning.answer import Tuned
from knocklab.solver.strategy import GROUPS, HANDS
from knocklab.verdicts import matches, words
from knocklab_dashboard import gallery, panels
from knocklab_dashboard.figures.panel import Panel
from knocklab_dashboard.gallery import key_of, named
from knocklab_dashboard.knock_card import card_html
from knocklab_dashboard.markup import figures_html, table_html
from knocklab_dashboard.sweep_panels import SweepPanel

TABLE = "table"  # every kind has one
# What a block shows beside the main chart, unless `--chart` picks one thing.
BESIDE = {
    "match": "figures",
    "tournament": TABLE,
    "solving": "card",
    "study": TABLE,
    "curves": "played_on",
}


@dataclass(frozen=True)
class Exhibit:
    title: str
    shows: Panel | str  # a chart, or HTML
    caption: str = ""
    sentence: str = ""  # where the answer's own speaks of something else

    @classmethod
    def of(cls, panel: Panel) -> "Exhibit":
        caption = f"{panel.finding} {panel.caption}".strip()
        if isinstance(panel, SweepPanel):  # its sentence and its axes say what it is
            return cls("", panel, caption, panel.verdict.sentence)
        return cls(panel.title, panel, caption)


def _table(title: str, cells: pd.DataFrame, caption: str = "", *, index: bool = False) -> Exhibit:
    return Exhibit(title, table_html(cells, index=index) if len(cells) else "", caption)


def _printed(blocks: Iterable[Block]) -> str:
    return "".join(
        f'<p class="said">{html.escape(it)}</p>'
        if isinstance(it, str)
        else table_html(it, index=False)
        for it in blocks
        if len(it)
    )


def _of_experiment(answer: Played) -> dict[str, Exhibit]:
    result = answer.result
    if not result.matchups["rounds"].any():
        return {}
    every = _table("Every matchup", matches.matchup_table(result))
    if isinstance(answer, Tournament) and (ranking := answer.ranking):
        told = " ".join(["★ Best, or tied for best.", *ranking.cycle_sentences, answer.reading])
        return {
            TABLE: _table("Standings", ranking.readable, told),
            "theory": _table("Behind the standings", ranking.in_theory, ranking.help),
            "pairs": every,
        }
    if answer.entry.kind != "match":
        return {TABLE: every}
    measures = panels.measure_table(answer.result_of(0), 0)
    return {
        "figures": Exhibit("", figures_html(panels.headline_figures(result, 0))),
        TABLE: _table("In figures", measures, index=True),
    }


def _tables(answer: Answer) -> dict[str, Exhibit]:
    if isinstance(answer, Played):
        return _of_experiment(answer)
    _, *printed = answer.blocks()
    match answer:
        case Findings():
            [claims] = (it for it in printed if isinstance(it, pd.DataFrame))
            cells = claims[["claim", "verdict", "ours", "published"]].rename(columns=str.capitalize)
            return {TABLE: _table("The claims", cells, answer.study.credit)}
        case Solved(card=card):
            return {
                "card": Exhibit("", card_html(card), f"For example: {card.example}"),
                TABLE: Exhibit("Behind the card", _printed(printed[-2:])),
            }
        case Explained(told=told):
            return {
                TABLE: _table("Each decision's share", told.parts_table),
                "hands": _table("Each kind of hand", told.hands_table, told.hands_caption),
                "disagreements": _table(
                    "Where they disagree", told.disagreements_table, told.disagreements_caption
                ),
                "costliest": _table(
                    "Costliest decisions", told.costliest_table, told.costliest_caption
                ),
            }
        case Tuned():
            printed = list(answer.blocks())
    return {TABLE: Exhibit("In figures", _printed(printed))}


def exhibits_of(answer: Answer) -> dict[str, Exhibit]:
    """The main chart first."""
    if not answer.has_figures:
        return {}
    found = {name: Exhibit.of(panel) for name, panel in gallery.own_panels(answer).items()}
    for each in answer.findings if isinstance(answer, Findings) else ():
        panel, verdict = panels.claim_panel(each), words.capital(each.verdict_text)
        caption = f"{each.reasoning} {panel.caption}"
        found[key_of(each.claim.key)] = Exhibit("", panel, caption, f"{each.claim.text} {verdict}.")
    return found | _tables(answer)


def usual(answer: Answer, found: Mapping[str, Exhibit]) -> list[str]:
    """The names of what a block shows if it picks nothing."""
    main, beside = list(found)[:1], BESIDE.get(answer.entry.kind, "")
    if isinstance(answer, Findings):  # its grids come in pairs, and one claim is not the main one
        main = list(found)[: 2 * bool(answer.study.published_grids)]
    order = [beside, *main] if beside in ("figures", "card") else [*main, beside]
    return [name for name in dict.fromkeys(order) if name in found]


def _foreseen(question: Question[Any], name: str) -> Sequence[str]:
    request, game = question.request, game_of(question.experiments[0])
    curves = ["score_per_turn", "still_going"] * bool(game.curve.measure)
    match request.kind:
        case "match":
            charted = (it for it in game.own_measures if len(it.buckets) > 1)
            own = [key_of(it.label) for it in charted if it.name != game.curve.measure]
            return ["payoff_distribution", *own, "seat_advantage", *curves, "figures"]
        case "sweep":
            return ["sweep", *["games_won"] * question.experiments[0].whole_games]
        case "tournament":
            return ["against_the_rest", "payoff_matrix", "theory", "pairs"]
        case "curves":
            unended = ["played_on", "full_length", "full_length_still_going"]
            return curves + unended * bool(game.curve.full_length_rules)
        case "tuning":
            return [f"rung_{n + 1}" for n in range(request.ladder)]
        case "solving":
            own = [*(f"gains_{n}" for n in range(GROUPS)), "boundaries"]
            return ["card", *(f"{hand}_{it}".lstrip("_") for hand in HANDS for it in own)]
        case "explanation":
            return ["by_decision", "by_starting_hand", "hands", "disagreements", "costliest"]
        case "study":
            study = study_of(game)
            grids = [f"{run}_{it}" for run in study.published_grids for it in ("published", "ours")]
            return [*grids, *(key_of(claim.key) for claim in study.claims)]
    return re.findall(r"^round_\d+$", key_of(name)) or ["round_1" if game.whole_game else "game"]


def check_name(question: Question[Any], name: str) -> None:
    """Before anything is played: raises if the answer cannot have such a chart."""
    named(name, [*_foreseen(question, name), TABLE])
