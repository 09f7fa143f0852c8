"""What the generic code knows of a game and of its strategies."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from engine.model.errors import look_up
from engine.model.experiment import Side
from engine.model.measures import COMMON, Measure
from engine.model.parameters import Parameter, Values


@dataclass(frozen=True)
class Own:
    """A user's strategy in Python."""

    code: Any  # a function or a class
    hooks: tuple[str, ...]  # the decisions that it takes
    base: Side  # takes the others
    file: Path


@dataclass(frozen=True, kw_only=True)
class Strategy:
    name: str
    summary: str
    code: int  # what the game's `choose` dispatches on
    version: str  # changes when its play does
    parameters: tuple[Parameter, ...] = ()
    oracle: bool = False
    own: Own | None = None


@dataclass(frozen=True, kw_only=True)
class Curve:
    """The game's score-per-turn curve."""

    measure: str
    unit: str = ""  # where the measure's label does not say it
    against: str = ""  # the usual opponent, where a strategy against itself would always draw level
    # Rules under which no strategy can end a round early, and their name on a page.
    full_length_rules: Values = field(default_factory=dict)
    full_length_label: str = ""
    # From the curve's means after turns 1, 2, … to the text of a strategy that plays by them.
    learn: Callable[[Sequence[float]], str] | None = None
    learn_help: str = ""


@dataclass(frozen=True, kw_only=True)
class Showcase:
    """What the pages open with."""

    pair: tuple[str, str]
    field: tuple[str, ...]
    swept: str
    axis: str
    rounds: int  # about a tenth of a second of play
    replier: str = ""  # among whose parameters a best reply is searched; `swept` without it
    free: tuple[str, ...] = ()  # those parameters; its first without it
    assumed: str = ""  # a quick strategy for advice and as a base; the pair's first without it
    playing_on: str = ""  # how advice has its asker go on; as `assumed` without it
    play_rules: tuple[str, ...] = ()  # as key=value, where a person wants others than a run
    samples: int = 100  # guesses behind a piece of advice: about a second's worth at most

    @property
    def assumed_strategy(self) -> str:
        return self.assumed or self.pair[0]

    @property
    def continuation(self) -> str:
        return self.playing_on or self.assumed_strategy


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    name: str
    title: str
    version: str  # changes when its rules or its dealing do
    package: str
    sides: range  # how many strategies meet
    seats_per_side: int = 1
    unit: str  # of the payoff
    rules: tuple[Parameter, ...]
    strategies: tuple[Strategy, ...]
    own_measures: tuple[Measure, ...]
    outcomes: tuple[str, ...] = ()  # rates among those that a heatmap spells out in each cell
    curve: Curve
    whole_game: str | None  # a game of many rounds, with rules in braces: "game to {target}"
    showcase: Showcase

    @property
    def measures(self) -> Mapping[str, Measure]:
        return {measure.name: measure for measure in (*COMMON, *self.own_measures)}

    def strategy(self, name: str) -> Strategy:
        return look_up(f"{self.title} strategy", name, {s.name: s for s in self.strategies})

    @property
    def compiled(self) -> Any:
        """The module that the play loop binds. Only playing loads Numba."""
        return importlib.import_module(f"{self.package}.compiled")

    def optional(self, name: str) -> Any:
        """The game's module `claims` or `steering`, or None if it has none."""
        return _module_if_any(f"{self.package}.{name}")

    @property
    def notation(self) -> Any:
        """The module with `action_name`, `read_action`, `readable_view` and `analyze`."""
        return importlib.import_module(f"{self.package}.notation")


@cache
def _module_if_any(name: str) -> Any:
    return importlib.import_module(name) if find_spec(name) else None
