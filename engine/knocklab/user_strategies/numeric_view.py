"""What a compiled strategy is handed: types for Numba that show a game's facts and nothing else."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, models, overload_attribute, overload_method, register_model

from knocklab.kernel.interface import Rules
from knocklab.kernel.records import STREAM
from knocklab.kernel.streams import below
from knocklab.model.facts import Fact, GameFacts

_FRACTIONS = 1 << 31


def _hiding(record: Any, name: str) -> tuple[Any, Any, Any]:
    """A class of type that is a pointer to such a record, with the casts to and from it."""
    kind: Any = type(name, (types.Type,), {})
    register_model(kind)(models.OpaqueModel)

    def cast(source: Any, target: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return builder.bitcast(values[0], context.get_value_type(target))

        return intrinsic(lambda _context, _value: (target(source), generate))

    hidden, shown = kind(name), numba.from_dtype(record)
    return kind, cast(shown, hidden), cast(hidden, shown)


def _offer(kind: Any, record: Any, fact: Fact) -> None:
    compute, given = fact.compute, fact.given
    if given:
        method = lambda view, action: compute(record(view), action, given(record(view)))  # noqa: E731
        overload_method(kind, fact.name)(lambda view, action: method)
    elif fact.of_action:
        overload_method(kind, fact.name)(
            lambda view, action: lambda view, action: compute(record(view), action)
        )
    else:
        overload_attribute(kind, fact.name)(lambda view: lambda view: compute(record(view)))


@cache
def as_view(rules: Rules, facts: GameFacts) -> Callable[[Any], Any]:
    """Compiled: from a VIEW to a value with `deadwood`, `points(card)` and so on."""
    kind, hide, record = _hiding(rules.VIEW, f"{rules.__name__.split('.')[-2]}_view")
    for fact in facts.FACTS:
        _offer(kind, record, fact)
    hiding: Callable[[Any], Any] = hide
    return hiding


_Random, as_random, _stream = _hiding(STREAM, "random")


@overload_method(_Random, "randrange", strict=False)  # type: ignore[untyped-decorator]
def _randrange(random: Any, stop: Any) -> Any:
    return lambda random, stop: below(_stream(random), stop)


@overload_method(_Random, "random", strict=False)  # type: ignore[untyped-decorator]
def _random(random: Any) -> Any:
    return lambda random: below(_stream(random), _FRACTIONS) / _FRACTIONS


@overload_method(_Random, "choice", strict=False)  # type: ignore[untyped-decorator]
def _choice(random: Any, items: Any) -> Any:
    return lambda random, items: items[below(_stream(random), len(items))]
