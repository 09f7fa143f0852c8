"""What a tournament of users' bots holds beside its numbers. It is the body of that answer."""

from pathlib import Path
from typing import Self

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


class League(Frozen):
    forfeits: tuple[Forfeit, ...] = ()
    passed_over: tuple[PassedOver, ...] = ()
    own_shares: dict[str, Figure] = {}  # by label: of its decisions, those not left to its base

    @property
    def body(self) -> str:
        return self.model_dump_json(exclude_defaults=True)
