"""The `hold` strategy."""

from knocklab.kernel.jit import kernel
from knocklab.kernel.records import Record
from knocklab.model.parameters import Integer
from knocklab.model.strategy import Strategy

from ..rules import GOAL, HOLD, ROLL

AT = Integer(name="at", default=10, low=1, high=GOAL, help="Hold once the turn is worth this.")


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return HOLD if view.pot >= params.at else ROLL


STRATEGY = Strategy(
    name="hold", summary="Holds at a sum.", version="1", parameters=(AT,), choose=choose
)
