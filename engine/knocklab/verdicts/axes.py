"""A sweep's axes in words, and what lies beyond their ends."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from knocklab.analysis.best import Best
from knocklab.model.errors import InputError
from knocklab.model.experiment import Axis, Experiment
from knocklab.model.parameters import Integer, Parameter, Real, Value, as_text, by_name, uncapital
from knocklab.model.planning import players_parameter
from knocklab.model.text import strategy_of
from knocklab.play.result import Result
from knocklab.verdicts.names import phrase

MOST_ADDED = 4  # values beyond an edge


def is_duel(experiment: Experiment) -> bool:
    return [axis.varies for axis in experiment.axes] in (["first"], ["first", "second"])


def runs(places: Iterable[int]) -> list[tuple[int, int]]:
    """The first and the last of each stretch of neighbours."""
    stretches = groupby(enumerate(sorted(places)), lambda pair: pair[1] - pair[0])
    return [(own[0][1], own[-1][1]) for own in (list(pairs) for _, pairs in stretches)]


class Edge(NamedTuple):
    end: str  # lowest or highest
    wider: Axis  # as a request spells it


class Told:
    """One axis of a result."""

    def __init__(self, result: Result, place: str) -> None:
        """`place`: x or y."""
        experiment = result.experiment
        self.place, self._asked = place, getattr(experiment, place)
        axis = experiment.axes[place == "y"]
        self.key, self.values, self.varies = axis.parameter, axis.values, axis.varies
        declared: tuple[Parameter, ...] = (*result.game.house_rules, players_parameter(result.game))
        if self.varies in ("first", "second"):
            try:
                side = experiment.sides[self.varies == "second"]
                declared = strategy_of(result.game, side).parameters
            except InputError:  # a stored result opens without its strategy
                declared = ()
        self.declared = by_name(declared).get(self.key)

    def _whose(self, own: str) -> str:
        who = {"first": "Player", "second": "Opponent", "rule": "House rule"}.get(self.varies or "")
        return f"{who}: {uncapital(own)}" if who else own

    @property
    def title(self) -> str:
        return self._whose(self.declared.title if self.declared else self.key)

    def held(self, value: Value) -> str:
        """The title of one row or column."""
        return self._whose(self.said(value))

    @property
    def is_number_line(self) -> bool:
        """Whether its values are numbers in order, so that neighbours are alike."""
        numbers = [
            float(it) for it in self.values if isinstance(it, int | float) and type(it) is not bool
        ]
        in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
        return in_order and len(numbers) == len(self.values)

    @property
    def noun(self) -> str:
        """In a sentence."""
        own = f"“{self.declared.title if self.declared else self.key}”"
        return f"the opponent's {own}" if self.varies == "second" else own

    def said(self, value: Value) -> str:
        return phrase(self.declared, self.key, value)

    def short(self, value: Value) -> str:
        """Where it is clear what it is a value of."""
        text = as_text(value)
        is_word = self.declared is not None and isinstance(value, str | bool)
        return self.declared.cases.get(text, text) if self.declared and is_word else text

    def between(self, first: int, last: int) -> str:
        """The values from one place to another: "20 to 24"."""
        return " to ".join(dict.fromkeys(self.short(self.values[at]) for at in (first, last)))

    def edge(self, best: Best) -> Edge | None:
        """If the best lies at an end that the parameter goes beyond, and not all are tied."""
        declared, value = self.declared, self.values[best.index]
        numbers = sorted(Decimal(str(each)) for each in self.values if type(each) in (int, float))
        if not isinstance(declared, Integer | Real) or len(numbers) < 2 or isinstance(value, str):
            return None
        if len(best.tied) == len(self.values) - 1:
            return None
        low, high, own = (Decimal(str(each)) for each in (declared.low, declared.high, value))
        if own == numbers[0] > low:
            end, step = "lowest", numbers[0] - numbers[1]
        elif own == numbers[-1] < high:
            end, step = "highest", numbers[-1] - numbers[-2]
        else:
            return None
        further = (own + step * count for count in range(1, min(len(numbers), MOST_ADDED + 1)))
        beyond = [each for each in further if low <= each <= high] or [low if step < 0 else high]
        values = tuple(declared.read(str(each)) for each in sorted([*numbers, *beyond]))
        return Edge(end, self._asked.model_copy(update={"values": values}))


def axes_of(result: Result) -> list[Told]:
    return [Told(result, place) for place in "xy"[: len(result.experiment.axes)]]
