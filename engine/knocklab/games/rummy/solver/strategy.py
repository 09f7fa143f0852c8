"""`solved`: a knock by a table of limits, which is what the solver finds."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np

from knocklab.games.rummy.actions import KNOCK, TO_KNOCK
from knocklab.kernel.bits import count
from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import inline, kernel_for
from knocklab.kernel.records import DECLINE, DEFER, Array, Record
from knocklab.model.experiment import Side, strategy_text
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.parameters import Integer, IntegerList, with_defaults
from knocklab.model.strategy import Strategy

NAME = "solved"
MOST_DEADWOOD = 100
# A group is a number of cards from the pile that the opponents hold.
GROUP_NAMES = ("no card", "1 card", "2 cards", "3 cards or more")
GROUPS, TURNS, LEVELS = SHAPE = (len(GROUP_NAMES), MAX_LIST_LENGTH, MOST_DEADWOOD + 1)

SHIFT = Integer(
    name="shift",
    default=0,
    low=-50,
    high=50,
    help="Added to every limit. Above 0 it knocks sooner.",
)


class RummyRules(Rules, Protocol):
    def decision(self, view: Record, /) -> int: ...


@inline
def _group(view: Record) -> int:
    held = 0
    for seat in range(view.players):
        held |= view.taken[seat]
    return min(count(held & ~view.taken[view.seat]), GROUPS - 1)


@inline
def situation(view: Record) -> int:
    """Its place in an array of SHAPE. Few rounds outlast that, and the rest of them is left out."""
    if view.table_turn > TURNS:
        return -1
    return int((_group(view) * TURNS + view.table_turn - 1) * LEVELS + view.deadwood)


@inline
def _at(values: Array, length: int, view: Record) -> int:
    return int(np.int64(values[min(view.table_turn, length) - 1]))


@inline
def _band(view: Record, p: Record) -> tuple[int, int]:
    group = _group(view)
    if group == 0:
        return _at(p.wait0, p.wait0_length, view), _at(p.took0, p.took0_length, view)
    if group == 1:
        return _at(p.wait1, p.wait1_length, view), _at(p.took1, p.took1_length, view)
    if group == 2:
        return _at(p.wait2, p.wait2_length, view), _at(p.took2, p.took2_length, view)
    return _at(p.wait3, p.wait3_length, view), _at(p.took3, p.took3_length, view)


def _lists(name: str, defaults: Sequence[tuple[int, ...]], meaning: str) -> Iterator[IntegerList]:
    for group, held in enumerate(GROUP_NAMES):
        yield IntegerList(
            name=f"{name}{group}",
            default=defaults[group],
            low=0,
            high=MOST_DEADWOOD,
            help=f"While the opponents hold {held} from the pile: {meaning}, for each turn at the "
            "table. The last repeats.",
        )


def solved_strategy(
    rules: RummyRules, base: Strategy, limits: Sequence[tuple[int, ...]]
) -> Strategy:
    """For one game, with the limits and the base that it has when none are given."""

    def solved(view: Record, params: Record, stream: Record, tables: None) -> int:
        if rules.decision(view) != TO_KNOCK:
            return DEFER
        floor, limit = _band(view, params)
        knocks = view.deadwood == 0 or floor < view.deadwood <= limit + params.shift
        return KNOCK if knocks else DECLINE

    lists = (
        *_lists("took", limits, "the most deadwood to knock with"),
        *_lists("wait", [(0,)] * GROUPS, "the most deadwood with which to wait for none at all"),
    )
    return Strategy(
        name=NAME,
        summary="Knocks by limits that `knocklab solve` finds, and leaves the rest to a base.",
        version="1",
        parameters=(SHIFT, *lists),
        choose=kernel_for(rules, solved),
        decides=("knock",),
        base=Side(
            strategy=base.name,
            version=base.version,
            parameters=with_defaults(base.parameters, {}),
        ),
    )


def solved_text(policy: Array, base: str) -> str:
    """Of the strategy that knocks by a policy, and draws and discards like `base`."""
    lists, (floors, limits) = {}, policy
    for name, rows in (("took", limits), ("wait", floors)):
        for group, row in enumerate(rows):
            if name == "took" or row.any():
                length = np.flatnonzero(np.diff(row)).max(initial=-1) + 2
                lists[f"{name}{group}"] = tuple(row[:length].tolist())
    return f"{strategy_text(NAME, lists)}@{base}"
