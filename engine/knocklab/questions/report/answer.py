"""A stored report, with the answers that its blocks show."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from knocklab.lab.answer import Answer, Block
from knocklab.lab.question import Question
from knocklab.play.result import records
from knocklab.questions.kinds import opened_together
from knocklab.questions.report.clipping import Clipping
from knocklab.questions.report.keeping import Written
from knocklab.questions.report.markdown import Document, read
from knocklab.questions.report.plan import Planned, plan
from knocklab.verdicts.words import counted

NOT_PLAYED = "This has not been worked out yet."


class Report(Answer):
    why_no_link = "A report is more than a link can hold."
    request = question = None

    @cached_property
    def written(self) -> Written:
        return Written.kept_in(self.entry)

    @property
    def document(self) -> Document:
        return read(self.written.text)

    @cached_property
    def planned(self) -> list[Planned]:
        return plan(self.lab, self.written.text, self.written.pins)

    @cached_property
    def shown(self) -> dict[str, Answer]:
        """By id: those of its blocks' answers that are stored."""
        ids = dict.fromkeys(id for each in self.planned for id in each.ids.values())
        return {each.id: each for each in opened_together(self.lab, list(ids))}

    @property
    def waiting(self) -> list[Planned]:
        """The blocks that have something left to play."""
        done = {id for id, each in self.shown.items() if each.status == "done"}
        return [it for it in self.planned if it.questions and not done >= {*it.ids.values()}]

    def again(self) -> Question[Any]:
        kind: Any = self.kind
        question: Question[Any] = kind(self.lab, self.written, self.id)
        return question

    def setting(self, preferred: str | None = None) -> str:
        return ""

    def verdict(self) -> str:
        count, faults = len(self.planned), sum(bool(each.fault) for each in self.planned)
        states = {"with a fault": faults, "not worked out yet": len(self.waiting)}
        told = [f"{number} {state}" for state, number in states.items() if number]
        return ", ".join([f"A report of {counted(count, 'block')}", *told]) + "."

    def _said(self, planned: Planned) -> Sequence[tuple[str, str | None, str]]:
        """For each of a block's answers: its label, its id and its sentence."""
        if isinstance(planned.content, Clipping):
            return [("", None, planned.content.sentence or planned.content.title)]
        found = planned.ids.items()
        said = [
            (k, id, self.shown[id].sentence if id in self.shown else NOT_PLAYED) for k, id in found
        ]
        return said or [("", None, planned.at_line(planned.fault))]

    def rows(self) -> pd.DataFrame:
        """A sentence is that of the whole answer, whichever chart its block picks."""
        found = [(it.block.line, it.chart, *said) for it in self.planned for said in self._said(it)]
        return pd.DataFrame(found, columns=["line", "chart", "label", "answer", "sentence"])

    def keys(self) -> dict[str, Any]:
        return {"markdown": self.written.text, "blocks": records(self.rows())}

    def blocks(self) -> Iterable[Block]:
        yield self.sentence
        for prose, planned in zip(self.document.prose, self.planned, strict=False):
            yield prose
            for label, id, sentence in self._said(planned):
                if planned.chart and id in self.shown:  # it may tell of something else
                    sentence = f"The chart {planned.chart} of {id}."
                yield f"> {f'{label}. ' * bool(label)}{sentence}"
        yield self.document.prose[-1]
