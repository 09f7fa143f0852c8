"""Plays a game's published claims again, and judges them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from engine.lab import words
from engine.lab.lab import Lab, planned
from engine.lab.result import Result
from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.game import Game
from engine.model.notes import Notes
from engine.model.request import Request
from engine.model.study import Claim, Figure, Study, Verdict
from engine.play.progress import Progress

NOTES = Notes.of(tags=["study"])


def study_of(game: Game) -> Study:
    module = game.optional("claims")
    if module is None:
        raise InputError(f"{game.title} has no published claims to check.")
    study: Study = module.STUDY
    return study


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


def play(lab: Lab, runs: Mapping[str, Experiment], progress: Progress) -> dict[str, Result]:
    """Stops short if it is cancelled."""
    results = {}
    for name, part in zip(runs, progress.parts(len(runs)), strict=False):
        result = lab.run_noting_if_new(runs[name], NOTES, part)
        if result.status == "done":
            results[name] = lab.result(result.id)
    return results


def figure_text(figure: Figure | None) -> str:
    if figure is None:
        return "no figure"
    if math.isnan(figure.low) and not math.isnan(figure.value):
        return f"{figure.value:.3g}, no interval"
    return f"{figure.value:,.12g}, exactly" if figure.low == figure.high else words.amount(*figure)


def range_text(claim: Claim) -> str:
    if claim.between is None:
        return "the published figure, within both errors"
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
    verdicts = [finding.verdict for finding in found]
    holding, failing = verdicts.count("holds"), verdicts.count("does not hold")
    noisy = len(verdicts) - holding - failing
    return f"Claims that hold: {holding}. That do not: {failing}. Too noisy to have told: {noisy}."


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
