"""The `random` strategy."""

from knocklab.games.morris.random_moves import BY_CHANCE, simple_turn
from knocklab.kit import Record, Strategy, inline


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return simple_turn(view, BY_CHANCE, False, stream)


STRATEGY = Strategy(
    name="random",
    summary="Any move, and after a mill any man that may be taken.",
    version="1",
    choose=choose,
)
