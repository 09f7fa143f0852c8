"""The `champion` strategy: iterative deepening, and the endgame tables."""

import numpy as np

from knocklab.games.morris.endgames.tables import endgame_tables
from knocklab.games.morris.house_rules import MAX_TURNS, MOST_TABLE_MEN
from knocklab.games.morris.moves import after
from knocklab.games.morris.search.alphabeta import (
    INFINITY,
    MAX_DEPTH,
    UNSETTLED,
    WIN,
    Desk,
    in_tables,
    new_desk,
    prepare,
    promote,
    search,
    shuffle,
    slots_for,
    table_value,
)
from knocklab.games.morris.search.evaluation import TUNED_WEIGHTS, weight_parameters
from knocklab.kernel.addresses import bytes_at
from knocklab.kit import Array, Integer, Record, Strategy, inline, kernel, record
from knocklab.model.parameters import Values

NODES = Integer(
    name="nodes",
    label="Positions a turn",
    says="{} positions",
    span="1000,3000,10000,30000",
    default=20_000,
    low=100,
    high=10_000_000,
    help="Positions to visit for a turn.",
)
TABLES = Integer(
    name="tables",
    label="Perfect with this many men",
    says="tables to {} men",
    default=4,
    low=0,
    high=MOST_TABLE_MEN,
    help="Play perfectly once neither side has more men than this. Below 3: no endgame tables.",
)
ENDGAMES = record(endgames=np.int64, size=np.int64)  # their address


@inline
def _keep_perfect_turns(job: Record, endgames: Array) -> None:
    root, best, kept = job.frames[0], -INFINITY, 0
    for index in range(root.listed):
        own, other = after(root.own, root.other, root.turns[index])
        value = -table_value(job, endgames, own, other, 1)
        if value > best:
            best, kept = value, 0
        if value == best:
            root.turns[kept] = root.turns[index]
            kept += 1
    root.listed = kept if best == 0 else 1


@inline
def _best_turn(desk: Desk, budget: int, stream: Record) -> int:
    job = desk.searches[0]
    root = job.frames[0]
    shuffle(root, stream)
    if in_tables(job, root.own, root.other, job.played):
        # To the tables all draws are alike. Among them, press on as if there were no tables.
        _keep_perfect_turns(job, desk.endgames)
        job.table_men = 0
    job.budget = budget
    for depth in range(1, min(MAX_DEPTH, MAX_TURNS - job.played) + 1):
        if root.listed == 1:
            break
        value = search(desk, depth)
        promote(root, root.best_turn)
        if value == UNSETTLED or WIN - abs(value) <= depth:
            break
    return int(np.int64(root.turns[0]))


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    """Each turn gets a new desk, so nothing carries over and threads share only the endgames."""
    desk = new_desk(bytes_at(tables.endgames, tables.size), slots_for(params.nodes))
    prepare(desk, view, params, params.tables)
    return _best_turn(desk, params.nodes, stream)


def _tables(values: Values) -> Array:
    endgames = endgame_tables(int(str(values["tables"])))  # they last as long as the process
    return np.array([(endgames.ctypes.data, endgames.size)], ENDGAMES)


STRATEGY = Strategy(
    name="champion",
    summary="Searches ever deeper within a budget, with tuned weights and perfect endgames.",
    version="1",
    parameters=(NODES, TABLES, *weight_parameters(TUNED_WEIGHTS)),
    choose=choose,
    tables=_tables,
)
