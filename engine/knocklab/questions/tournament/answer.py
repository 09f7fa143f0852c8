"""A tournament's standings, with the bots that are not in them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from knocklab.lab.answer import Block
from knocklab.model.errors import InputError
from knocklab.model.league import DatedRating
from knocklab.play.result import Result, records
from knocklab.questions.experiment import Played
from knocklab.verdicts.ranking import Ranking, is_rankable, ranking_of


class Tournament(Played):
    @cached_property
    def result(self) -> Result:
        """A store that is read-only cannot have taken in who was out this time."""
        body = self._asked.body if self._asked and self._asked.body != "{}" else self.entry.body
        return replace(self._as_asked(self.results[self.id]), body=body)

    @cached_property
    def ranking(self) -> Ranking | None:
        return ranking_of(self.result) if is_rankable(self.result) else None

    def verdict(self) -> str:
        return self.ranking.verdict if self.ranking else "Too few rounds to rank."

    @property
    def reading(self) -> str:
        """How its file was read, if it was played elsewhere."""
        return self.result.league.reading

    @property
    def history(self) -> pd.DataFrame:
        """The ratings from all games up to each date."""
        table = pd.DataFrame(self.result.league.history, columns=list(DatedRating._fields))
        names = [self.result.experiment.sides[entry].label for entry in table.pop("entry")]
        return table.assign(strategy=names)

    @property
    def _out(self) -> dict[str, Any]:
        return self.result.league.model_dump(mode="json", include={"forfeits", "passed_over"})

    @property
    def absent(self) -> dict[str, list[tuple[str, str]]]:
        """Under a heading: who or what is not in the standings, and why."""
        league = self.result.league
        found = {
            "Forfeits": [(each.strategy, each.cause) for each in league.forfeits],
            "Passed over": [(each.file, each.cause) for each in league.passed_over],
        }
        return {heading: rows for heading, rows in found.items() if rows}

    def keys(self) -> dict[str, Any]:
        standings = self.ranking.as_json() if self.ranking else {"ranking": [], "cycles": []}
        read = {"reading": self.reading, "history": records(self.history)}
        return super().keys() | standings | self._out | (read if self.reading else {})

    def rows(self) -> pd.DataFrame:
        table = super().rows()
        table.attrs |= self._out | ({"reading": self.reading} if self.reading else {})
        return table

    def standings_table(self) -> pd.DataFrame:
        """For a spreadsheet: a row for each entry, and for each forfeit."""
        if self.ranking is None:
            raise InputError(self.sentence)
        table = self.ranking.with_forfeits
        names = table["dominated_by"].map(" ".join, na_action="ignore")
        return self._labelled(table.assign(dominated_by=names))

    def tables(self) -> Iterable[Block]:
        if (ranking := self.ranking) is None:
            yield from super().tables()
        else:
            yield ranking.readable
            yield ranking.in_theory
            yield "\n".join(["★ tied for best", *ranking.method, *ranking.cycle_sentences])
        for heading, rows in self.absent.items():
            yield "\n".join([heading, *map(": ".join, rows)])
        yield from filter(None, [self.reading])
