"""A strategy is one object. Nothing outside it knows its name, its parameters or its tables."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knocklab.kernel.interface import Choose
from knocklab.kernel.records import Array
from knocklab.model.errors import InputError, quoted
from knocklab.model.parameters import Parameter, Values

if TYPE_CHECKING:  # so that an edit there compiles no strategy again
    from knocklab.model.experiment import Side
    from knocklab.user_strategies.home import Home

ANY_ACTION = "act"  # in place of a decision: all of a move at once
KNOCK = "knock"  # the decision, and a formula's question


def checked_name(name: str) -> str:
    if not re.fullmatch(r"\w{1,50}", name):
        raise InputError(
            f"A strategy's name is up to 50 letters, digits and _, not {quoted(name)}."
        )
    return name


@dataclass(frozen=True)
class PythonCode:
    """A user's function or class."""

    code: Any
    home: "Home"
    compiled: bool = False
    declared_with: Mapping[str, Any] = field(default_factory=dict)  # the variables around it, then
    bound: Mapping[str, Any] = field(default_factory=dict)  # a loop's variables, as of its turn
    # What its version covers beside its source: a digest of values, and files with their digests.
    values: str = ""
    files: frozenset[tuple[Path, str]] = frozenset()


@dataclass(frozen=True, kw_only=True, eq=False)
class Strategy:
    name: str
    title: str = ""  # what people call it, where that is not its name
    summary: str
    version: str = "1"  # changes when its play does
    parameters: tuple[Parameter, ...] = ()  # `choose` gets them as a record
    choose: Choose | PythonCode
    knock: Choose | None = None  # a quicker way to ask it only that: it knocks, or gives DECLINE
    # Weights and scratch space for these parameters, as an array of one record. It is made for
    # each chunk, and a choice must not depend on what earlier rounds left in it.
    tables: Callable[[Values], Array | None] = lambda _: None
    halt: Callable[[Array], None] | None = None  # from another thread: makes a search give up
    oracle: bool = False  # `choose` gets the whole state in place of a view
    telling: bool = True  # its moves hint at its hand, so that advice may read them
    # Of these house rules, the names of those that its training never met.
    untrained: Callable[[Values], tuple[str, ...]] = lambda _: ()
    # With a base it is a hybrid: it takes these decisions, and the base takes the others.
    decides: tuple[str, ...] = ()
    base: "Side | None" = None
    tabled: tuple[str, ...] = ()  # parameters that are rows of one table: no name spells them out
    formula: str | None = None  # its text, which is all that another Knocklab needs
    file: Path | None = None  # that a user's strategy comes from

    @property
    def python(self) -> PythonCode | None:
        return self.choose if isinstance(self.choose, PythonCode) else None

    @property
    def is_built_in(self) -> bool:
        return self.python is None and self.formula is None
