"""The number by which a game's players knock, and how they speak of it."""

from typing import Any

import numpy as np

from knocklab.model.frozen import Frozen

LEVELS = 101


class Terms(Frozen):
    """The solver knows only *levels*: how far a hand's number is from the best."""

    key: str  # of the number, in a view and in a formula
    best: int
    worst: int
    meaning: str
    unit: str  # of the game's payoff

    @property
    def name(self) -> str:
        return self.key.replace("_", " ")

    @property
    def step(self) -> int:
        """From a number to the next worse one."""
        return 1 if self.worst > self.best else -1

    @property
    def last_level(self) -> int:
        return abs(self.worst - self.best)

    @property
    def numbers(self) -> range:
        """From the best to the worst."""
        return range(self.best, self.worst + self.step, self.step)

    def number(self, level: Any) -> Any:
        """Of a level, or of an array of them."""
        return self.best + self.step * np.minimum(level, self.last_level)

    def level(self, number: Any) -> Any:
        return (number - self.best) * self.step

    def either(self, if_lower_is_better: str, if_higher_is_better: str) -> str:
        return if_lower_is_better if self.step > 0 else if_higher_is_better

    @property
    def is_rummy(self) -> bool:
        return self == DEADWOOD

    @property
    def ideal(self) -> str:
        """The best hand."""
        return "gin" if self.is_rummy else str(self.best)

    @property
    def shifts(self) -> str:
        """Of all limits at once, for a sweep."""
        return "-10:10:2" if self.last_level >= 50 else "-5:5:1"


DEADWOOD = Terms(
    key="deadwood",
    best=0,
    worst=LEVELS - 1,
    meaning="Deadwood is the points of your loose cards: those in no set or run.",
    unit="points",
)
