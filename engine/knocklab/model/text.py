"""The short forms that people type: `name:key=value,key=value` and `key=0:60:5`.

A formula in braces can stand for the name. `a[knock,draw]:key=value@b` is a hybrid.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from knocklab.model import first_release
from knocklab.model.errors import InputError, look_up, quoted
from knocklab.model.experiment import Axis, Side
from knocklab.model.formula import Formula, toml_table
from knocklab.model.game import Game
from knocklab.model.limits import MAX_AXIS_VALUES, MAX_HYBRID_PARTS, MAX_STRATEGY_LENGTH
from knocklab.model.parameters import (
    Integer,
    Parameter,
    Real,
    Value,
    as_text,
    by_name,
    read_values,
    with_defaults,
)
from knocklab.model.strategy import Strategy


def _pairs(text: str) -> list[str]:
    """A comma before a digit lies within a value, as in `schedule=45,40,30`."""
    return [pair.strip(" ,") for pair in re.split(r",(?!\s*-?\d)", text) if pair.strip(" ,")]


def typed_pairs(text: str) -> dict[str, str]:
    """Like `read_pairs`, but a value that is still wrong is kept, for its control to show."""
    pairs = (pair.partition("=") for pair in re.split(r",(?=\s*\w+\s*=)", text) if pair.strip())
    return {key.strip().lower(): value.strip() for key, _, value in pairs}


def read_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """From texts that each hold `key=value`, or several with commas between them."""
    values: dict[str, str] = {}
    for pair in (pair for text in pairs for pair in _pairs(text)):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise InputError(
                f"Cannot read {quoted(pair)}: write key=value, and a list as key=45/40/36."
            )
        if key.lower() in values:
            raise InputError(f"{quoted(key)} is given twice. Keep one.")
        values[key.lower()] = value
    return values


def make_side(game: Game, strategy: Strategy, given: Mapping[str, object]) -> Side:
    values = read_values(strategy.parameters, given, f"{strategy.name} parameter")
    first = first_release.PARAMETERS.get(game.name, {}).get(strategy.name, "")
    return Side(
        strategy=strategy.name,
        version=strategy.version,
        parameters=with_defaults(strategy.parameters, values),
        shown=tuple(values),
        # A new parameter of a user's strategy is an edit to its code anyway.
        implied=None
        if strategy.python or strategy.formula
        else first_release.later_defaults(strategy.parameters, first),
        formula=strategy.formula,
    )


class Part(NamedTuple):
    """Of a strategy's text, between @ signs."""

    head: str  # a name, or a formula
    decides: str | None
    pairs: str


_IN_FORMULA = re.compile(r"""[{}]|"(?:\\.|[^"\\])*"|'[^']*'""")
_AFTER_HEAD = re.compile(r"\s*(?:\[([^\]]*)\])?\s*(?::([^@]*))?(@|\Z)")


def _head(text: str) -> str:
    if not text.startswith("{"):
        return re.split(r"[\[:@]", text, maxsplit=1)[0]
    depth = 0
    for found in _IN_FORMULA.finditer(text):
        depth += (found[0] == "{") - (found[0] == "}")
        if not depth:
            return text[: found.end()]
    raise InputError("This formula lacks a closing brace or quote. It may have been cut off.")


def parts_of(text: str) -> list[Part]:
    if len(text) > MAX_STRATEGY_LENGTH:
        raise InputError(
            f"A strategy is longer than the limit of {MAX_STRATEGY_LENGTH:,} characters."
        )
    parts, rest = [], text
    for _ in range(MAX_HYBRID_PARTS):
        head = _head(rest := rest.lstrip())
        if not (found := _AFTER_HEAD.match(rest, len(head))):
            raise InputError(f"Cannot read {quoted(rest[len(head) :])}: write name:key=value.")
        parts.append(Part(head, found[1], found[2] or ""))
        if not found[3]:
            return parts
        rest = rest[found.end() :]
    raise InputError(f"A hybrid has more than the limit of {MAX_HYBRID_PARTS} parts.")


class Typed(NamedTuple):
    """`head[decides]:pairs@base`, with the brackets and the @."""

    head: str  # a name, or a formula
    decides: str = ""
    pairs: str = ""
    base: str = ""

    @classmethod
    def of(cls, text: str) -> "Typed":
        try:
            first = parts_of(text)[0]
        except InputError:
            return cls(text)
        decides = "" if first.decides is None else f"[{first.decides}]"
        _, at, base = text.lstrip().removeprefix(first.head).partition("@")
        return cls(first.head.strip(), decides, first.pairs, at + base)

    @property
    def text(self) -> str:
        return f"{self.head}{self.decides}:{self.pairs}".removesuffix(":") + self.base

    @property
    def given(self) -> dict[str, str]:
        return typed_pairs(self.pairs)

    def giving(self, strategy: Strategy, given: dict[str, str]) -> "Typed":
        names = (each.name for each in strategy.parameters if each.name in given)
        return self._replace(pairs=",".join(f"{name}={given[name]}" for name in names))


@cache
def _example_files(game: str) -> list[str]:
    folder = files("knocklab_data") / "formulas" / game
    found = sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else []
    return [file.read_text("utf-8") for file in found]


@lru_cache(16)
def examples(game: Game) -> Mapping[str, Formula]:
    """The formulas that Knocklab ships."""
    formulas = (Formula.of_table(game, toml_table(text)) for text in _example_files(game.name))
    return {formula.name: formula for formula in formulas}


@lru_cache(256)
def _by_formula(game: Game, text: str) -> Strategy:
    formula = Formula.of_text(game, text)
    if formula.base and formula.name in (p.head.strip().lower() for p in parts_of(formula.base)):
        raise InputError(f"{formula.name} cannot be its own base.")
    base = read_side(game, formula.base or game.showcase.assumed_strategy)
    for each in strategies_in(game, base):
        if each.python or each.oracle:
            raise InputError(
                f"A formula's base cannot be in Python or an oracle, as {each.name} is."
            )
    return formula.strategy(game, base)


def strategy_named(game: Game, head: str) -> Strategy:
    """Built in, loaded, an example, or a formula in braces."""
    known = {each.name: each for each in game.strategies}
    if head.startswith("{"):
        if (taken := known.get(name := Formula.of_text(game, head).name)) and taken.is_built_in:
            raise InputError(f"{name} is a built-in strategy. Give yours another name.")
        return _by_formula(game, head)
    if (name := head.strip().lower()) not in known and name in (shipped := examples(game)):
        return _by_formula(game, shipped[name].text)
    return game.strategy(head)


def check_version(name: str, then: str, now: str) -> None:
    if then != now:
        raise InputError(
            f"This experiment was played with version {then} of {name}, and this Knocklab "
            f"has version {now}. Run it again as a new experiment."
        )


def strategy_of(game: Game, side: Side) -> Strategy:
    """Checked for every chunk: a user's file can change under a running job."""
    if side.formula is None and all(each.name != side.strategy for each in game.strategies):
        raise InputError(
            f"This experiment needs {side.strategy}, which is not built in. "
            "Load its file, with --strategies FILE."
        )
    strategy = _by_formula(game, side.formula) if side.formula else game.strategy(side.strategy)
    check_version(side.strategy, side.code_version, strategy.version)
    return strategy


def strategies_in(game: Game, side: Side) -> Iterator[Strategy]:
    """All that take some of a side's decisions."""
    for part in side.parts:
        yield (strategy := strategy_of(game, part))
        if strategy.base and (part.decides or not part.base):
            yield from strategies_in(game, strategy.base)


def hybrid(game: Game, side: Side, decides: Iterable[str] | None, base: Side) -> Side:
    """With no decisions named, `base` takes the place of the strategy's own base."""
    names = game.decisions.names
    if decides is None:
        if (own := strategy_of(game, side).base) is None:
            raise InputError(
                f"Say which decisions {side.strategy} takes, as in {side.strategy}[{names[0]}]@…"
            )
        return side if own.identity == base.identity else side.model_copy(update={"base": base})
    asked = {look_up("decision", name, {each: each for each in names}) for name in decides}
    if side.base:  # a hybrid already: each of its parts keeps what is asked of it
        own_part = set(side.decides or strategy_of(game, side).decides)
        base, asked = hybrid(game, side.base, asked - own_part, base), asked & own_part
    if not asked:
        return base
    if len(asked) == len(names) and not side.base:
        return side
    taken = tuple(name for name in names if name in asked)
    return side.model_copy(update={"decides": taken, "base": base})


def read_side(game: Game, text: str, *axes: Axis) -> Side:
    """An axis takes the place of the parameter that it varies, and of that one's rival."""
    below: Side | None = None
    for index, part in reversed(list(enumerate(parts_of(text)))):
        strategy = strategy_named(game, part.head)
        given: dict[str, object] = dict(read_pairs([part.pairs]))
        if index == 0:
            for axis in axes:
                given.pop(by_name(strategy.parameters)[axis.parameter].rival or "", None)
            given |= {axis.parameter: axis.values[0] for axis in axes}
        side = make_side(game, strategy, given)
        if below is not None:
            decides = None if part.decides is None else part.decides.split(",")
            side = hybrid(game, side, decides, below)
        elif part.decides is not None:
            raise InputError(f"Say who takes the other decisions, as in {side.label}[…]@other.")
        below = side
    return side


def read_axis(strategy: Strategy, text: str) -> Axis:
    return read_axis_among(strategy.parameters, f"{strategy.name} parameter", text)


_NUMBER = r"-?\d*\.?\d+"
_SPOKEN_RANGE = re.compile(
    rf"({_NUMBER})(?:-| - |\s*(?:[–—…]|\.{{2,3}}|to)\s*)({_NUMBER})"
    rf"(?:\s*(?::|by|step|in steps of)\s*({_NUMBER}))?",
    re.IGNORECASE,
)


def _as_range(parameter: Integer | Real, found: re.Match[str]) -> str:
    """From `0-60`, `0 to 60 by 5` and the like."""
    low, high = sorted(map(Decimal, found.group(1, 2)))
    usual = 1 if isinstance(parameter, Integer) else (high - low) / 10 or 1
    return f"{low}:{high}:{found[3] or usual}"


def read_axis_among(parameters: Iterable[Parameter], kind: str, text: str) -> Axis:
    """`key=START:END:STEP`, whose end is included, or `key=A,B,C`."""
    name, _, listed = text.partition("=")
    parameter = look_up(kind, name, by_name(parameters))
    if isinstance(parameter, Integer | Real):
        listed = _SPOKEN_RANGE.sub(partial(_as_range, parameter), listed)
        listed = re.sub(r"(?<=\w)\s+(?=-?\d)", ",", listed)
    items = [item.strip() for item in re.split(r"[,;]", listed) if item.strip()]
    if not items:
        raise InputError(f"The axis {parameter.name} needs values, like 0-60, 0:60:5 or 45,40,30.")
    values: list[Value] = []
    for item in items:
        values += _read_range(parameter, item) if ":" in item else [parameter.read(item)]
        if len(values) > MAX_AXIS_VALUES:
            raise _too_long(parameter)
    return Axis(parameter=parameter.name, values=tuple(dict.fromkeys(values)))


def axis_text(axis: Axis) -> str:
    """The shortest text that `read_axis` takes back."""
    numbers = [Decimal(str(value)) for value in axis.values if type(value) in (int, float)]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if len(numbers) == len(axis.values) > 2 and len(steps) == 1 and (step := steps.pop()) > 0:
        return f"{axis.key}={numbers[0]}:{numbers[-1]}:{step}"
    return f"{axis.key}={','.join(map(as_text, axis.values))}"


def _too_long(parameter: Parameter) -> InputError:
    return InputError(
        f"The axis {parameter.name} has more than the limit of {MAX_AXIS_VALUES} values. "
        "Take a larger step."
    )


def _read_range(parameter: Parameter, text: str) -> list[Value]:
    if not isinstance(parameter, Integer | Real):
        raise InputError(f"{parameter.name} has no range: it takes {parameter.allowed}.")
    parts = text.split(":")
    try:
        start, end, step = map(Decimal, [*parts, "1"] if len(parts) == 2 else parts)
        if not step > 0 or not end >= start:
            raise InputError(
                f"The range {quoted(text)} is empty: the step must be above 0 "
                "and the end not below the start."
            )
        parameter.read(parts[0])
        if (end - start) / step >= MAX_AXIS_VALUES:
            raise _too_long(parameter)
        length = int((end - start) / step) + 1
        return [parameter.read(str(start + index * step)) for index in range(length)]
    except InputError:
        raise
    except (ArithmeticError, ValueError):
        raise InputError(
            f"Cannot read the range {quoted(text)}: write START:END:STEP, like 0:60:5."
        ) from None
