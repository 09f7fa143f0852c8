"""What a tuning found. It stands without its strategies, so a stored one always opens."""

import json
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from knocklab.lab.lab import Lab
from knocklab.model.study import Figure
from knocklab.model.tuning import TuneRequest
from knocklab.verdicts import words

KIND = "tuning"


class Rung(BaseModel):
    """One search. It fills while it runs, so that a page can show it."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    against: tuple[str, ...]  # texts
    opponents: tuple[str, ...]  # and their labels
    trials: list[tuple[str, Figure]] = []  # by label
    strategy: str = ""  # the text of the best
    fresh: Figure | None = None
    gain: Figure | None = None  # over the strategy that it started from, on the fresh deals
    experiments: list[str] = []  # the ids of the fresh matches, one for each opponent

    @property
    def best(self) -> tuple[str, Figure]:
        return max(self.trials, key=lambda trial: trial[1].value)

    def as_json(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"strategy": self.strategy, "against": self.against}
        for prefix, figure in {"": self.fresh, "search_": self.best[1], "gain_": self.gain}.items():
            names = (f"{prefix}{end}" for end in ("mean", "low", "high"))
            keys |= dict(zip(names, figure or [None] * 3, strict=True))
        return keys | {"trials": len(self.trials), "experiments": self.experiments}


class TuningRecord(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    id: str
    request: TuneRequest
    question: str
    unit: str
    command: str
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    rungs: list[Rung] = []
    tournament: str | None = None  # the id of the one between a ladder's rungs
    done: bool = False

    @property
    def begun(self) -> list[Rung]:
        return [rung for rung in self.rungs if rung.trials]

    def verdict(self, rung: Rung) -> str:
        strategy, own = rung.best
        if rung.fresh is None:
            return f"Best so far, by the search's own score: {strategy}, at {words.signed(*own)}."
        return (
            f"{strategy} scores {words.signed(*rung.fresh)} {self.unit} a round against "
            f"{words.listed(rung.opponents)} on fresh deals. "
            f"The search's own score was {words.signed(*own)}."
        )

    def exploitability(self, rung: Rung) -> str:
        """A reply that was found is a lower bound: a better one may exist."""
        if rung.fresh is None or len(rung.opponents) > 1:
            return ""
        [target] = rung.opponents
        if rung.fresh.low <= 0:
            return f"This search found no sure way to exploit {target}. One may still exist."
        bound = words.amount(*rung.fresh).partition(" ")[0]
        low = f"{rung.fresh.low:.{len(bound.partition('.')[2])}f}"
        return f"So {target} can be exploited for {low} {self.unit} a round at least."


def store_tuning(lab: Lab, record: TuningRecord) -> None:
    lab.documents.put(KIND, record.id, json.loads(record.model_dump_json()))


def stored_tuning(lab: Lab, id: str) -> TuningRecord | None:
    body = lab.documents.get(KIND, id.strip().lower())
    return None if body is None else TuningRecord.model_validate(body)


def stored_tunings(lab: Lab) -> list[TuningRecord]:
    """The latest first."""
    return [TuningRecord.model_validate(body) for body in lab.documents.list(KIND).values()]


def delete_tuning(lab: Lab, id: str) -> None:
    """Its winners' matches are experiments of their own, and stay."""
    lab.documents.delete(KIND, id)
