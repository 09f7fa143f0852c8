"""Plays a game's published claims again, and judges them."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd

from knocklab.games import find_game
from knocklab.lab.answer import Answer, Block
from knocklab.lab.catalogue import games_named
from knocklab.lab.house_rules import changed_rules
from knocklab.lab.planning import planned
from knocklab.lab.question import Question
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.request import Request, StudyRequest
from knocklab.model.study import Claim, Figure, Study, Verdict
from knocklab.play.result import Result, records
from knocklab.verdicts import words

OURS_TOO_NOISY = "our data are too noisy to tell"
THEIRS_TOO_NOISY = "the published data were too noisy to have told"


def study_of(game: Game) -> Study:
    if game.study is None:
        raise InputError(f"{game.title} has no published claims to check.")
    return game.study


def figure_text(figure: Figure | None) -> str:
    if figure is None:
        return "no figure"
    if math.isnan(figure.low) and not math.isnan(figure.value):
        return f"{figure.value:.3g}, no interval"
    return f"{figure.value:,.12g}, exactly" if figure.low == figure.high else words.amount(*figure)


def range_text(claim: Claim) -> str:
    if claim.between is None:
        return "the published figure, give or take the study's error and ours combined"
    low, high = claim.between
    if math.isinf(low) or math.isinf(high):
        return f"below {high:.3g}" if math.isinf(low) else f"above {low:.3g}"
    return f"exactly {low:.3g}" if low == high else f"between {low:.3g} and {high:.3g}"


@dataclass(frozen=True)
class Finding:
    claim: Claim
    ours: Figure
    results: tuple[Result, ...]

    @property
    def verdict(self) -> Verdict:
        return self.claim.verdict(self.ours)

    @property
    def verdict_text(self) -> str:
        """With whose data were too noisy: a range is judged by ours alone."""
        if self.verdict in ("holds", "does not hold"):
            return self.verdict
        is_ours = self.claim.between is not None or math.isnan(self.ours.low)
        return OURS_TOO_NOISY if is_ours else THEIRS_TOO_NOISY

    @property
    def reasoning(self) -> str:
        text = f"Measured as {self.claim.quantity}. The claim: {range_text(self.claim)}."
        return (
            text + " The published data alone could not have shown that." * self.claim.was_a_guess
        )


@lru_cache(maxsize=64)
def _finding(claim: Claim, results: tuple[Result, ...]) -> Finding:
    return Finding(claim, claim.ours(*results), results)


def findings(study: Study, runs: Mapping[str, Result]) -> list[Finding]:
    """Of those claims whose runs are among these."""
    return [
        _finding(claim, tuple(runs[name] for name in claim.runs))
        for claim in study.claims
        if runs.keys() >= set(claim.runs)
    ]


class Findings(Answer):
    @cached_property
    def study(self) -> Study:
        return study_of(find_game(self.entry.game))

    @cached_property
    def runs(self) -> dict[str, Result]:
        named = zip(self.body["runs"], map(self.results.get, self.entry.parts), strict=True)
        return {name: result for name, result in named if result and result.status == "done"}

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.study, self.runs)

    def verdict(self) -> str:
        if waiting := len(self.study.claims) - len(self.findings):
            published = any(claim.published for claim in self.study.claims)
            again = "published claims wait to be played again"
            return f"{waiting} {again if published else 'claims wait to be played'}."
        counts = Counter(finding.verdict_text for finding in self.findings)
        held, failed = counts["holds"], counts["does not hold"]
        text = (
            f"Of {len(self.findings)} claims, {held} {'holds' if held == 1 else 'hold'} and "
            f"{failed} {'does' if failed == 1 else 'do'} not."
        )
        noisy = (each for each in (THEIRS_TOO_NOISY, OURS_TOO_NOISY) if counts[each])
        return " ".join([text, *(f"For {counts[each]}, {each}." for each in noisy)])

    def rows(self) -> pd.DataFrame:
        ends = ("published", "published_low", "published_high")
        return pd.DataFrame(
            {
                "key": finding.claim.key,
                "claim": finding.claim.text,
                "verdict": finding.verdict,
                "quantity": finding.claim.quantity,
                **dict(zip(ends, finding.claim.published or Figure.bare(math.nan), strict=True)),
                **dict(zip(("mean", "low", "high"), finding.ours, strict=True)),
                "experiments": [result.id for result in finding.results],
            }
            for finding in self.findings
        )

    def keys(self) -> dict[str, Any]:
        return {"credit": self.study.credit, "claims": records(self.rows())}

    def blocks(self) -> Iterable[Block]:
        yield f"{self.study.credit}\n{self.verdict()}"
        rows = (
            (
                each.claim.text,
                *map(figure_text, (each.claim.published, each.ours)),
                each.verdict_text,
                " ".join(result.id for result in each.results),
            )
            for each in self.findings
        )
        yield pd.DataFrame(rows, columns=["claim", "published", "ours", "verdict", "experiment"])


class Studying(Question[StudyRequest]):
    answer_type, page = Findings, "study"

    def __init__(self, request: StudyRequest) -> None:
        game = games_named(request.game or None)[0]
        runs, rules = study_of(game).runs, changed_rules(game, request.rules)
        self.request = request = request.but(game=game.name, rules=rules)
        self.subject, self.body = f"The claims about {game.title}", json.dumps({"runs": [*runs]})
        # A run's own rules win over the house rules: they are part of its question.
        self.experiments = [
            planned(
                Request.of(**{**request.model_dump(), **it, "rules": rules | it.get("rules", {})})
            )
            for it in runs.values()
        ]


QUESTION = Studying
