"""What a kind of answer shows of itself. It stands without its strategies, so it always opens."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import pandas as pd

from knocklab.games import FOLDERS, find_game, game_of
from knocklab.lab.house_rules import NamedRules
from knocklab.lab.lab import Lab
from knocklab.lab.links import STRATEGY_KEYS, command_of
from knocklab.lab.question import Inquiry, Question
from knocklab.model.errors import InputError
from knocklab.model.game import Game
from knocklab.model.request import FORMS, Asked
from knocklab.model.study import Figure
from knocklab.model.text import typed_pairs
from knocklab.play.result import Result, Status
from knocklab.store.entries import Entry
from knocklab.verdicts.names import Names, table_line
from knocklab.verdicts.words import listed

UNFINISHED = "It has not been worked out yet."
ELSEWHERE = "These results were played elsewhere."
OUTDATED = "Its game or one of its strategies is not here in the version that played."
Block = str | pd.DataFrame  # a paragraph, or a table of texts


def figure_keys(figure: Figure) -> dict[str, float | None]:
    ends = zip(("mean", "low", "high"), figure, strict=True)
    return {key: None if math.isnan(number) else number for key, number in ends}


class Answer(ABC):
    def __init__(
        self,
        lab: Lab,
        entry: Entry,
        kind: type[Question[Any]],
        question: Question[Any] | None = None,
        results: Mapping[str, Result] | None = None,
    ) -> None:
        """`question`: if it has just been asked. `results`: those of one that is not stored."""
        self.lab, self.kind, self._asked, self._results = lab, kind, question, results
        self.status: Status = "done" if entry.done else "interrupted"
        if entry.created and not entry.done:
            self.status = lab.status(entry.id, entry.done)
            if self.status == "interrupted":  # or it has finished since it was read
                entry = lab.find(entry.id) or entry
                self.status = lab.status(entry.id, entry.done)
        self.entry, self.id, self.notes = entry, entry.id, entry.notes
        self.reused = False  # it was asked for, and the store had it already

    @cached_property
    def names(self) -> Names:
        names = self.lab.names(self.entry.game)
        outlined = self.entry.is_experiment and self.entry.experiment.outline
        return replace(names, game=game_of(self.entry.experiment)) if outlined else names

    @cached_property
    def game(self) -> Game:
        """For showing: it may be a user's that is not loaded, which cannot play."""
        played = () if self.entry.game in FOLDERS else self.results.values()
        return next((it.game for it in played), self.names.game) or find_game(self.entry.game)

    @property
    def name(self) -> str:
        return self.entry.name_by(self.names)

    @property
    def labels(self) -> dict[str, str]:
        """Of the strategies that it speaks of, each with its exact text."""
        keys = self.request.model_dump(include=set(STRATEGY_KEYS)) if self.request else {}
        texts = (
            it for each in keys.values() for it in ([each] if isinstance(each, str) else each or ())
        )
        return {text: text for text in texts}

    @property
    def opponents(self) -> str:
        """For the line under its headline."""
        return ""

    @staticmethod
    def against(names: Iterable[str]) -> str:
        return f"against {listed(list(dict.fromkeys(names)))}"

    def setting(self, preferred: str | None = None) -> str:
        """The game, the opponents and the house rules. `preferred`: of several names for those."""
        if (game := self.names.game) is None:
            return "Results that were played elsewhere"
        rules = NamedRules(self.lab.documents, game).told(typed_pairs(self.entry.rules), preferred)
        axes = self.entry.experiment.axes if self.entry.kind == "sweep" else []
        rules = rules + ", but for what it varies" * any(it.varies == "rule" for it in axes)
        return table_line(game, self.entry.players, self.opponents, rules)

    @cached_property
    def request(self) -> Asked | None:
        if self._asked:
            return cast(Asked, self._asked.request)
        return FORMS[self.entry.kind].model.model_validate_json(self.entry.specification)

    def again(self) -> Question[Any]:
        """To go on with it. Raises the reason why this Knocklab cannot ask it the same way."""
        question = self._asked or self.kind(self.request)
        if question.id != self.id:
            raise InputError(
                f"{self.id} was worked out with another version of its game or of a strategy. "
                "Ask it again, as a new question."
            )
        return question

    @cached_property
    def question(self) -> Question[Any] | None:
        """None unless it is still current: its game and strategies are here, in their versions."""
        try:
            return self.again()
        except InputError:
            return None

    @property
    def why_no_link(self) -> str:
        """Empty if a link can ask it on another Knocklab."""
        if self.names.game is None:
            return ELSEWHERE
        return "" if self.question else OUTDATED

    @property
    def command(self) -> str | None:
        return command_of(self.request) if self.request else None

    @property
    def source(self) -> str:
        """A command that gives these very numbers. Its own would not, once it is outdated."""
        return (self.question and self.command) or f"knocklab show {self.id}"

    @cached_property
    def results(self) -> dict[str, Result]:
        """By id: those of its experiments that have been begun."""
        ids = [self.id] if self.entry.is_experiment else self.entry.parts
        found = self.lab.results(ids) if self._results is None else self._results
        return {id: found[id] for id in ids if id in found}

    @property
    def is_unchecked(self) -> bool:
        """Whether it rests on imported numbers that have not been played here."""
        if self.entry.unchecked or issubclass(self.kind, Inquiry):
            return self.entry.unchecked
        return any(result.unchecked for result in self.results.values())

    @cached_property
    def body(self) -> dict[str, Any]:
        return dict(json.loads(self.entry.body))

    @property
    def has_figures(self) -> bool:
        """Whether there is enough of it to show. The next four are asked only then."""
        return bool(self.body)

    @abstractmethod
    def verdict(self) -> str: ...

    @abstractmethod
    def keys(self) -> dict[str, Any]:
        """Of its JSON."""

    @abstractmethod
    def rows(self) -> pd.DataFrame:
        """Its frame."""

    @abstractmethod
    def blocks(self) -> Iterable[Block]:
        """All of it, for a terminal or a report."""

    @property
    def sentence(self) -> str:
        return self.verdict() if self.has_figures else UNFINISHED

    def as_json(self) -> dict[str, Any]:
        keys = {"id": self.id, "status": self.status, "game": self.entry.game}
        keys |= {"kind": self.entry.kind, **self.notes.model_dump(mode="json")}
        return keys | {"command": self.command} | (self.keys() if self.has_figures else {})

    def as_frame(self) -> pd.DataFrame:
        table = self.rows() if self.has_figures else pd.DataFrame()
        table.attrs |= {"id": self.id, "status": self.status, "reused": self.reused}
        return table

    def as_table(self) -> pd.DataFrame:
        """Its frame with one value in each cell, for a spreadsheet."""
        table = self.as_frame().drop(columns="id", errors="ignore")
        table.attrs = {}
        table = table.map(lambda it: " ".join(it) if isinstance(it, list | tuple) else it)
        return self._labelled(table)

    def _labelled(self, table: pd.DataFrame, **more: object) -> pd.DataFrame:
        front = {"id": self.id, "title": self.notes.title, "game": self.entry.game, **more}
        return pd.concat([pd.DataFrame(front, table.index), table], axis=1)
