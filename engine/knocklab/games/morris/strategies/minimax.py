"""The `minimax` strategy."""

import numpy as np

from knocklab.games.morris.search.alphabeta import Desk, new_desk, prepare, search, shuffle
from knocklab.games.morris.search.evaluation import PLAIN_WEIGHTS, weight_parameters
from knocklab.kernel.addresses import bytes_at
from knocklab.kit import Integer, Record, Strategy, inline, kernel

DEPTH = Integer(
    name="depth",
    label="Turns ahead",
    says="depth {}",
    default=4,
    low=1,
    high=8,
    help="Turns to look ahead, both sides'.",
)


@inline
def _best_turn(desk: Desk, depth: int, stream: Record) -> int:
    root = desk.searches[0].frames[0]
    shuffle(root, stream)
    search(desk, depth)
    return int(np.int64(root.best_turn))


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    desk = new_desk(bytes_at(0, 0), 0)  # no endgame tables, and no transpositions
    prepare(desk, view, params, 0)
    return _best_turn(desk, params.depth, stream)


STRATEGY = Strategy(
    name="minimax",
    summary="Looks a fixed number of turns ahead, with alpha-beta pruning.",
    version="1",
    parameters=(DEPTH, *weight_parameters(PLAIN_WEIGHTS)),
    choose=choose,
)
