"""The words and measures of a user's game, as data. Its results carry them, and open without it."""

import json
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, TypeAdapter

from knocklab.kernel.records import SLOTS
from knocklab.model import parameters as kinds
from knocklab.model.frozen import Frozen
from knocklab.model.game import Curve, Game, Showcase
from knocklab.model.measures import COMMON, Measure
from knocklab.model.parameters import Parameter
from knocklab.model.strategy import Strategy

_KINDS = {it.__name__: it for it in Parameter.__subclasses__()}
_reader = cache(TypeAdapter)  # built on first use: our own games need none


def _parameter(keys: dict[str, Any]) -> Parameter:
    if (kind := _KINDS.get(str(keys.get("kind")))) is None:
        raise ValueError("it is no kind of parameter")
    parameter: Parameter = _reader(kind).validate_python(keys)
    return parameter


def _written(parameter: Parameter) -> dict[str, Any]:
    kind = next(it for it in type(parameter).__mro__ if it.__name__ in _KINDS)
    return dict(json.loads(json.dumps({"kind": kind.__name__, **asdict(parameter)})))


def _checked(keys: dict[str, Any]) -> dict[str, Any]:
    _parameter(keys)
    return keys


Parameters = tuple[Annotated[dict[str, Any], AfterValidator(_checked)], ...]


class StrategyOutline(Frozen):
    name: str
    title: str = ""
    summary: str = ""
    parameters: Parameters = ()
    tabled: tuple[str, ...] = ()


class MeasureOutline(Frozen):
    name: str
    label: str
    kind: Literal["mean", "rate", "share"]
    buckets: int = Field(ge=1, le=SLOTS)
    bucket_label: str
    per_side: bool


class Outline(Frozen):
    name: str
    title: str
    unit: str = "points"
    whole_game: str | None = None
    house_rules: Parameters = ()
    strategies: tuple[StrategyOutline, ...] = Field(
        default=(StrategyOutline(name="random"),), min_length=1
    )
    plain_strategy: str = ""
    measures: tuple[MeasureOutline, ...] = ()
    curve: str = ""
    curve_unit: str = ""
    full_length_rules: dict[str, kinds.Value] = {}
    full_length_label: str = ""
    grades: tuple[float, float, float] = Showcase.grades

    @classmethod
    @lru_cache(64)
    def of_game(cls, game: Game) -> Self | None:
        """None for our own games, which are always there."""
        if not game.is_plugin:
            return None
        strategies = (
            {
                **{name: getattr(it, name) for name in ("name", "title", "summary", "tabled")},
                "parameters": list(map(_written, it.parameters)),
            }
            for it in game.strategies
            if it.is_built_in
        )
        measures = (
            {name: getattr(it, name) for name in MeasureOutline.model_fields}
            | {"buckets": len(it.buckets)}
            for it in game.own_measures
        )
        return cls.of(
            **{name: getattr(game, name) for name in ("name", "title", "unit", "whole_game")},
            house_rules=list(map(_written, game.house_rules)),
            strategies=list(strategies),
            plain_strategy=game.plain_strategy.name,
            measures=list(measures),
            curve=game.curve.measure,
            curve_unit=game.curve.unit,
            full_length_rules=game.curve.full_length_rules,
            full_length_label=game.curve.full_length_label,
            grades=game.showcase.grades,
        )

    @property
    def game(self) -> Game:
        """One that names and explains. It has no rules, and its version is that of no result."""
        return _game(self.model_dump_json())


@lru_cache(64)
def _game(text: str) -> Game:
    outline = Outline.model_validate_json(text)
    absent: Any = None
    strategies = (
        Strategy(
            **it.model_dump(exclude={"parameters"}),
            parameters=tuple(map(_parameter, it.parameters)),
            choose=absent,
        )
        for it in outline.strategies
    )
    measures = [
        Measure(**it.model_dump(exclude={"buckets"}), buckets=range(it.buckets), slot=0)
        for it in outline.measures
    ]
    game = Game(
        name=outline.name,
        title=outline.title,
        version="",
        package=__package__,
        sides=range(2, 3),
        unit=outline.unit,
        house_rules=tuple(map(_parameter, outline.house_rules)),
        rules=absent,
        measuring=absent,
        notation=absent,
        observation=absent,
        actions=(),
        strategies=tuple(strategies),
        curve=Curve(
            measure=outline.curve * any(it.name == outline.curve for it in measures),
            unit=outline.curve_unit,
            full_length_rules=outline.full_length_rules,
            full_length_label=outline.full_length_label,
        ),
        whole_game=outline.whole_game,
        showcase=Showcase(grades=outline.grades),
    )
    vars(game)["measures"] = {it.name: it for it in (*COMMON, *measures)}
    named = {it.name: it for it in game.strategies}
    vars(game)["plain_strategy"] = named.get(outline.plain_strategy, game.strategies[0])
    return game
