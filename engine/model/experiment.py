"""An experiment's full specification. It stands without its game, so old ones always open."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from engine.model.errors import InputError, explained
from engine.model.parameters import Value, as_text

ID_LENGTH = 12


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def of(cls, **keys: object) -> Self:
        """A key that is None counts as left out."""
        try:
            return cls.model_validate({k: value for k, value in keys.items() if value is not None})
        except ValidationError as error:
            raise explained(error, cls.model_fields) from None


def pairs_text(values: Mapping[str, Value]) -> list[str]:
    return [f"{name}={as_text(value)}" for name, value in values.items()]


def strategy_text(name: str, values: Mapping[str, Value]) -> str:
    return f"{name}:{','.join(pairs_text(values))}" if values else name


class Axis(Frozen):
    parameter: str
    values: tuple[Value, ...]


class Side(Frozen):
    """A strategy with every parameter filled in."""

    strategy: str
    version: str
    parameters: dict[str, Value]
    shown: tuple[str, ...] = ()  # the parameters that its label spells out; no part of identity

    @property
    def label(self) -> str:
        return self.label_without(None)

    def label_without(self, axis: Axis | None) -> str:
        names = set(self.shown) - {axis and axis.parameter}
        return strategy_text(
            self.strategy, {k: v for k, v in self.parameters.items() if k in names}
        )

    @property
    def identity(self) -> str:
        return json.dumps([self.strategy, self.version, self.parameters], sort_keys=True)

    def setting(self, parameter: str, value: Value) -> Self:
        return self.model_copy(update={"parameters": {**self.parameters, parameter: value}})


class Until(Frozen):
    """Stop a matchup early: at an interval of ± `points`, or decided within that margin."""

    goal: Literal["precision", "decided"]
    points: float


class Imported(Frozen):
    """Results that were played elsewhere. Each round is an observation of its own."""

    digest: str  # of the rounds
    scale: PositiveInt  # the tallies count scores in units of 1 / scale


@dataclass(frozen=True)
class Matchup:
    sides: tuple[Side, ...]
    x: Value | None = None
    y: Value | None = None

    @property
    def labels(self) -> list[str]:
        return [side.label for side in self.sides]

    @property
    def is_self_play(self) -> bool:
        return len({side.identity for side in self.sides}) == 1


class Experiment(Frozen):
    """A field added later must default to None, which leaves every earlier id as it was."""

    kind: Literal["match", "sweep", "tournament"]
    game: str
    game_version: str
    rules: dict[str, Value]
    sides: tuple[Side, ...]
    deals: int  # of each matchup; a deal is played once for each rotation of the seats
    whole_games: bool  # each rotation is a game of many rounds
    seed: int
    keep: int  # single rounds stored for each matchup
    x: Axis | None = None  # varies the first side
    y: Axis | None = None  # varies the others
    together: bool | None = None  # x and y move in step
    until: Until | None = None  # with this, `deals` is the most
    imported: Imported | None = None

    @cached_property
    def id(self) -> str:
        return self._digest()

    @cached_property
    def family(self) -> str:
        """The same for experiments that differ only in length: one continues the other."""
        return self._digest(deals=True, until=True)

    def _digest(self, **left_out: Any) -> str:
        spec = self.model_dump(
            mode="json", exclude_none=True, exclude={"sides": {"__all__": {"shown"}}, **left_out}
        )
        return hashlib.sha256(json.dumps(spec, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]

    @property
    def is_round_robin(self) -> bool:
        return self.kind == "tournament"

    @property
    def rotations(self) -> int:
        return 1 if self.imported else 2 if self.is_round_robin else len(self.sides)

    @property
    def kept_deals(self) -> int:
        return -(-self.keep // self.rotations)

    @property
    def scale(self) -> int:
        return self.imported.scale if self.imported else 1

    @cached_property
    def matchups(self) -> tuple[Matchup, ...]:
        if self.is_round_robin:
            return tuple(Matchup(pair) for pair in combinations(self.sides, 2))
        if self.x is None:
            return (Matchup(self.sides),)
        first, *others = self.sides
        firsts = [(x, first.setting(self.x.parameter, x)) for x in self.x.values]
        rests: list[tuple[Value | None, list[Side]]] = [(None, others)]
        if self.y is not None:
            name = self.y.parameter
            rests = [(y, [side.setting(name, y) for side in others]) for y in self.y.values]
        cells = zip(firsts, rests, strict=True) if self.together else product(firsts, rests)
        return tuple(Matchup((side, *rest), x, y) for (x, side), (y, rest) in cells)

    @property
    def sides_with_axes(self) -> list[tuple[Side, Axis | None]]:
        return [(side, self.y if index else self.x) for index, side in enumerate(self.sides)]

    def matchup(self, index: int) -> Matchup:
        if not 0 <= index < len(self.matchups):
            last = len(self.matchups) - 1
            raise InputError(f"There is no matchup {index}: they run from 0 to {last}.")
        return self.matchups[index]

    @property
    def description(self) -> str:
        def named(side: Side, axis: Axis | None) -> str:
            if axis is None:
                return side.label
            ends = dict.fromkeys(as_text(axis.values[end]) for end in (0, -1))
            return side.setting(axis.parameter, "…".join(ends)).label

        if self.is_round_robin:
            return "Round robin: " + ", ".join(side.label for side in self.sides)
        return " v ".join(named(side, axis) for side, axis in self.sides_with_axes)
