"""An experiment's full specification. It stands without its game, so old ones always open."""

import hashlib
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Any, Literal, Self

from pydantic import PositiveInt

from knocklab.model.errors import InputError
from knocklab.model.frozen import Frozen
from knocklab.model.limits import MAX_FIELD
from knocklab.model.outline import Outline
from knocklab.model.parameters import Value, as_text

ID_LENGTH = 12
REVISION = "+"


def id_from(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:ID_LENGTH]


def pairs_text(values: Mapping[str, Value]) -> list[str]:
    return [f"{name}={as_text(value)}" for name, value in values.items()]


def strategy_text(name: str, values: Mapping[str, Value]) -> str:
    return f"{name}:{','.join(pairs_text(values))}" if values else name


def _beyond(values: Mapping[str, Value], implied: Mapping[str, Value] | None) -> dict[str, Value]:
    return {name: value for name, value in values.items() if value != (implied or {}).get(name)}


Varied = Literal["first", "second", "rule", "players"]


class Axis(Frozen):
    parameter: str
    values: tuple[Value, ...]
    varies: Varied | None = None  # left out where x varies the first side, and y the others

    @property
    def key(self) -> str:
        return (
            self.parameter
            if self.varies in (None, "players")
            else f"{self.varies}.{self.parameter}"
        )

    @property
    def span(self) -> str:
        return "…".join(dict.fromkeys(as_text(self.values[end]) for end in (0, -1)))


class Side(Frozen):
    """A strategy with every parameter filled in."""

    strategy: str
    version: str
    parameters: dict[str, Value]
    shown: tuple[str, ...] = ()  # the parameters that its label spells out; no part of identity
    implied: dict[str, Value] | None = None  # defaults that identity leaves out: first_release.py
    formula: str | None = None  # the text that stands for its name; its version stands for that
    # A hybrid: it takes these decisions, or else its usual ones, and `base` takes the rest.
    decides: tuple[str, ...] | None = None
    base: "Side | None" = None

    @cached_property
    def label(self) -> str:
        """For showing. Only `text` can be read back."""
        return self._written(self.strategy, (), self.base.label if self.base else None)

    @property
    def text(self) -> str:
        return self.text_without(())

    def text_without(self, parameters: Collection[str]) -> str:
        return self._written(
            self.formula or self.strategy, parameters, self.base.text if self.base else None
        )

    def _written(self, name: str, left_out: Collection[str], base: str | None) -> str:
        name += f"[{','.join(self.decides)}]" if self.decides else ""
        values = {k: v for k, v in self.parameters.items() if k in self.shown and k not in left_out}
        return strategy_text(name, values) + (f"@{base}" if base else "")

    @cached_property
    def identity(self) -> str:
        return json.dumps(list(self.identifying.values()), sort_keys=True)

    @property
    def identifying(self) -> dict[str, Any]:
        parameters = _beyond(self.parameters, self.implied)
        own = {"strategy": self.strategy, "version": self.version, "parameters": parameters}
        return own | {"decides": self.decides, "base": self.base.identifying} if self.base else own

    @property
    def parts(self) -> list["Side"]:
        return [self, *(self.base.parts if self.base else ())]

    @property
    def code_version(self) -> str:
        """Without the marks of `Experiment.revised`."""
        return self.version.partition(REVISION)[0]

    @cached_property
    def _settings(self) -> dict[tuple[str, Value], "Side"]:
        return {}

    def setting(self, parameter: str, value: Value) -> "Side":
        """One object for a whole row of a grid, whose identity is then worked out once."""
        if (parameter, value) not in self._settings:
            changed = {"parameters": {**self.parameters, parameter: value}}
            self._settings[parameter, value] = self.model_copy(update=changed)
        return self._settings[parameter, value]


class Until(Frozen):
    """Stop a matchup early: at an interval of ± `points`, or decided within that margin."""

    goal: Literal["precision", "decided"]
    points: float


class Imported(Frozen):
    """Results that were played elsewhere. Each round is an observation of its own."""

    digest: str  # of the rounds
    scale: PositiveInt  # the tallies count scores in units of 1 / scale
    met: tuple[int, ...] | None = None  # if only some pairs did: their places among all pairs
    seats: int | None = None  # the most people in one game, if more than two


@dataclass(frozen=True)
class Matchup:
    sides: tuple[Side, ...]
    rules: dict[str, Value]
    deals: int
    rotations: int
    kept_deals: int
    x: Value | None = None
    y: Value | None = None

    @cached_property
    def identity(self) -> tuple[str, ...]:
        """Of its rules, and then of each side."""
        return json.dumps(self.rules, sort_keys=True), *(side.identity for side in self.sides)

    @property
    def texts(self) -> list[str]:
        return [side.text for side in self.sides]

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
    # Of each matchup. A deal is played once for each rotation of the seats. Where an axis varies
    # the players, this counts rounds and `rotations` is 1: ask the matchup.
    deals: int
    whole_games: bool  # each rotation is a game of many rounds
    seed: int
    keep: int  # single rounds stored for each matchup
    x: Axis | None = None
    y: Axis | None = None
    together: bool | None = None  # x and y move in step
    until: Until | None = None  # with this, `deals` is the most
    imported: Imported | None = None
    players: int | None = None  # at a tournament's tables, if more than two
    entrants: tuple[Side, ...] | None = None  # a matchup each, as the first side. Never stored
    # No part of its id: see first_release.py.
    implied_rules: dict[str, Value] | None = None
    later_measures: tuple[str, ...] | None = None  # those that it was played with
    outline: Outline | None = None  # of a user's game. No part of its id either

    @cached_property
    def id(self) -> str:
        return self._digest()

    @cached_property
    def family(self) -> str:
        """The same for experiments that differ only in length: one continues the other."""
        return self._digest("deals", "until")

    def _digest(self, *left_out: str) -> str:
        skipped = {"implied_rules", "later_measures", "outline", *left_out}
        spec = self.model_dump(mode="json", exclude_none=True, exclude=skipped)
        spec["sides"] = [side.identifying for side in self.sides]
        spec["rules"] = _beyond(self.rules, self.implied_rules)
        return id_from(json.dumps(spec, sort_keys=True))

    def but(self, **changes: object) -> Self:
        """Unlike `model_copy`, it checks the changes."""
        return self.of(**{name: getattr(self, name) for name in type(self).model_fields} | changes)

    def revised(self, version: Callable[[Side], str]) -> Self:
        """With other versions, for a user's code that looks the same and plays differently."""

        def revise(side: Side) -> Side:
            base = side.base and revise(side.base)
            return side.model_copy(update={"version": version(side), "base": base})

        return self.but(sides=list(map(revise, self.sides)))

    @property
    def is_round_robin(self) -> bool:
        return self.kind == "tournament"

    @property
    def rotations(self) -> int:
        if self.imported or any(axis.varies == "players" for axis in self.axes):
            return 1
        return (self.players or 2) if self.is_round_robin else len(self.sides)

    @property
    def kept_deals(self) -> int:
        return -(-self.keep // self.rotations)

    @cached_property
    def axes(self) -> list[Axis]:
        """x and then y, each with what it varies spelled out."""
        placed = (self.x, "first"), (self.y, "second")
        return [
            axis.model_copy(update={"varies": axis.varies or of}) for axis, of in placed if axis
        ]

    def varied(self, side: int) -> list[Axis]:
        return [axis for axis in self.axes if axis.varies == ("second" if side else "first")]

    @property
    def scale(self) -> int:
        return self.imported.scale if self.imported else 1

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """The two sides of each matchup of a tournament.

        At a larger table the second fills the other seats, so each pair meets in both orders.
        """
        every = list((permutations if self.players else combinations)(range(len(self.sides)), 2))
        met = self.imported and self.imported.met
        return [every[place] for place in met] if met else every

    @cached_property
    def matchups(self) -> tuple[Matchup, ...]:
        if self.is_round_robin:
            sides, rest = self.sides, (self.players or 2) - 1
            return tuple(self._matchup((sides[a], *[sides[b]] * rest)) for a, b in self.pairs)
        if self.entrants:
            return tuple(self._matchup((each, *self.sides[1:])) for each in self.entrants)
        values = [axis.values for axis in self.axes]
        cells = zip(*values, strict=True) if self.together else product(*values)
        return tuple(self._matchup(self.sides, *cell) for cell in cells)

    def _matchup(self, sides: tuple[Side, ...], *cell: Value) -> Matchup:
        (first, *others), rules, rounds = sides, self.rules, self.deals * self.rotations
        for axis, value in zip(self.axes, cell, strict=True):
            if axis.varies == "first":
                first = first.setting(axis.parameter, value)
            elif axis.varies == "second":
                others = [side.setting(axis.parameter, value) for side in others]
            elif axis.varies == "rule":
                rules = {**rules, axis.parameter: value}
            else:
                others += others[-1:] * (int(as_text(value)) - len(sides))
        rotations = 1 if self.imported else 1 + len(others)
        deals, kept = (-(-count // rotations) for count in (rounds, self.keep))
        return Matchup((first, *others), rules, deals, rotations, kept, *cell)

    def cell(self, index: int) -> Self:
        """The match that one matchup stands for."""
        matchup = self.matchup(index)
        axes = dict.fromkeys(("x", "y", "together", "players", "entrants"))
        return self.but(
            kind="match", sides=matchup.sides, rules=matchup.rules, deals=matchup.deals, **axes
        )

    def matchup(self, index: int) -> Matchup:
        if not 0 <= index < len(self.matchups):
            last = len(self.matchups) - 1
            raise InputError(f"There is no matchup {index}: they run from 0 to {last}.")
        return self.matchups[index]

    @property
    def spanned_labels(self) -> list[str]:
        """Of its sides, with the ends of an axis in place of a value."""
        sides = list(self.sides)
        for index in range(len(sides)):
            for axis in self.varied(index):
                sides[index] = sides[index].setting(axis.parameter, axis.span)
        return [side.label for side in sides]

    @property
    def description(self) -> str:
        if self.is_round_robin:
            kind = "League" if (it := self.imported) and (it.met or it.seats) else "Round robin"
            kind += f" at tables of {self.players}" * bool(self.players)
            more = len(self.sides) - MAX_FIELD
            names = ", ".join(side.label for side in self.sides[:MAX_FIELD])
            return f"{kind}: {names}" + f" and {more} more" * (more > 0)
        table = (f"{a.parameter}={a.span}" for a in self.axes if a.varies in ("rule", "players"))
        return ", ".join([" v ".join(self.spanned_labels), *table])
