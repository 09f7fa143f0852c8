"""What a review finds. It is stored as it is, and reads without the strategies that played."""

import math
from collections.abc import Iterable
from typing import Self

from pydantic import Field

from knocklab.model.frozen import Frozen
from knocklab.model.game import Game
from knocklab.model.outline import Outline
from knocklab.model.study import Figure

GRADES = ("inaccuracy", "mistake", "blunder")


class Choice(Frozen):
    action: str
    words: str  # as a player would say it


class Judged(Frozen):
    """One decision of the person's."""

    step: int  # of its round, as Replay counts them
    made: int  # the person's moves before it, in the whole game
    turn: int  # of the table
    decision: str  # one of the game's: the first at which `played` and `better` part
    habit: str  # like "knock too late", where the two differ in a direction
    played: Choice
    better: Choice | None  # None if the played action came first
    loss: Figure  # against `better`, which was picked on other guesses. So it can be below 0
    worth: Figure  # the payoff to expect after the played action
    reason: str
    standard: bool = False  # the game's champion would have played the same

    def grade(self, game: Game) -> str:
        """Empty unless it surely costs something."""
        reached = sum(self.loss.value >= least for least in game.showcase.grades)
        return GRADES[reached - 1] if reached and self.loss.low > 0 else ""


class Round(Frozen):
    number: int
    moves: str  # the person's, from the start of the game to the end of this round
    payoff: int
    decisions: tuple[Judged, ...] = ()
    first_try: bool = True  # no move had been taken back from it, or from a later round
    undone: bool = False  # it was finished, and then taken back

    @property
    def key(self) -> tuple[int, str]:
        return self.number, self.moves

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    @property
    def own(self) -> list[Judged]:
        """Those that set the person apart from the champion. The others are no leak of theirs."""
        return [each for each in self.decisions if not each.standard]

    @property
    def lost(self) -> Figure:
        return total(each.loss for each in self.own)

    def graded(self, game: Game) -> list[Judged]:
        """The worst first."""
        found = (each for each in self.decisions if each.grade(game))
        return sorted(found, key=lambda each: -each.loss.value)


class Review(Frozen):
    rounds: tuple[Round, ...] = ()  # those that are finished and judged
    # The payoff a round of the player that the advice stands for, at this table over many deals.
    par: Figure | None = None
    assumed: tuple[str, ...] = ()  # that player's label, and then the opponents'
    ending: str = ""  # once the game is over: "won", "lost" or "drawn"
    outline: Outline | None = Field(default=None, exclude_if=lambda it: it is None)

    @property
    def standing(self) -> list[Round]:
        """The rounds of the game as it now stands."""
        return [each for each in self.rounds if not each.undone]


def total(figures: Iterable[Figure]) -> Figure:
    """Of estimates from independent guesses."""
    listed = list(figures)
    value = math.fsum(each.value for each in listed)
    half = math.hypot(*((each.high - each.low) / 2 for each in listed))
    return Figure(value, value - half, value + half)
