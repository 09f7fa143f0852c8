"""Plays a game's published claims again, and judges them."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from knocklab.lab.lab import Lab, planned
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.notes import Notes
from knocklab.model.request import Request
from knocklab.model.study import Claim, Figure, Study, Verdict
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.verdicts import words

NOTES = Notes.of(tags=["study"])
OURS_TOO_NOISY = "our data are too noisy to tell"
THEIRS_TOO_NOISY = "the published data were too noisy to have told"


def study_of(game: Game) -> Study:
    if game.study is None:
        raise InputError(f"{game.title} has no published claims to check.")
    return game.study


def experiments(
    game: Game, rules: Mapping[str, Any] | None, players: int | None, seed: int | None
) -> dict[str, Experiment]:
    """A run's own rules win over the house rules: they are part of its question."""
    return {
        name: planned(
            Request.of(
                **{"players": players, **keys, "rules": {**(rules or {}), **keys.get("rules", {})}},
                game=game.name,
                seed=seed,
            )
        )
        for name, keys in study_of(game).runs.items()
    }


def run_study(lab: Lab, runs: Mapping[str, Experiment], progress: Progress) -> dict[str, Result]:
    """Stops short if it is cancelled."""
    results = {}
    for name, part in zip(runs, progress.parts(len(runs)), strict=False):
        result = lab.run_noting_if_new(runs[name], NOTES, part)
        if result.status == "done":
            results[name] = lab.result(result.id)
    return results


def results_behind(lab: Lab, table: pd.DataFrame) -> tuple[Game, dict[str, Result]]:
    """The game and the runs of a frame from `as_frame`."""
    if not (ids := [id for row in table["experiments"] for id in row]):
        raise InputError("These claims rest on no experiment. Give the study's whole frame.")
    game = lab.result(ids[0], brief=True).game
    runs = {claim.key: claim.runs for claim in study_of(game).claims}
    named = zip((name for key in table["key"] for name in runs[key]), ids, strict=True)
    return game, {name: lab.result(id) for name, id in dict(named).items()}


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


def findings(game: Game, results: Mapping[str, Result]) -> list[Finding]:
    return [
        _finding(claim, tuple(results[name] for name in claim.runs))
        for claim in study_of(game).claims
        if results.keys() >= set(claim.runs)
    ]


def tally_text(found: list[Finding]) -> str:
    counts = Counter(finding.verdict_text for finding in found)
    text = f"Claims that hold: {counts['holds']}. That do not: {counts['does not hold']}."
    noisy = (each for each in (THEIRS_TOO_NOISY, OURS_TOO_NOISY) if counts[each])
    return " ".join([text, *(f"For which {each}: {counts[each]}." for each in noisy)])


def as_frame(found: list[Finding]) -> pd.DataFrame:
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
        for finding in found
    )
