"""What the play loop needs of a game's modules. mypy holds every game to it."""

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np

from knocklab.kernel.records import Array, Record

# A strategy's compiled `choose(view, params, stream, tables)`, which gives an action.
Choose: TypeAlias = Callable[[Record, Record, Record, Record], int]


class Rules(Protocol):
    """A game's `rules.py`. All its functions are compiled."""

    __name__: str
    STATE: np.dtype[Any]
    VIEW: np.dtype[Any]  # it has a `seat`, and no field for a hidden card
    RULES: np.dtype[Any]  # `record_of` the house rules

    def __hash__(self) -> int: ...

    def start(self, state: Record, rules: Record, seats: int, /) -> None:
        """A new game. A single round is a game's first round."""

    def deal(self, state: Record, chance: Record, /) -> None:
        """Its next round. For later chance, keep the stream in a STREAM field of the state."""

    def to_act(self, state: Record, /) -> int:
        """A seat, or NOBODY once the round is over. Partners sit `sides` seats apart."""

    def observe(self, state: Record, seat: int, /) -> Record:
        """That seat's view, which may be a record inside the state."""

    def legal(self, view: Record, actions: Array, /) -> int:
        """Fills the array with actions, which are integers from 0, and returns how many."""

    def apply(self, state: Record, action: int, /) -> None:
        """One legal action. Every player gets to know it."""

    def payoff(self, state: Record, seat: int, /) -> int:
        """Of the round that is over. They sum to zero over the sides."""

    def turns(self, state: Record, /) -> int: ...

    def game_over(self, state: Record, /) -> bool:
        """Asked after each round of a whole game."""

    def won_game(self, state: Record, seat: int, /) -> bool: ...


class Measuring(Protocol):
    """The compiled functions of a game's `measures.py`, which `note` its measures."""

    def __hash__(self) -> int: ...

    def measure_move(self, state: Record, seat: int, sheet: Record, /) -> None: ...

    def measure_round(self, state: Record, sheet: Record, /) -> None: ...


class FactReading(Protocol):
    """The compiled function of a game's `facts.py`."""

    def __hash__(self) -> int: ...

    def read(self, number: int, view: Record, action: int, given: int, /) -> int: ...
