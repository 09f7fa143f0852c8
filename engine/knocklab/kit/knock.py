"""What a game declares in knock.py, to have its knock solved."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Knock:
    """`number`, `turn` and `taken` each name a field of VIEW that holds a whole number."""

    number: str  # by which a player knocks. With spaces for its underscores, the pages call it so
    best: int  # it always knocks with this
    worst: int
    turn: str  # everybody's turns, counted from 1
    taken: str  # how many cards from the pile the opponents hold
    meaning: str = ""  # for the knock card: how the number is counted
