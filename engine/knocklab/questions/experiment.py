"""Any experiment's answer, in words and as JSON."""

from typing import Any

from knocklab.lab.lab import replayable
from knocklab.lab.links import command_of
from knocklab.play.result import Result, records
from knocklab.verdicts import words
from knocklab.verdicts.sweep_verdict import sweep_verdict


def summary(result: Result) -> str:
    if (result.matchups["rounds"] == 0).any():
        return "Not every matchup has been played yet."
    if result.experiment.kind == "sweep":
        return sweep_verdict(result).sentence
    if result.experiment.kind == "match":
        return words.verdict(result, 0)
    from knocklab.verdicts.ranking import (
        is_rankable,
        ranking_of,  # SciPy's solver is slow to load
    )

    return ranking_of(result).verdict if is_rankable(result) else "Too few rounds to rank."


def as_json(result: Result) -> dict[str, Any]:
    experiment, request = result.experiment, replayable(result.experiment)
    keys = {
        "id": result.id,
        "status": result.status,
        "game": experiment.game,
        "kind": experiment.kind,
        "seed": experiment.seed,
        "rules": experiment.rules,
        "unmeasured": result.unmeasured,
        **result.notes.model_dump(),
        "command": request and command_of(request),
        "matchups": records(result.matchups),
    }
    if experiment.is_round_robin:
        from knocklab.verdicts.ranking import is_rankable, ranking_of

        keys |= (
            ranking_of(result).as_json() if is_rankable(result) else {"ranking": [], "cycles": []}
        )
    return keys
