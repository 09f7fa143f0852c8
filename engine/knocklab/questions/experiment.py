"""What the kinds that are one experiment have in common: a match, a sweep and a tournament."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import pandas as pd

from knocklab.games import find_game
from knocklab.lab.answer import Answer, Block
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned, replayable
from knocklab.lab.question import Question
from knocklab.model.experiment import Experiment
from knocklab.model.notes import Notes
from knocklab.model.parameters import as_text
from knocklab.model.planning import request_for
from knocklab.model.request import Request
from knocklab.play.progress import Progress
from knocklab.play.result import Result, records
from knocklab.store.entries import Entry
from knocklab.verdicts import matches
from knocklab.verdicts.training_gaps import training_gaps


class Playing(Question[Any]):
    is_live = True

    def __init__(self, asked: Request | Experiment) -> None:
        """A stored experiment stands for itself, and has no request if it has become outdated."""
        if isinstance(asked, Experiment):
            self.experiments, self.request = [asked], replayable(asked)
        else:
            self.experiments = [experiment := planned(asked)]
            self.request = request_for(find_game(experiment.game), experiment)

    @property
    def id(self) -> str:
        return self.experiments[0].id

    @property
    def parts(self) -> list[str]:
        return []

    @property
    def entry(self) -> Entry:
        return Entry.of_experiment(self.experiments[0])

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        return lab.run(self.experiments[0], notes, progress).reused


class Played(Answer):
    @cached_property
    def request(self) -> Request | None:
        return cast(Request | None, self.again().request)

    def again(self) -> Question[Any]:
        """Playing it says why it cannot go on, if it cannot."""
        self._asked = self._asked or self.kind(self.entry.experiment)
        return self._asked

    @cached_property
    def question(self) -> Question[Any] | None:
        return self.again() if self.request else None

    @property
    def has_figures(self) -> bool:
        return bool(self.results)

    @cached_property
    def result(self) -> Result:
        """Of many matchups it is brief."""
        return self._as_asked(self.results[self.id])

    def result_of(self, matchup: int) -> Result:
        """With all the measures of this matchup."""
        if self.entry.kind == "match" or self.entry.created is None:
            return self.lab.detailed(self.result, matchup)
        return self._as_asked(self.lab.result(self.id, matchup=matchup))

    def _as_asked(self, result: Result) -> Result:
        result = replace(
            result, notes=self.notes, status=self.status, knock_names=self.names.tables
        )
        return result.as_asked(self._asked.experiments[0]) if self._asked else result

    @property
    def sentence(self) -> str:
        is_begun = self.has_figures and self.result.matchups["rounds"].all()
        return self.verdict() if is_begun else "Not every matchup has been played yet."

    @property
    def _experiment(self) -> Experiment:
        return self._asked.experiments[0] if self._asked else self.entry.experiment

    @property
    def labels(self) -> dict[str, str]:
        return {side.label: side.text for side in self._experiment.sides}

    @property
    def opponents(self) -> str:
        experiment = self._experiment
        if experiment.is_round_robin:
            return "everybody meets everybody"
        return self.against(self.names.of_all(experiment.spanned_labels)[1:])

    def keys(self) -> dict[str, Any]:
        result = self.result
        keys = {"seed": result.experiment.seed, "rules": result.experiment.rules}
        return keys | {"unmeasured": result.unmeasured, "matchups": records(result.matchups)}

    def rows(self) -> pd.DataFrame:
        table = self.result.matchups.copy()
        table.insert(0, "status", self.status)
        table.insert(0, "id", self.id)
        return table

    def as_table(self) -> pd.DataFrame:
        table = self.result.matchups.copy()
        labels = table.pop("strategies")
        for axis in {"x", "y"} & set(table):
            if table[axis].dtype == object:
                table[axis] = table[axis].map(as_text)
        seats = {
            "matchup": table.pop("matchup"),
            "first": [names[0] for names in labels],
            "second": [" v ".join(names[1:]) for names in labels],
        }
        return self._labelled(table, **seats)

    def blocks(self) -> Iterable[Block]:
        yield f"{self.sentence} {training_gaps(self.result.experiment)}".strip()
        yield from self.tables()

    def tables(self) -> Iterable[Block]:
        yield matches.matchup_table(self.result)
