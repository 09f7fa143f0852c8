"""What a kind of answer declares: its request, and how it is worked out."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, Generic, Self

from pydantic import BaseModel

from knocklab.analysis.best import block_mean
from knocklab.analysis.intervals import Floats
from knocklab.lab.lab import Lab
from knocklab.lab.links import Asking, Query, query_of
from knocklab.lab.work import Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, id_from
from knocklab.model.notes import Notes
from knocklab.model.study import Figure
from knocklab.play.executors.cores import Cores
from knocklab.play.executors.executor import Executor
from knocklab.play.forecast import Forecast, forecast
from knocklab.play.progress import Progress
from knocklab.play.simulation import plays_python
from knocklab.store.entries import Entry, gathering_id
from knocklab.user_strategies.python_player import StrategyFaultError, UncompilableError
from knocklab.user_strategies.versions import UnseenFileError

if TYPE_CHECKING:
    from knocklab.lab.answer import Answer

Fault = StrategyFaultError | UncompilableError | UnseenFileError


class Question(Generic[Asking]):
    """Making one checks all of its request, and plays nothing.

    As it stands, it is answered by playing its experiments. `Inquiry` is for kinds that do more.
    """

    answer_type: ClassVar[type["Answer"]]
    page: ClassVar[str]  # of the dashboard
    id_key: ClassVar[str] = "id"  # in that page's link
    is_live: ClassVar[bool] = False  # a page plays it unasked, if it is quick

    request: Asking
    subject: str  # its name in a list
    experiments: list[Experiment]  # they bring the versions of all that plays into its id
    body = "{}"

    def __init__(self, request: Asking) -> None:
        raise NotImplementedError

    @property
    def id(self) -> str:
        return gathering_id(self.request.kind, self.parts, self.body)

    @property
    def parts(self) -> list[str]:
        """Those that are known before it is worked out."""
        return [each.id for each in self.experiments]

    @property
    def entry(self) -> Entry:
        names = (side.strategy for each in self.experiments for side in each.sides)
        entry = Entry.of_request(self.id, self.request, self.subject, names)
        return replace(entry, parts=self.parts, body=self.body)

    @property
    def link(self) -> Query:
        """The keys that make its page ask it."""
        return query_of(self.request)

    def checked(self, check: Callable[[Experiment], Experiment]) -> Self:
        """After a check of each experiment, which may give a strategy a new version."""
        twin = copy(self)
        twin.experiments = list(map(check, self.experiments))
        return twin

    def forecast(self, lab: Lab, cores: Cores, progress: Progress | None = None) -> Forecast:
        stored = lab.results(self.parts) if len(self.parts) > 1 else {}
        missing = (each for each in self.experiments if each.id not in stored)
        return sum((forecast(each, cores, progress) for each in missing), Forecast(0))

    def can_reuse(self, stored: Entry) -> bool:
        return True

    @classmethod
    def continues(cls, later: Entry, earlier: Entry) -> bool:
        """Of two copies of one answer, for a kind whose answers grow under their id."""
        return False

    def work_out(self, work: Work) -> BaseModel | None:
        """Returns its body, if it finds one. Cancel raises CancelledError."""
        step = work.progress.steps(len(self.experiments))
        for experiment in self.experiments:
            work.played(experiment, step())
        return None

    def after(self, lab: Lab, fault: Fault, is_ours: bool) -> Self:
        """What to ask in its place, if anything can go on. `is_ours`: it was not stored before."""
        if not isinstance(fault, UnseenFileError):
            raise fault
        self.abandon(lab, is_ours)
        return type(self)(self.request)

    def abandon(self, lab: Lab, may_delete: bool) -> None:
        if may_delete and (stored := lab.find(self.id)) and not stored.done:
            with suppress(InputError):  # another answer or another Knocklab needs it
                lab.delete(self.id)

    def see_through(self, lab: Lab, notes: Notes | None, progress: Progress) -> bool:
        """Returns whether the store had it already."""
        stored, new = lab.find(self.id), self.entry
        again = stored is not None and not self.can_reuse(stored)

        def work(entry: Entry, _: Executor) -> bool:
            return Work(lab, entry, new, self.experiments, progress, anew=again).do(self.work_out)

        return lab.see_through(new, self.experiments[0], work, notes, progress, again=again)


class Inquiry(Question[Asking]):
    """It finds figures of its own, in steps that depend on each other."""

    method: tuple[object, ...]  # with its experiment, all that decides the answer
    work: float  # about how many times as long as its experiment it takes
    further_seconds = 0.0  # and what it takes beside that, however few the rounds

    @property
    def id(self) -> str:
        return id_from(repr((self.experiments[0].id, *self.method)))

    @property
    def parts(self) -> list[str]:
        return []

    def checked(self, check: Callable[[Experiment], Experiment]) -> Self:
        return self  # it checks each part when it comes to it

    def forecast(self, lab: Lab, cores: Cores, progress: Progress | None = None) -> Forecast:
        one = super().forecast(lab, cores, progress)
        return one.times(self.work) + Forecast(self.further_seconds)

    def can_reuse(self, stored: Entry) -> bool:
        """No replay of a few deals could confirm its figures, so in doubt it is worked out anew."""
        return not (stored.unchecked or any(map(plays_python, self.experiments)))


def figure_of(blocks: Floats) -> Figure:
    """The mean of independent observations, such as a result's blocks."""
    value, _, low, high = map(float, block_mean(blocks))
    return Figure(value, low, high)
