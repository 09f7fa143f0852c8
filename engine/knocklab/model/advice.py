"""What an adviser says of an action, and how it is driven."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

import numpy as np

from knocklab.kernel.records import Array, Record
from knocklab.model.study import Z95, Figure

FACTS = 2  # in a reason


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
    reason: str = ""  # why the best is better than this one. For the best: that of its rival


def rival_of(rows: Sequence[Judgement]) -> Judgement | None:
    """The action that the best is explained against: if possible, one that is surely worse."""
    return min((row for row in rows[1:] if row.reason), key=lambda row: row.close, default=None)


def explained(rows: Sequence[Judgement], facts: Callable[[str], Iterable[str]]) -> list[Judgement]:
    """With their reasons, from the `facts` that speak for the best against an action."""
    best, *others = rows
    others = [row._replace(reason="; ".join(islice(facts(row.action), FACTS))) for row in others]
    rival = rival_of([best, *others])
    return [best._replace(reason=rival.reason if rival else ""), *others]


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


class Tried(NamedTuple):
    """An action's playouts. Each array has a number for each guess."""

    action: int
    payoffs: Array
    chances: Array  # to win the game; empty unless the advice plays for it
    events: Mapping[str, Array]  # whether each of the game's events came about

    def joined(self, more: "Tried") -> "Tried":
        events = {name: np.append(it, more.events[name]) for name, it in self.events.items()}
        payoffs, chances = (
            np.append(self.payoffs, more.payoffs),
            np.append(self.chances, more.chances),
        )
        return Tried(self.action, payoffs, chances, events)


class Reasons(NamedTuple):
    """How a game explains its advice. Both get the view of whoever has to act."""

    events: Callable[[Record, Array], Mapping[str, Array]]  # from the states that playouts end in
    # For one action against a worse one: clauses that a person can check, the weightiest first.
    facts: Callable[[Record, Tried, Tried], Iterable[str]]


def _in_100(happens: Array) -> tuple[int, int]:
    """With the half width of its interval, by Agresti and Coull."""
    share = (happens.sum() + 2) / (len(happens) + 4)
    half = Z95 * math.sqrt(share * (1 - share) / (len(happens) + 4))
    return round(100 * happens.mean()), math.ceil(100 * half)


def how_often(happens: Array) -> str:
    times, half = _in_100(happens)
    return f"{times} times in 100 (± {half})"


def more_often(
    what: str, happens: Array, otherwise: Array, but: str = "not", less: bool = False
) -> Iterator[str]:
    """A clause, if the first surely happens more often than the second, or `less` often."""
    (times, half), (other, other_half) = _in_100(happens), _in_100(otherwise)
    if (other - times if less else times - other) > max(half, other_half):
        yield f"{what} {times} times in 100, {but} {other} (± {max(half, other_half)})"
