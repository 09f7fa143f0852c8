"""Works out what a report's blocks lack, as one job."""

from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from knocklab.lab.asking import ask
from knocklab.lab.lab import Lab
from knocklab.lab.question import Question
from knocklab.model.errors import InputError, StrategyError
from knocklab.model.notes import Notes
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import Forecast
from knocklab.play.progress import Progress
from knocklab.questions.report.answer import Report
from knocklab.questions.report.keeping import Written, entry_of, id_for, keep, revise
from knocklab.questions.report.markdown import tidied
from knocklab.questions.report.plan import plan
from knocklab.store.entries import Entry

MOST_FAULTS = 100  # in one message


def refuse(faults: list[str]) -> None:
    if more := len(faults[MOST_FAULTS:]):
        faults = [*faults[:MOST_FAULTS], f"And {more} more."]
    if faults:
        raise InputError("\n".join(faults))


class Reporting(Question[Any]):
    answer_type, page = Report, "reports"

    def __init__(self, lab: Lab, written: Written, id: str = "") -> None:
        """With no `id` it is not stored yet, or is stored with this very text."""
        self._lab, self._written = lab, written.model_copy(update={"text": tidied(written.text)})
        self._id = id or id_for(lab, self._written.text)
        self.planned, self.experiments = plan(lab, self._written.text, written.pins), []

    @property
    def id(self) -> str:
        return self._id

    @property
    def entry(self) -> Entry:
        return entry_of(self._lab, self.id, self._written.text, self._written.pins)

    def _missing(self) -> list[Question[Any]]:
        asked = {it.id: it for each in self.planned for it in each.questions.values()}
        done = {each.id for each in self._lab.several(list(asked)) if each.done}
        return [question for id, question in asked.items() if id not in done]

    def forecast(self, lab: Lab, cores: Cores, progress: Progress | None = None) -> Forecast:
        return sum((it.forecast(lab, cores, progress) for it in self._missing()), Forecast(0))

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        refuse([each.at_line(each.fault) for each in self.planned if each.fault])
        if lab.find(self.id) is None:
            keep(lab, self._written, self.id)
        if notes is not None:
            lab.annotate(self.id, notes)
        pins = {each.block.source: dict(each.ids) for each in self.planned if each.ids}
        asked = [(it, *each) for it in self.planned for each in it.questions.items()]
        reused, step = True, progress.steps(len(asked))
        with lab.sole_worker(self.id, progress), suppress(CancelledError):
            try:
                for number, (planned, label, question) in enumerate(asked, 1):
                    progress.place = planned.at_line(f"answer {number} of {len(asked)}.")
                    try:
                        answer = ask(lab, question, None, step())
                    except (InputError, StrategyError) as error:
                        error.args = (planned.at_line(error),)
                        raise
                    pins[planned.block.source][label], reused = answer.id, reused and answer.reused
            finally:
                revise(lab, self.id, pins=pins)
            lab.database.discard_lock(self.id)
        return reused
