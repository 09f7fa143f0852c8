"""A person at a table of strategies. Its whole state is the person's own actions."""

from collections.abc import Iterable
from typing import NamedTuple

from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.play.table.snapshot import PERSON, Snapshot
from knocklab.play.table.stepping import Table

BETWEEN_ACTIONS = "."


def actions_in(text: str) -> list[str]:
    return [action for action in text.split(BETWEEN_ACTIONS) if action]


def actions_text(actions: Iterable[str]) -> str:
    return BETWEEN_ACTIONS.join(actions)


class Decision(NamedTuple):
    before: Snapshot
    action: str
    made: int  # the person's actions before it, in the whole game


class HumanGame:
    """The experiment's first side is the person's own: a partner, where the game has one."""

    def __init__(self, experiment: Experiment, deal: int, seat: int = 0) -> None:
        self._table = table = Table(experiment, deal=deal, rotation=seat % experiment.rotations)
        if not 0 <= seat < len(table.strategies):
            raise InputError(f"This table has only {len(table.strategies)} seats.")
        table.strategies = (*table.strategies[:seat], PERSON, *table.strategies[seat + 1 :])
        self.seat = seat
        self.actions: list[str] = []
        self.rounds = [Snapshot.of(table)]  # each one's latest moment
        self._decisions: list[list[Decision]] = [[]]  # by round
        self._let_others_play()

    @property
    def now(self) -> Snapshot:
        return self.rounds[-1]

    def go_on(self, actions: Iterable[str], round: int = 0) -> None:
        """Take these further actions, and then deal on to that round."""
        for action in actions:
            while self.now.seat is None:
                self._next_round()
            before = self.now
            self._play(action)
            self._decisions[-1].append(
                Decision(before, self._table.moves[-1].action, len(self.actions))
            )
            self.actions.append(action)
            self._let_others_play()
        while self.now.round < round:
            self._next_round()

    def deal_on(self) -> None:
        """To the person's next decision, or to the end of the game."""
        while self.now.seat is None and not self.now.game_over:
            self._next_round()

    def decisions(self, round: int) -> list[Decision]:
        return self._decisions[round]

    @property
    def news(self) -> list[Snapshot]:
        """What followed the person's last action of this round, or else its deal."""
        own = self.decisions(-1)
        return self.now.story[own[-1].before.step + 1 if own else 1 :]

    def _next_round(self) -> None:
        self._table.next_round()
        self.rounds.append(Snapshot.of(self._table))
        self._decisions.append([])
        self._let_others_play()

    def _play(self, action: str | None = None) -> None:
        self._table.play(action)
        self.rounds[-1] = Snapshot.of(self._table, self.now)

    def _let_others_play(self) -> None:
        while self.now.seat not in (None, self.seat):
            self._play()
