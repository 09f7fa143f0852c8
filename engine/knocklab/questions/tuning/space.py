"""A tuning's free parameters, as a box of whole numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from knocklab.model.errors import InputError, look_up
from knocklab.model.experiment import Side
from knocklab.model.game import Game
from knocklab.model.lacks import WITH_PARAMETER
from knocklab.model.parameters import (
    Choice,
    Integer,
    IntegerList,
    Parameter,
    Real,
    Value,
    by_name,
    stand_in,
)
from knocklab.model.request import TuneRequest
from knocklab.model.text import make_side, read_axis, read_side, strategy_of

NEW_LIST_LENGTH = 9
FINEST = 200  # steps through one parameter's range


@dataclass(frozen=True)
class Knob:
    parameter: str
    values: Sequence[Any]
    start: int
    in_list: bool = False


@dataclass(frozen=True)
class Space:
    game: Game
    origin: Side
    knobs: tuple[Knob, ...]

    def text(self, point: Sequence[int]) -> str:
        """The strategy at a point."""
        strategy = strategy_of(self.game, self.origin)
        rivals = {by_name(strategy.parameters)[knob.parameter].rival for knob in self.knobs}
        given: dict[str, Any] = {
            name: self.origin.parameters[name] for name in self.origin.shown if name not in rivals
        }
        free: dict[str, Any] = {}
        for knob, step in zip(self.knobs, point, strict=True):
            value = knob.values[step]
            free[knob.parameter] = (*free.get(knob.parameter, ()), value) if knob.in_list else value
        kept = {"decides": self.origin.decides, "base": self.origin.base}
        return make_side(self.game, strategy, given | free).model_copy(update=kept).text


def _whole_range(parameter: Parameter) -> list[Any]:
    match parameter:
        case Integer(low=low, high=high) | IntegerList(low=low, high=high):
            return list(range(low, high + 1, max((high - low) // FINEST, 1)))
        case Real(low=low, high=high):
            return [round(low + (high - low) * step / FINEST, 10) for step in range(FINEST + 1)]
        case Choice(options=options):
            return list(options)
    return [False, True]


def _nearest(values: Sequence[Any], value: Value) -> int:
    if value in values:
        return values.index(value)
    numbers = [each for each in values if isinstance(each, int | float)]
    if not numbers or not isinstance(value, int | float):
        return len(values) // 2
    return values.index(min(numbers, key=lambda each: abs(each - value)))


def usual_free(game: Game, side: Side) -> tuple[str, ...]:
    named = tuple(name for name in game.showcase.free if name in side.parameters)
    return named or tuple(side.parameters)[:1]


def space_of(game: Game, request: TuneRequest) -> Space:
    origin = read_side(game, request.strategy or game.showcase.replier or game.showcase.swept)
    strategy = strategy_of(game, origin)
    if not (strategy.parameters or game.showcase.axis):
        raise game.lacks("has no parameter to tune", "tune one", WITH_PARAMETER, "strategies.py")
    if not strategy.parameters:
        raise InputError(f"{strategy.name} has no parameter to tune.")
    knobs: list[Knob] = []
    for text in request.free or usual_free(game, origin):
        name, _, listed = text.partition("=")
        parameter = look_up(f"{strategy.name} parameter", name, by_name(strategy.parameters))
        for knob in knobs:
            if knob.parameter in (parameter.name, parameter.rival):
                raise InputError(
                    f"{knob.parameter} is free already, so {parameter.name} cannot be."
                )
        value = origin.parameters.get(parameter.name)
        if value is None:
            value = stand_in(parameter, origin.parameters.get(parameter.rival or "", 0))
            value = (
                value * NEW_LIST_LENGTH if isinstance(value, tuple) and len(value) == 1 else value
            )
        values = read_axis(strategy, text).values if listed else _whole_range(parameter)
        if isinstance(value, tuple) and not listed:
            knobs += [Knob(parameter.name, values, _nearest(values, item), True) for item in value]
        else:
            knobs.append(Knob(parameter.name, values, _nearest(values, value)))
    return Space(game, origin, tuple(knobs))
