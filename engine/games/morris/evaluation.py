"""What a position is worth to the side to move, without looking ahead."""

from typing import Any

from engine.games.morris.board import count_mills, neighbours
from engine.games.morris.moves import men_left, open_mills
from engine.kernel.bits import count
from engine.kernel.jit import inline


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
