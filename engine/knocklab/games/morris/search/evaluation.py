"""What a position is worth to the side to move, without looking ahead."""

from typing import Any, NamedTuple

from knocklab.games.morris.board import count_mills, neighbours
from knocklab.games.morris.moves import men_left, open_mills
from knocklab.kit import Integer, count, inline
from knocklab.model.parameters import Parameter


class Weights(NamedTuple):
    men: int
    mills: int
    open_mills: int
    mobility: int


PLAIN_WEIGHTS = Weights(men=100, mills=10, open_mills=20, mobility=5)
TUNED_WEIGHTS = Weights(men=100, mills=5, open_mills=41, mobility=26)


def weight_parameters(defaults: Weights) -> tuple[Parameter, ...]:
    counted = {
        "men": "a man, on the board or in hand",
        "mills": "a closed mill",
        "open_mills": "a point where the next move would close a mill",
        "mobility": "an empty point next to an own man",
    }
    return tuple(
        Integer(name=name, default=value, low=-50, high=150, help=f"The worth of {counted[name]}.")
        for name, value in defaults._asdict().items()
    )


@inline
def _assets(own: int, other: int, played: int, flying: bool, weights: Any) -> int:
    return int(
        weights.men * men_left(own, played)
        + weights.mills * count_mills(own)
        + weights.open_mills * count(open_mills(own, other, played, flying))
        + weights.mobility * count(neighbours(own) & ~(own | other))
    )


@inline
def evaluate(own: int, other: int, played: int, flying: bool, weights: Any) -> int:
    """`weights` is a `Weights`, or a record with its fields."""
    ours = _assets(own, other, played, flying, weights)
    return ours - _assets(other, own, played + 1, flying, weights)
