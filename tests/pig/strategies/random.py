"""The `random` strategy."""

from knocklab.kernel.jit import inline
from knocklab.kernel.records import Record
from knocklab.kernel.streams import below
from knocklab.model.strategy import Strategy

from ..rules import ROLL


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return below(stream, 2) if view.pot else ROLL


STRATEGY = Strategy(name="random", summary="Rolls or holds by lot.", version="1", choose=choose)
