"""A question that takes several runs to answer. Its answer is kept in the store as a document."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import ClassVar, Generic, TypeVar

from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import Floats
from knocklab.lab.lab import Lab
from knocklab.model.experiment import ID_LENGTH, Experiment
from knocklab.model.frozen import Frozen
from knocklab.model.study import Figure
from knocklab.play import jobs
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import plays_python

Answer = TypeVar("Answer", bound=Frozen)


def figure_of(blocks: Floats) -> Figure:
    """The mean of independent observations, such as a result's blocks."""
    value, _, low, high = map(float, block_mean(blocks))
    return Figure(value, low, high)


def figure_keys(figure: Figure) -> dict[str, float | None]:
    ends = zip(("mean", "low", "high"), figure, strict=True)
    return {key: None if math.isnan(number) else number for key, number in ends}


def finished(result: Result) -> Result:
    if result.status != "done":
        raise CancelledError
    return result


def steps_of(progress: Progress, count: int) -> Callable[[], Progress]:
    """Each call gives the progress of the next of so many steps, unless it is cancelled."""
    parts = progress.parts(count)

    def step() -> Progress:
        if (following := next(parts, None)) is None:
            raise CancelledError
        return following

    return step


class Inquiry(ABC, Generic[Answer]):
    """Making one checks all of its request, and plays nothing."""

    kind: ClassVar[str]  # of its document
    answer_type: type[Answer]
    work: float  # about how many times as long as its experiment it takes
    further_seconds: float  # and what it takes beside that, however few the rounds

    def __init__(self, title: str, experiment: Experiment, *method: object) -> None:
        """The experiment brings the versions into its id, so an edited strategy is asked anew."""
        self.title, self.experiment = title, experiment
        self.id = hashlib.sha256(repr((experiment.id, *method)).encode()).hexdigest()[:ID_LENGTH]

    @abstractmethod
    def _work_out(self, lab: Lab, progress: Progress) -> Answer:
        """Cancel raises CancelledError."""

    def stored(self, lab: Lab) -> Answer | None:
        body = lab.documents.get(self.kind, self.id)
        return None if body is None else self.answer_type.model_validate(body)

    def answer(self, lab: Lab, progress: Progress | None = None) -> Answer:
        """A strategy in Python may read files, so its answer is never reused."""
        if not plays_python(self.experiment) and (answer := self.stored(lab)):
            return answer
        lab.database.check_writable()
        answer = self._work_out(lab, progress or Progress())
        lab.documents.put(self.kind, self.id, answer.model_dump())
        return answer

    def start(self, lab: Lab) -> jobs.Job:
        """The job's result is None after Cancel."""

        def work(progress: Progress) -> Answer | None:
            try:
                return self.answer(lab, progress)
            except CancelledError:
                return None

        return jobs.start(self._job_key(lab), self.title, work)

    def job(self, lab: Lab) -> jobs.Job | None:
        return jobs.find(self._job_key(lab))

    def _job_key(self, lab: Lab) -> str:
        return f"{lab.database.path}#{self.kind}#{self.id}"
