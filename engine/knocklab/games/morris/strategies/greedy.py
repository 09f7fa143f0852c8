"""The `greedy` strategy."""

from knocklab.games.morris.random_moves import simple_turn
from knocklab.kit import Choice, Record, Strategy, Switch, kernel

CLOSE = Choice(
    name="close",
    label="Closes a mill",
    cases={"always": "mills always", "chance": "mills by chance", "avoid": "avoids mills"},
    default="always",
    options=("always", "chance", "avoid"),  # in the order of `random_moves`
    help="When it closes a mill: whenever it can, only by chance, or only when it must.",
)
BLOCK = Switch(
    name="block",
    label="Blocks mills",
    cases={"on": "blocks", "off": "never blocks"},
    default=True,
    help="Otherwise move to where the opponent would close a mill.",
)


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    return simple_turn(view, params.close, params.block, stream)


STRATEGY = Strategy(
    name="greedy",
    summary="Closes a mill if it can, or else blocks one, or else moves at random.",
    version="1",
    choose=choose,
    parameters=(CLOSE, BLOCK),
)
