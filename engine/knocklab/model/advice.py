"""What an adviser says of an action, and how it is driven."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from knocklab.model.study import Figure


class Judgement(NamedTuple):
    """A row of advice. The numbers are payoffs to whoever has to act."""

    action: str
    mean: float
    low: float
    high: float
    loss: float  # the distance to the best action
    loss_low: float
    loss_high: float
    close: bool  # as good as the best, for all that the adviser can tell
    # What it throws away against the best, in the game's points: a review grades this. Where the
    # advice plays for the game, it is the lost chance, at the rate at which a point buys chance.
    cost: Figure
    verdict: str = ""  # a search's own words for the value, like "win in 4"
    win: Figure | None = None  # the chance to win the game, where the totals are known
    win_loss: Figure | None = None  # its distance to the best action's
    reason: str = ""  # why the best is better than this one. The best's own is against the next


class Work(Protocol):
    """Slow work in steps that each sharpen its answer."""

    @property
    def share(self) -> float:
        """Of the work. It is done at 1."""

    def step(self) -> None: ...

    def halt(self) -> None:
        """From another thread: the step under way ends soon, and a later one does its work."""


class Adviser(Work, Protocol):
    """Judges the actions of one position."""

    @property
    def basis(self) -> str:
        """What the answer rests on so far, like "200 playouts of each action"."""

    def judgements(self) -> Sequence[Judgement]:
        """The best first, and none before the first step. Any thread may ask at any time."""
