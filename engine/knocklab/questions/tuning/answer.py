"""What a tuning found, as it is stored and in words."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd
from pydantic import BaseModel, ConfigDict

from knocklab.lab.answer import Answer, Block
from knocklab.model.request import TuneRequest
from knocklab.model.study import Figure
from knocklab.verdicts import words

if TYPE_CHECKING:
    from knocklab.verdicts.ranking import Ranking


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


class Search(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    request: TuneRequest
    question: str
    unit: str
    rungs: list[Rung] = []
    tournament: str | None = None  # the id of the one between a ladder's rungs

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


class Tuned(Answer):
    @cached_property
    def search(self) -> Search:
        return Search.model_validate(self.body)

    @cached_property
    def ladder(self) -> "Ranking | None":
        """Of the tournament between a ladder's rungs."""
        from knocklab.verdicts.ranking import is_rankable, ranking_of  # SciPy is slow to load

        result = self.results.get(self.search.tournament or "")
        return ranking_of(result) if result and is_rankable(result) else None

    def verdict(self) -> str:
        return self.ladder.verdict if self.ladder else self.search.verdict(self.search.begun[0])

    def keys(self) -> dict[str, Any]:
        rungs = [rung.as_json() for rung in self.search.begun]
        ladder = self.ladder and {"id": self.search.tournament, **self.ladder.as_json()}
        return {**rungs[0], "ladder": rungs, "tournament": ladder}

    def rows(self) -> pd.DataFrame:
        rungs = pd.DataFrame([rung.as_json() for rung in self.search.begun])
        return rungs.assign(tournament=self.search.tournament)

    def blocks(self) -> Iterable[Block]:
        for rung in self.search.begun:
            yield f"{self.search.verdict(rung)}\n{self.search.exploitability(rung)}".strip()
        if self.ladder:
            yield self.ladder.readable
