"""The checks of the contract, and what came of each."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from knocklab.plugins.faults import GameError, Place

SHOWN_MOVES = 30


class Check(Enum):
    RUNS = "Nothing raises an error, and indexes and numbers are in range"
    SEATS = "to_act gives a seat or NOBODY, and view.seat is the seat that looks"
    LEGAL = "Whoever has to act has legal actions, all in ACTIONS and none twice"
    STRATEGIES = "Strategies choose legal actions"
    ENDS = "Rounds and games end"
    PAYOFFS = "Payoffs sum to zero"
    READING = "Only start, deal and apply change the game"
    REPEATS = "The same seed repeats a round, whatever was played before"
    MEASURES = "Each measure stays within its own buckets"
    FACTS = "Facts give whole numbers"
    HIDDEN = "No hidden card is in a view, and so none is in an observation"
    BOARD = "The board draws, and shows a player no hidden card"
    ONLY_KNOCK = "A parameter with only_knock decides nothing but the knock"
    COMPILES = "Everything compiles"
    COMPILED = "Compiled play equals plain play, step by step and in bulk"


class BrokenError(Exception):
    def __init__(self, check: Check, place: Place, cause: str) -> None:
        self.check, self.place, self.cause = check, place, cause

    @classmethod
    def of(cls, check: Check, error: GameError) -> "BrokenError":
        is_range = isinstance(error.__cause__, IndexError | OverflowError)
        return cls(Check.RUNS if is_range else check, error.place, error.cause)


@dataclass(frozen=True)
class Fault:
    check: str
    file: str  # in the game's folder
    line: int
    cause: str
    where: str  # the file and the line, as they are printed
    setting: str = ""
    moves: tuple[str, ...] = ()
    again: str = ""  # the command that plays that round alone

    def lines(self) -> list[str]:
        earlier = len(self.moves) - SHOWN_MOVES
        moves = ", ".join(
            [f"{earlier:,} earlier moves"] * (earlier > 0) + [*self.moves[-SHOWN_MOVES:]]
        )
        told = [f"Setting: {self.setting}", f"Moves: {moves or 'none yet'}"] if self.setting else []
        return [f"{self.where}: {self.cause}", *told, *[f"Again: {self.again}"] * bool(self.again)]


@dataclass(repr=False)
class Findings:
    """What `knocklab.check` found. It is true if the contract holds, and prints as the command."""

    game: str
    faults: list[Fault] = field(default_factory=list)
    not_made: dict[str, str] = field(default_factory=dict)  # why, by check
    missing: list[str] = field(default_factory=list)  # optional parts, and how to add them
    played: str = ""

    @property
    def holds(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.holds

    def _row(self, check: Check) -> dict[str, Any]:
        name = check.name.lower()
        is_failed = any(it.check == name for it in self.faults)
        reason = "" if is_failed else self.not_made.get(name, "")
        status = "failed" if is_failed else "not made" if reason else "passed"
        return {"name": name, "says": check.value, "status": status, "reason": reason}

    def as_json(self) -> dict[str, Any]:
        checks, faults = list(map(self._row, Check)), list(map(vars, self.faults))
        found = {"checks": checks, "faults": faults, "missing": self.missing}
        return {"game": self.game, "holds": self.holds, "played": self.played, **found}

    def __repr__(self) -> str:
        lines = []
        for row in map(self._row, Check):
            status = row["status"].replace("failed", "FAILED")
            lines.append(f"{status:<9} {row['says']}. {row['reason']}".rstrip())
            faults = (it for it in self.faults if it.check == row["name"])
            lines += [f"{'':<11} {line}" for fault in faults for line in fault.lines()]
        if self.missing:
            lines += ["", "Optional parts that are missing:", *(f"  {it}" for it in self.missing)]
        verdict = "keeps" if self.holds else "breaks"
        but = ", in the checks that were made" * bool(self.holds and self.not_made)
        return "\n".join([*lines, "", f"{self.game} {verdict} the contract{but}. {self.played}"])
