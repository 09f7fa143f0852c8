"""A person at a table of strategies. Its whole state is the person's own actions."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from engine.kernel.records import Record
from engine.model.experiment import Experiment
from engine.play.table import Table, whole_state


@dataclass(frozen=True)
class Decision:
    state: Record
    action: str


@dataclass
class Sitting:
    table: Table
    seat: int  # the person's
    decisions: list[list[Decision]] = field(default_factory=lambda: [[]])  # by round
    payoffs: list[tuple[int, ...]] = field(default_factory=list)  # of the rounds that are over

    @classmethod
    def resumed(
        cls, experiment: Experiment, deal: int, actions: Iterable[str], round: int, seat: int = 0
    ) -> "Sitting":
        sitting = cls(Table(experiment, deal=deal, rotation=seat), seat)
        sitting._let_others_play()
        for action in actions:
            while sitting.table.seat is None:
                sitting.next_round()
            sitting.play(action)
        while sitting.table.round < round:
            sitting.next_round()
        return sitting

    @property
    def actions(self) -> list[str]:
        return [decision.action for decisions in self.decisions for decision in decisions]

    def play(self, action: str) -> None:
        state = whole_state(self.table)
        self.decisions[-1].append(Decision(state, self.table.play(action).action))
        self._let_others_play()

    def next_round(self) -> None:
        self.table.next_round()
        self.decisions.append([])
        self._let_others_play()

    def _let_others_play(self) -> None:
        while self.table.seat not in (None, self.seat):
            self.table.play()
        if self.table.seat is None:
            self.payoffs.append(self.table.payoffs)
