"""The players that look ahead. Among equally good turns, each picks at random."""

from engine.games.morris.moves import after
from engine.games.morris.options import MAX_TURNS, MINIMAX
from engine.games.morris.search import (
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
    slots_for,
    table_value,
)
from engine.kernel.jit import inline, kernel
from engine.kernel.records import Array, Record
from engine.kernel.streams import below


@inline
def _shuffle(root: Record, stream: Record) -> None:
    for index in range(1, root.listed):
        other = below(stream, index + 1)
        root.turns[index], root.turns[other] = root.turns[other], root.turns[index]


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
def _deepen(desk: Desk, budget: int) -> None:
    """Leaves the best turn first in the root's list."""
    job = desk.searches[0]
    root = job.frames[0]
    if in_tables(job, root.own, root.other, job.played):
        # To the tables all draws are alike. Among them, press on as if there were no tables.
        _keep_perfect_turns(job, desk.endgames)
        job.table_men = 0
    job.budget = budget
    for depth in range(1, min(MAX_DEPTH, MAX_TURNS - job.played) + 1):
        if root.listed == 1:
            return
        value = search(desk, depth)
        promote(root, root.best_turn)
        if value == UNSETTLED or WIN - abs(value) <= depth:
            return


@inline
def _best_turn(desk: Desk, view: Record, params: Record, stream: Record) -> int:
    is_minimax = params.code == MINIMAX
    prepare(desk, view, params, 0 if is_minimax else params.tables)
    root = desk.searches[0].frames[0]
    _shuffle(root, stream)
    if is_minimax:
        search(desk, params.depth)
        return int(root.best_turn)
    _deepen(desk, params.nodes)
    return int(root.turns[0])


@kernel
def searched_turn(view: Record, params: Record, stream: Record, endgames: Array) -> int:
    """Each turn gets a new desk, so nothing carries over and threads share only the tables."""
    slots = 0 if params.code == MINIMAX else slots_for(params.nodes)
    return _best_turn(new_desk(endgames, slots), view, params, stream)
