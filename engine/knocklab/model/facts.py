"""What a formula can name. A game declares each fact once: a small function with a line of help."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from knocklab.kernel.formulas import SCORED
from knocklab.kernel.interface import FactReading
from knocklab.kernel.jit import inline
from knocklab.kernel.records import Array, Record
from knocklab.kernel.switch import switch_over
from knocklab.model.lacks import NO_FACTS

if TYPE_CHECKING:  # so that an edit there compiles no fact again
    from knocklab.model.game import Game

COMPILED = "compiled Python"  # in place of a formula: a set of bits is too large for its numbers

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Fact:
    name: str
    help: str
    compute: Any  # compiled: of a view, or of a view, an action and perhaps what is given
    of_action: bool
    only: tuple[str, ...]  # the formulas in which it makes sense, if not all
    given: Any  # compiled, of a view: worked out once for all actions and all facts that share it
    corrected_in: str | None  # a formula in which it once had another value, and so another id

    def suits(self, formula: str) -> bool:
        return not self.only or formula in self.only

    def read(self, view: Record, action: int = 0) -> int:
        """From Python."""
        if not self.of_action:
            return int(self.compute(view))
        return int(self.compute(view, action, *([self.given(view)] if self.given else [])))


# Of a knock's chart. The cases go by how many discards the opponents took.
OWN_TURNS, CASES = range(1, 13), ("They took no card", "They took 1", "They took 2")


@dataclass(frozen=True)
class Chart:
    """Made-up views in which to ask a question of yes or no."""

    titles: tuple[str, str]
    x: range
    y: range
    views: dict[str, Array]  # by case, as [y, x]
    varied: frozenset[str]  # the facts that differ within a case
    cases_matter: frozenset[str]  # the facts that tell the cases apart


@dataclass(frozen=True)
class Question:
    """What one formula answers."""

    name: str
    help: str
    decisions: tuple[str, ...] = ()  # if not just the one of its name
    yes: int = SCORED  # the action for true; without one, each legal action gets a score
    starter: str = "10 * takes - points"  # what a new formula begins as
    shown: tuple[str, ...] = ("hand", "trick", "trump")  # of a readable view, in a sample
    answers: tuple[str, str] = ("no", "yes")  # in words
    chart: Callable[[Array], Chart] | None = None  # from an array of one real view

    @property
    def covers(self) -> tuple[str, ...]:
        return self.decisions or (self.name,)


class Facts:
    def __init__(self, *shared: "Facts") -> None:
        self.named: dict[str, Fact] = {fact.name: fact for facts in shared for fact in facts}
        # By the name that stored formulas and experiment files may have for it.
        self.renamed: dict[str, Fact] = {k: v for it in shared for k, v in it.renamed.items()}

    def __iter__(self) -> Iterator[Fact]:
        return iter(self.named.values())

    def add(
        self, *only: str, given: Any = None, corrected_in: str | None = None, stored_as: str = ""
    ) -> Callable[[Function], Function]:
        """Its name is the function's, and its help the docstring. Its value is a whole number."""

        def declare(function: Function) -> Function:
            name, help = function.__name__, " ".join((function.__doc__ or "").split())
            compiled, of_action = inline(function), function.__code__.co_argcount > 1
            self.named[name] = Fact(name, help, compiled, of_action, only, given, corrected_in)
            if stored_as:
                self.renamed[stored_as] = self.named[name]
            return compiled

        return declare

    @property
    def givens(self) -> list[Any]:
        return list(dict.fromkeys(fact.given for fact in self if fact.given))

    @property
    def functions(self) -> list[Any]:
        """In the order of their numbers for `read`."""
        return [*(fact.compute for fact in self), *self.givens]

    def reader(self) -> Callable[[int, Record, int, int], int]:
        return switch_over(self.functions)


class GameFacts(FactReading, Protocol):
    """A game's `facts.py`. Its `read` is `FACTS.reader()`."""

    FACTS: Facts
    QUESTIONS: tuple[Question, ...]


@cache
def _facts_in(package: str) -> Any:
    return import_module(name) if find_spec(name := f"{package}.facts") else None


def facts_named(package: str) -> Mapping[str, Fact]:
    """Those of the game in this package, if it has any."""
    return module.FACTS.named if (module := _facts_in(package)) else {}


def has_facts(game: "Game") -> bool:
    return _facts_in(game.package) is not None


def facts_of(game: "Game") -> GameFacts:
    if not has_facts(game):
        raise game.lacks(*NO_FACTS)
    facts: GameFacts = _facts_in(game.package)
    return facts
