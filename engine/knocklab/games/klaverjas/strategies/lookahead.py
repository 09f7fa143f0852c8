"""The scratch space of the strategies that search, and the steps that they share."""

from typing import Any

import numpy as np

from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.klaverjas.rules import STATE, apply, legal
from knocklab.games.klaverjas.solver.layouts import SEARCH
from knocklab.games.tricks.worlds import BELIEF
from knocklab.kit import Array, Integer, Record, copy_record, inline, kernel, record

BUDGET = Integer(
    name="budget",
    label="Search budget",
    default=1000,
    low=1,
    high=10_000,
    help="The most tricks that it searches for a move, in thousands.",
)


def tables_record(**own: Any) -> np.dtype[Any]:
    return record(
        **own,  # first, or Numba takes one such record for a kind of another, and warns
        search=SEARCH,
        belief=BELIEF,
        world=STATE,
        trial=STATE,
        options=np.int64,
        actions=(np.int64, TRICKS),
        merits=(np.float64, TRICKS),  # summed over the worlds so far
        outcomes=(np.float64, TRICKS),  # in the latest world
    )


def halt(tables: Array) -> None:
    tables["search"]["halted"] = True


@kernel
def list_options(view: Record, usual: int, tables: Record) -> int:
    """The usual action comes first, so that it wins ties. `tables.world` gets all that is seen."""
    tables.options = legal(view, tables.actions)
    for option in range(tables.options):
        tables.merits[option] = 0.0
        if tables.actions[option] == usual:
            tables.actions[0], tables.actions[option] = usual, tables.actions[0]
    copy_record(tables.world.seen, view)
    tables.world.seat, tables.world.hands[view.seat] = view.seat, view.hand
    tables.world.gains[0] = tables.world.gains[1] = 0
    return int(tables.options)


@inline
def try_out(tables: Record, option: int) -> Record:
    copy_record(tables.trial, tables.world)
    apply(tables.trial, tables.actions[option])
    return tables.trial


@kernel
def best_action(tables: Record) -> int:
    best = 0
    for option in range(tables.options):
        if tables.merits[option] > tables.merits[best]:
            best = option
    return int(tables.actions[best])
