"""Why one turn is better than another, in what a player can see on the board."""

from collections.abc import Iterator
from typing import NamedTuple

from knocklab.games.morris.board import BOARD, POINTS, neighbours
from knocklab.games.morris.moves import open_mills
from knocklab.games.morris.rules import apply
from knocklab.games.morris.words import action_name
from knocklab.kit import Record


class After(NamedTuple):
    """A turn's effect, for the player who makes it."""

    takes: bool
    threats: int  # the points at which its next turn would close a mill
    dangers: int  # and those at which the reply would
    room: int  # the number of empty points beside its men

    @classmethod
    def of(cls, state: Record, turn: int) -> "After":
        apply(state := state.copy(), turn)
        seen = state["seen"]
        theirs, own, played = int(seen["own"]), int(seen["other"]), int(seen["played"])
        return cls(
            "x" in action_name(turn),
            open_mills(own, theirs, played + 1, bool(seen["flying"])),
            open_mills(theirs, own, played, bool(seen["flying"])),
            (neighbours(own) & ~(own | theirs) & BOARD).bit_count(),
        )


def _at(points: int) -> str:
    return " or ".join(name for place, name in enumerate(POINTS) if points >> place & 1)


def facts(better: After, worse: After) -> Iterator[str]:
    if better.takes > worse.takes:
        yield "it closes a mill"
    if better.dangers.bit_count() < worse.dangers.bit_count():
        yield f"it leaves them no mill at {_at(worse.dangers & ~better.dangers)}"
    if better.threats.bit_count() > worse.threats.bit_count():
        yield f"it threatens a mill at {_at(better.threats)}"
    if better.room > worse.room:
        yield f"it leaves your men {better.room} free points to move to, not {worse.room}"
