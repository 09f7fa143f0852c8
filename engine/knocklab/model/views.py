"""What a seat's view holds in every game."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from knocklab.model.parameters import Value, Values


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


@dataclass(frozen=True)
class SeatView:
    """A game's view adds its own fields, and `Game.view` fills in the last two of these."""

    seat: int
    history: tuple[Move, ...] = field(default=(), kw_only=True)  # the round's moves, in order
    rules: HouseRules = field(default=HouseRules({}), kw_only=True)
