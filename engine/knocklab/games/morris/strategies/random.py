"""The `random` strategy."""

from knocklab.games.morris.random_moves import BY_CHANCE, simple_turn
from knocklab.kernel.jit import inline
from knocklab.kernel.records import Record
from knocklab.model.strategy import Strategy


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return simple_turn(view, BY_CHANCE, False, stream)


STRATEGY = Strategy(
    name="random",
    summary="Any move, and after a mill any man that may be taken.",
    version="1",
    choose=choose,
)
