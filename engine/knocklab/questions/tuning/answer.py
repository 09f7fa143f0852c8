"""What a tuning found, as it is stored and in words."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import pandas as pd
from pydantic import BaseModel, ConfigDict

from knocklab.lab.answer import Answer, Block
from knocklab.model.request import TuneRequest
from knocklab.model.study import Figure
from knocklab.verdicts import words
from knocklab.verdicts.names import Names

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

    def verdict(self, rung: Rung, names: Names) -> str:
        (label, own), unit = rung.best, f"{self.unit} a round"
        best, *others = names.of_all([label, *rung.opponents])
        against = words.listed(others)
        if (fresh := rung.fresh) is None:
            return f"Best so far, by the search's own score: {best}, at {words.signed(*own)}."
        lead = f"The best found, {best},"
        if fresh.low > 0:
            return f"{lead} wins {words.worth(*fresh, unit)} from {against} on fresh deals."
        if fresh.high < 0:
            lost = words.worth(*fresh.times(-1), unit)
            return f"{lead} still loses {lost} to {against} on fresh deals."
        score = words.worth(*fresh, unit, "+")
        return f"{lead} scores {score} against {against} on fresh deals: too close to call."

    def exploitability(self, rung: Rung, names: Names) -> str:
        """A reply that was found is a lower bound: a better one may exist."""
        if rung.fresh is None or len(rung.opponents) > 1:
            return ""
        target = names.of_all([rung.best[0], *rung.opponents])[1]
        if rung.fresh.low <= 0:
            return f"This search found no sure way to exploit {target}. One may still exist."
        low = words.span(rung.fresh.low, rung.fresh.high).partition(" ")[0]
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
        return (
            ranking_of(replace(result, knock_names=self.names.tables))
            if result and is_rankable(result)
            else None
        )

    @property
    def labels(self) -> dict[str, str]:
        rungs = self.search.begun if self.has_figures else []
        return {rung.best[0]: rung.strategy for rung in rungs} | super().labels

    @property
    def opponents(self) -> str:
        against = cast(TuneRequest, self.request).against
        return self.against(self.names.of_all([*self.labels, *against])[-len(against) :])

    def verdict(self) -> str:
        if self.ladder:
            return self.ladder.verdict
        return self.search.verdict(self.search.begun[0], self.names)

    def keys(self) -> dict[str, Any]:
        rungs = [rung.as_json() for rung in self.search.begun]
        ladder = self.ladder and {"id": self.search.tournament, **self.ladder.as_json()}
        return {**rungs[0], "ladder": rungs, "tournament": ladder}

    def rows(self) -> pd.DataFrame:
        rungs = pd.DataFrame([rung.as_json() for rung in self.search.begun])
        return rungs.assign(tournament=self.search.tournament)

    def blocks(self) -> Iterable[Block]:
        for rung in self.search.begun:
            told = (
                self.search.verdict(rung, self.names),
                self.search.exploitability(rung, self.names),
            )
            own = f"The search's own score was {words.signed(*rung.best[1])}."
            yield "\n".join(filter(None, [told[0], own * bool(rung.fresh), told[1], rung.strategy]))
        if self.ladder:
            yield from (self.ladder.verdict, self.ladder.readable, self.ladder.in_theory)
