"""The short forms that people type: `name:key=value,key=value` and `key=0:60:5`."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import pairwise

from engine.model.errors import InputError, look_up, quoted
from engine.model.experiment import Axis, Side
from engine.model.game import Game, Strategy
from engine.model.limits import MAX_AXIS_VALUES
from engine.model.parameters import (
    Integer,
    Parameter,
    Real,
    Value,
    as_text,
    by_name,
    read_values,
    with_defaults,
)


def read_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """From texts that each hold `key=value`, or several with commas between them."""
    values: dict[str, str] = {}
    for pair in (pair for text in pairs for pair in text.split(",") if pair.strip()):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals and value):
            raise InputError(
                f"Cannot read {quoted(pair.strip())}: write key=value, and a list as key=45/40/36."
            )
        if key.lower() in values:
            raise InputError(f"{quoted(key)} is given twice. Keep one.")
        values[key.lower()] = value
    return values


def make_side(strategy: Strategy, given: Mapping[str, object]) -> Side:
    values = read_values(strategy.parameters, given, f"{strategy.name} parameter")
    return Side(
        strategy=strategy.name,
        version=strategy.version,
        parameters=with_defaults(strategy.parameters, values),
        shown=tuple(values),
    )


def read_side(game: Game, text: str, axis: Axis | None = None) -> Side:
    """An axis takes the place of the parameter that it varies, and of that one's rival."""
    name, _, pairs = text.partition(":")
    strategy = game.strategy(name)
    given: dict[str, object] = dict(read_pairs([pairs]))
    if axis is not None:
        given.pop(by_name(strategy.parameters)[axis.parameter].rival or "", None)
        given[axis.parameter] = axis.values[0]
    return make_side(strategy, given)


def read_axis(strategy: Strategy, text: str) -> Axis:
    """`key=START:END:STEP`, whose end is included, or `key=A,B,C`."""
    name, _, listed = text.partition("=")
    parameter = look_up(f"{strategy.name} parameter", name, by_name(strategy.parameters))
    items = [item.strip() for item in listed.split(",") if item.strip()]
    if not items:
        raise InputError(f"The axis {parameter.name} needs values: =START:END:STEP or =A,B,C.")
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
        return f"{axis.parameter}={numbers[0]}:{numbers[-1]}:{step}"
    return f"{axis.parameter}={','.join(map(as_text, axis.values))}"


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
