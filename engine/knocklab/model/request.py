"""An experiment as people ask for it: in a command, a file, a call or a link."""

from typing import Any, Literal, Self

from pydantic import FiniteFloat

from knocklab.model.frozen import Frozen

DEFAULT_SEED = 1
DEFAULT_KEEP = 1000
DEFAULT_MARGIN = 0.1
UNTIL_PATIENCE = 1000  # a run with a goal ends after this many times the game's usual rounds


class Request(Frozen):
    """The keys of an experiment file."""

    game: str
    strategies: tuple[str, ...]
    rounds: int | None = None
    games: int | None = None
    players: int | None = None
    seed: int = DEFAULT_SEED
    keep: int = DEFAULT_KEEP
    rules: dict[str, Any] = {}
    x: str | None = None
    y: str | None = None
    together: bool = False
    tournament: bool = False
    until: FiniteFloat | Literal["decided"] | None = None
    margin: FiniteFloat | None = None

    def but(self, **changes: object) -> Self:
        return self.of(**{**self.model_dump(), **changes})
