"""`solved`: a knock by a table of limits, which is what the solver finds."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Protocol

import numpy as np

from knocklab.games.rummy.actions import KNOCK, TO_KNOCK
from knocklab.games.rummy.melds import loose_cards
from knocklab.kernel.bits import count
from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import inline, kernel_for
from knocklab.kernel.records import DECLINE, DEFER, Array, Record, record
from knocklab.model.experiment import Side, strategy_text
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.parameters import Integer, IntegerList, Values, with_defaults
from knocklab.model.strategy import Strategy

NAME = "solved"
MOST_DEADWOOD = 100
# A group is a number of cards from the pile that the opponents hold.
GROUP_NAMES = ("no card", "1 card", "2 cards", "3 cards or more")
GROUPS, TURNS, LEVELS = len(GROUP_NAMES), MAX_LIST_LENGTH, MOST_DEADWOOD + 1
# In gin a hand with one loose card is near gin, and one with as few points in three is not. There a
# policy has the groups of each of these hands in turn, and their parameters have these prefixes.
HANDS = {
    "": "With three or more loose cards",
    "double": "With two loose cards",
    "single": "With one loose card",
}
POLICY = record(
    floors=(np.int16, (len(HANDS) * GROUPS, TURNS)), limits=(np.int16, (len(HANDS) * GROUPS, TURNS))
)

SHIFT = Integer(
    name="shift",
    only_knock=True,
    label="Shift of the limits",
    says="shifted by {}",
    span="-10:10:2",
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
def _group_by_hand(view: Record) -> int:
    loose = count(loose_cards(view.hand ^ view.knock_discard))
    return _group(view) + GROUPS * (1 if loose == 2 else 2 if loose == 1 else 0)


@inline
def _place(view: Record, group: int) -> int:
    """In an array [group, turn, level]. The few turns beyond that are left out."""
    if view.table_turn > TURNS:
        return -1
    return int((group * TURNS + view.table_turn - 1) * LEVELS + view.deadwood)


@inline
def situation(view: Record) -> int:
    return _place(view, _group(view))


@inline
def situation_by_hand(view: Record) -> int:
    return _place(view, _group_by_hand(view))


def _names(prefix: str) -> tuple[str, str]:
    """Of a hand's floors and limits, without the number of cards held."""
    return f"{prefix}wait", prefix or "took"


def _lists(
    name: str, label: str, defaults: Sequence[tuple[int, ...] | None]
) -> Iterator[IntegerList]:
    meaning = "the most deadwood " + (
        "with which to wait for none at all" if name.endswith("wait") else "to knock with"
    )
    for group, held in enumerate(GROUP_NAMES):
        yield IntegerList(
            name=f"{name}{group}",
            only_knock=True,
            label=f"{label}, if they took {held}",
            default=defaults[group],
            low=0,
            high=MOST_DEADWOOD,
            help=f"While the opponents hold {held} from the pile: {meaning}, for each turn at the "
            "table. The last repeats.",
        )


def _policy(values: Values) -> Array:
    """A hand that has no list of its own goes by the first hand's."""
    tables = np.zeros(1, POLICY)
    for row, (prefix, held) in enumerate(product(HANDS, range(GROUPS))):
        for field, own, usual in zip(("floors", "limits"), _names(prefix), _names(""), strict=True):
            steps = np.array(values.get(f"{own}{held}") or values[f"{usual}{held}"])
            tables[field][0, row] = steps[np.minimum(np.arange(TURNS), len(steps) - 1)]
    return tables


def solved_strategy(
    rules: RummyRules,
    base: Strategy,
    limits: Sequence[tuple[int, ...]],
    *,
    sees_loose: bool = False,
) -> Strategy:
    """For one game, with the limits and the base that it has when none are given."""
    group_of = _group_by_hand if sees_loose else _group

    def solved(view: Record, params: Record, stream: Record, tables: Record) -> int:
        if rules.decision(view) != TO_KNOCK:
            return DEFER
        group, turn = group_of(view), min(view.table_turn, TURNS) - 1
        floor, limit = tables.floors[group, turn], tables.limits[group, turn]
        knocks = view.deadwood == 0 or floor < view.deadwood <= limit + params.shift
        return KNOCK if knocks else DECLINE

    lists = [
        *_lists("took", "Knock with at most", limits),
        *_lists("wait", "Wait for gin with at most", [(0,)] * GROUPS),
    ]
    for prefix, hand in list(HANDS.items())[1:] * sees_loose:
        for name, verb in zip(_names(prefix), ("wait", "knock"), strict=True):
            lists += _lists(name, f"{hand}, {verb} with at most", [None] * GROUPS)
    return Strategy(
        name=NAME,
        title="Solved knock",
        summary="Knocks by limits that `knocklab solve` finds, and leaves the rest to a base.",
        version="1",
        parameters=(SHIFT, *lists),
        choose=kernel_for(rules, solved),
        tables=_policy,
        decides=("knock",),
        base=Side(
            strategy=base.name,
            version=base.version,
            parameters=with_defaults(base.parameters, {}),
        ),
        tabled=tuple(each.name for each in lists),
    )


def solved_text(policy: Array, base: str) -> str:
    """Of the strategy that knocks by a policy, and draws and discards like `base`."""
    lists, hands = {}, np.split(policy, policy.shape[1] // GROUPS, axis=1)
    for prefix, (floors, limits) in zip(HANDS, hands, strict=False):
        waits, knocks = _names(prefix)
        for name, rows in ((knocks, limits), (waits, floors)):
            for group, row in enumerate(rows):
                if name == knocks or row.any() or f"wait{group}" in lists:
                    length = np.flatnonzero(np.diff(row)).max(initial=-1) + 2
                    lists[f"{name}{group}"] = tuple(row[:length].tolist())
    return f"{strategy_text(NAME, lists)}@{base}"
