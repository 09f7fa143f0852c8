"""What a league of bots, or an imported one, holds beside its sums. It is that answer's body."""

from pathlib import Path
from typing import NamedTuple, Self

from pydantic import FiniteFloat, NonNegativeInt, PositiveFloat

from knocklab.model.errors import one_line
from knocklab.model.frozen import Frozen
from knocklab.model.study import Figure


class Forfeit(Frozen):
    strategy: str
    cause: str
    file: str | None = None

    @classmethod
    def by(cls, strategy: str, cause: object, file: Path | None) -> Self:
        return cls(strategy=strategy, cause=one_line(cause), file=one_line(file) if file else None)


class PassedOver(Frozen):
    """A file that looks like a bot, and was not loaded."""

    file: str
    cause: str


class TableFit(Frozen):
    """Of games with more than two people. Sums by pair could not tell whose luck goes together."""

    ratings: tuple[FiniteFloat, ...]  # by entry
    covariance: tuple[FiniteFloat, ...]  # its lower triangle, row by row
    degrees: PositiveFloat
    records: tuple[tuple[int, int, int], ...]  # wins, draws and losses


class DatedRating(NamedTuple):
    date: str
    entry: NonNegativeInt
    rating: float
    low: float
    high: float


class League(Frozen):
    forfeits: tuple[Forfeit, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    own_shares: dict[str, Figure] = {}  # by label: of its decisions, those not left to its base
    reading: str = ""  # how its file was read
    lowest_wins: bool | None = None  # None where the file says only who won
    tables: TableFit | None = None
    history: tuple[DatedRating, ...] = ()

    @property
    def body(self) -> str:
        return self.model_dump_json(exclude_defaults=True)
