"""What a seat's view holds in every game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knocklab.kernel.records import Array, Record
from knocklab.model.facts import COMPILED, facts_named
from knocklab.model.parameters import Value, Values

if TYPE_CHECKING:
    from knocklab.model.observation import Observation


class Move(NamedTuple):
    seat: int
    action: str


class HouseRules(Mapping[str, Value]):
    """Immutable. `rules.penalty` and `rules["penalty"]` are the same."""

    def __init__(self, values: Values) -> None:
        vars(self).update(values)

    def __getitem__(self, name: str) -> Value:
        value: Value = vars(self)[name]
        return value

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("The house rules cannot be changed during a game.")

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return repr(vars(self))


class FactReader(NamedTuple):
    """The facts of one view, with cards and actions as text. It can be pickled with its view."""

    package: str
    seen: bytes  # of the rules' own record, whose copy would be slow
    kind: np.dtype[Any]
    read_action: Callable[[str], int]
    action_name: Callable[[int], str]
    observation: "Observation"

    @property
    def record(self) -> Record:
        return np.frombuffer(bytearray(self.seen), self.kind)[0]

    def of_action(self, name: str, action: str) -> int:
        return facts_named(self.package)[name].read(self.record, self.read_action(action))

    def fact(self, name: str) -> Any:
        if (fact := facts_named(self.package)[name]).of_action:
            return partial(self.of_action, name)
        value = fact.read(self.record)
        if COMPILED in fact.only:
            return tuple(self.action_name(bit) for bit in range(63) if value >> bit & 1)
        return value


class AlsoAFact(tuple[Any, ...]):
    """A field that shares its name with a fact of an action: `loose`, and `loose(card)`."""

    reader: FactReader
    name: str

    def __call__(self, action: str) -> int:
        return self.reader.of_action(self.name, action)


@cache
def _shared_names(package: str, *fields: str) -> list[str]:
    facts = facts_named(package).values()
    return [it.name for it in facts if it.of_action and it.name in fields]


@dataclass(frozen=True)
class SeatView:
    """A game's view adds its own fields. `Game.view` fills in the last two here, and the facts."""

    seat: int
    history: tuple[Move, ...] = field(default=(), kw_only=True)  # the round's moves, in order
    rules: HouseRules = field(default=HouseRules({}), kw_only=True)

    def give_facts(self, reader: FactReader) -> None:
        fields = vars(self)
        for name in _shared_names(reader.package, *fields):
            both = fields[name] = AlsoAFact(fields[name])
            both.reader, both.name = reader, name
        fields["_reader"] = reader

    @property
    def observation(self) -> Array:
        """A new array of the numbers that an environment gives for this view."""
        reader: FactReader = vars(self)["_reader"]
        found: Array = reader.observation.of(np.frombuffer(bytearray(reader.seen), reader.kind))[0]
        return found

    if not TYPE_CHECKING:  # which would then pass any misspelt field

        def __getattr__(self, name: str) -> Any:
            """A fact is worked out when it is asked for."""
            reader = vars(self).get("_reader")
            if reader is None or name not in facts_named(reader.package):
                raise AttributeError(f"The view has no field or fact {name!r}", name=name, obj=self)
            return reader.fact(name)

    def __dir__(self) -> list[str]:
        reader = vars(self).get("_reader")
        return [*super().__dir__(), *(facts_named(reader.package) if reader else ())]
