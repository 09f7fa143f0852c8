"""The champion's choice under a contest's clock.

Its tables pass as an array of one: a bare record of their size costs milliseconds a call.
"""

import time

from knocklab.games.dix.strategies import champion
from knocklab.kernel.jit import kernel
from knocklab.kernel.records import Array, Record

THINKING_SECONDS = 0.05  # half of a move's time; the rest is for a busy machine
TRICKS_A_SECOND = 1_000_000  # that the solver is counted on to search: a fraction of its usual pace


@kernel
def _prepare(view: Record, params: Record, tables: Array) -> int:
    return champion.prepare(view, params, tables[0])


@kernel
def _try_world(params: Record, stream: Record, tables: Array) -> None:
    champion.try_world(params, stream, tables[0])


@kernel
def _best_action(tables: Array) -> int:
    return champion.best_action(tables[0])


def choose_in_time(view: Record, params: Record, stream: Record, tables: Array) -> int:
    deadline = time.perf_counter() + THINKING_SECONDS
    search = tables["search"]
    for _ in range(_prepare(view, params, tables)):
        left = max(deadline - time.perf_counter(), 0)
        search["tricks"], search["trick_limit"] = 0, 1 + int(left * TRICKS_A_SECOND)
        _try_world(params, stream, tables)
        if time.perf_counter() >= deadline:  # asked last, so that warming up loads the solver
            break
    return _best_action(tables)  # with no world finished, the club player's
