"""Widgets that give a strategy or an axis, generated from the strategy's declaration."""

from collections.abc import Callable, Sequence

import streamlit as st

from dashboard.parts.controls import choose, folded, toggle_between, value_widget
from dashboard.parts.text import plain
from engine.model.errors import InputError
from engine.model.experiment import Axis, strategy_text
from engine.model.game import Game, Strategy
from engine.model.parameters import (
    Choice,
    Integer,
    IntegerList,
    Parameter,
    Real,
    Value,
    as_text,
    by_name,
    stand_in,
    with_defaults,
)
from engine.model.text import axis_text, read_axis, read_side

AXIS_STEPS = 10


def _parameter_widgets(
    strategy: Strategy, first: dict[str, Value], key: str, swept: str | None
) -> dict[str, Value]:
    """The leading parameter stands in sight and the others are folded away."""
    known = by_name(strategy.parameters)
    first = {k: v for k, v in first.items() if swept is None or swept not in (k, known[k].rival)}
    leading = {name for each in strategy.parameters[:1] for name in (each.name, each.rival)}

    def widget(name: str, value: Value) -> Value:
        return value_widget(known[name], value, f"{key}-{name}")

    def others(held: dict[str, Value]) -> dict[str, Value]:
        values = {}
        for name, value in held.items():
            if rival := known[name].rival:
                pair = {each: each for each in known if each in (name, rival)}
                if toggle_between("Set by", pair, name, f"{key}-by-{min(pair)}") == rival:
                    value = known[name].read(st.session_state.get(f"{key}-{name}", value))
                    name, value = rival, first.get(rival, stand_in(known[rival], value))
            values[name] = value if name in leading else widget(name, value)
        return values

    in_sight, values = st.container(), first
    if first.keys() - leading:
        values = folded("More parameters", first, f"{key}-more-{swept}", others, type="compact")
    with in_sight:
        return {k: widget(k, value) if k in leading else value for k, value in values.items()}


def pick_strategy(
    game: Game,
    label: str,
    first: str,
    key: str,
    pick_swept: Callable[[Strategy], str | None] | None = None,
) -> str:
    """A strategy with its parameters, as text. `pick_swept` names one that needs no widget."""
    side = read_side(game, first)
    strategy = game.strategy(choose(label, (s.name for s in game.strategies), side.strategy, key))
    st.caption(plain(strategy.summary))
    defaults = with_defaults(strategy.parameters, {})
    same = strategy.name == side.strategy
    swept = pick_swept(strategy) if pick_swept else None
    values = _parameter_widgets(
        strategy, side.parameters if same else defaults, f"{key}-{strategy.name}", swept
    )
    shown = {k: v for k, v in values.items() if v != defaults.get(k) or (same and k in side.shown)}
    return strategy_text(strategy.name, shown)


def pick_strategies(game: Game, first: Sequence[str], count: int, key: str) -> list[str]:
    picked = []
    for index in range(count):
        with st.container(border=True):
            text = first[min(index, len(first) - 1)]
            picked.append(pick_strategy(game, f"Strategy {index + 1}", text, f"{key}-{index}"))
    return picked


def _usual_values(game: Game, parameter: Parameter) -> str:
    name, _, values = game.showcase.axis.partition("=")
    match parameter:
        case _ if parameter.name == name:
            return values
        case Integer(low=low, high=high):
            return f"{low}:{high}:{max((high - low + 1) // AXIS_STEPS, 1)}"
        case Real(low=low, high=high):
            return f"{low:g}:{high:g}:{(high - low) / AXIS_STEPS:g}"
        case Choice(options=options):
            return ",".join(options)
        case IntegerList(default=default, low=low):
            return as_text(default or low)
    return "off,on"


def pick_axis(game: Game, strategy: Strategy, first: str | None, key: str) -> Axis:
    known = by_name(strategy.parameters)
    if not known:
        raise InputError(f"{strategy.name} has no parameter to vary. Pick another strategy.")
    first_name, _, first_values = (first or "").lower().partition("=")
    key = f"{key}-{strategy.name}"
    left, right = st.columns(2)
    with left:
        name = choose("Vary", known, first_name if first_name in known else next(iter(known)), key)
    values = right.text_input(
        "Values",
        first_values if name == first_name else _usual_values(game, known[name]),
        key=f"{key}-{name}",
        help="START:END:STEP with the end included, or a list like A,B,C.",
    )
    return read_axis(strategy, f"{name}={values}")


def pick_swept_strategy(
    game: Game, label: str, first: str, first_axis: str | None, key: str, varies: bool
) -> tuple[str, str | None]:
    """A strategy and its axis, both as text."""
    axes: list[Axis] = []

    def pick_swept(strategy: Strategy) -> str:
        axes.append(pick_axis(game, strategy, first_axis, f"{key}-axis"))
        return axes[0].parameter

    with st.container(border=True):
        text = pick_strategy(game, label, first, key, pick_swept if varies else None)
    return text, axis_text(axes[0]) if axes else None


def pick_field(game: Game, label: str, first: Sequence[str], key: str) -> list[str]:
    """Many strategies, as text. A line each, so that one can be there twice."""
    text = st.text_area(
        label,
        "\n".join(first),
        "content",
        key=key,
        help="One a line: a name, or name:key=value,key=value.",
    )
    st.caption(plain(f"Names: {', '.join(strategy.name for strategy in game.strategies)}."))
    return [line.strip() for line in text.splitlines() if line.strip()]
