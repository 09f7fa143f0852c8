"""House rules, strategies and their parameters."""

from typing import NamedTuple

from engine.model.game import Strategy
from engine.model.parameters import Choice, Integer, Parameter, Switch

MEN = 9
FEWEST_MEN = 3  # with these a player flies, and with fewer has lost
MAX_TURNS = 200
MOST_TABLE_MEN = 5

HOUSE_RULES = (
    Switch(name="flying", default=True, help="A player with three men may move to any point."),
    Switch(name="repetition", default=True, help="A position's third occurrence is a draw."),
    Integer(
        name="opening",
        default=4,
        low=0,
        high=12,
        help="Turns played at random before the strategies take over. "
        "Both colours get the same opening.",
    ),
)

CLOSE = Choice(
    name="close",
    default="always",
    options=("always", "chance", "avoid"),
    help="When it closes a mill: whenever it can, only by chance, or only when it must.",
)
BLOCK = Switch(
    name="block", default=True, help="Otherwise move to where the opponent would close a mill."
)
DEPTH = Integer(name="depth", default=4, low=1, high=8, help="Turns to look ahead, both sides'.")
NODES = Integer(
    name="nodes", default=20_000, low=100, high=10_000_000, help="Positions to visit for a turn."
)
TABLES = Integer(
    name="tables",
    default=4,
    low=0,
    high=MOST_TABLE_MEN,
    help="Play perfectly once neither side has more men than this. Below 3: no endgame tables.",
)


class Weights(NamedTuple):
    men: int
    mills: int
    open_mills: int
    mobility: int


PLAIN_WEIGHTS = Weights(men=100, mills=10, open_mills=20, mobility=5)
TUNED_WEIGHTS = Weights(men=100, mills=5, open_mills=41, mobility=26)


def _weights(defaults: Weights) -> tuple[Parameter, ...]:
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


PARAMETERS = (CLOSE, BLOCK, DEPTH, NODES, TABLES, *_weights(PLAIN_WEIGHTS))
RANDOM, GREEDY, MINIMAX, CHAMPION = range(4)

STRATEGIES = (
    Strategy(
        name="random",
        summary="Any move, and after a mill any man that may be taken.",
        code=RANDOM,
        version="1",
    ),
    Strategy(
        name="greedy",
        summary="Closes a mill if it can, or else blocks one, or else moves at random.",
        code=GREEDY,
        version="1",
        parameters=(CLOSE, BLOCK),
    ),
    Strategy(
        name="minimax",
        summary="Looks a fixed number of turns ahead, with alpha-beta pruning.",
        code=MINIMAX,
        version="1",
        parameters=(DEPTH, *_weights(PLAIN_WEIGHTS)),
    ),
    Strategy(
        name="champion",
        summary="Searches ever deeper within a budget, with tuned weights and perfect endgames.",
        code=CHAMPION,
        version="1",
        parameters=(NODES, TABLES, *_weights(TUNED_WEIGHTS)),
    ),
)
