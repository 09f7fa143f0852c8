"""`solved`: a knock by a table of limits, which is what the solver finds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from knocklab.kernel.interface import Rules
from knocklab.kernel.jit import inline, kernel_for
from knocklab.kernel.records import DECLINE, DEFER, Array, Record, record
from knocklab.model.experiment import Side, strategy_text
from knocklab.model.limits import MAX_LIST_LENGTH
from knocklab.model.parameters import Integer, IntegerList, Values, with_defaults
from knocklab.model.strategy import Strategy
from knocklab.solver.terms import DEADWOOD, LEVELS, Terms

NAME = "solved"
# A group is a number of cards from the pile that the opponents hold.
GROUP_NAMES = ("no card", "1 card", "2 cards", "3 cards or more")
GROUPS, TURNS = len(GROUP_NAMES), MAX_LIST_LENGTH
Cell = tuple[int, int, int]  # a group, a turn at the table from 1, and a level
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
    default=0,
    low=-50,
    high=50,
    help="Added to every limit.",
)


@dataclass(frozen=True, kw_only=True)
class Solvable:
    """What the solver needs of a game."""

    situation: Callable[[Record], int]  # compiled: `place_of` a view's cell
    terms: Terms = DEADWOOD
    hands: int = 1  # the kinds of hand that it tells apart
    counting: str = ""  # for a knock card: when the hand is counted
    proviso: Callable[[Values], str] = lambda _: ""  # and a limit that it cannot show, by the rules


@inline
def place_of(cell: Cell) -> int:
    """In an array [group, turn, level]. The few turns beyond that are left out."""
    group, turn, level = cell
    return -1 if turn > TURNS else (group * TURNS + turn - 1) * LEVELS + level


def _names(prefix: str) -> tuple[str, str]:
    """Of a hand's floors and limits, without the number of cards held."""
    return f"{prefix}wait", prefix or "took"


def _lists(
    terms: Terms, name: str, label: str, defaults: Sequence[tuple[int, ...] | None]
) -> Iterator[IntegerList]:
    most, ideal = terms.either("most", "least"), "none at all" if terms.is_rummy else terms.ideal
    purpose = f"with which to wait for {ideal}" if name.endswith("wait") else "to knock with"
    meaning = f"the {most} {terms.name} {purpose}"
    for group, held in enumerate(GROUP_NAMES):
        yield IntegerList(
            name=f"{name}{group}",
            only_knock=True,
            label=f"{label} with at {most}, if they took {held}",
            default=defaults[group],
            low=min(terms.best, terms.worst),
            high=max(terms.best, terms.worst),
            help=f"While the opponents hold {held} from the pile: {meaning}, for each turn at the "
            "table. The last repeats.",
        )


def _policy(terms: Terms, values: Values) -> Array:
    """A hand that has no list of its own goes by the first hand's."""
    tables = np.zeros(1, POLICY)
    for row, (prefix, held) in enumerate(product(HANDS, range(GROUPS))):
        for field, own, usual in zip(("floors", "limits"), _names(prefix), _names(""), strict=True):
            steps = terms.level(np.array(values.get(f"{own}{held}") or values[f"{usual}{held}"]))
            tables[field][0, row] = steps[np.minimum(np.arange(TURNS), len(steps) - 1)]
    return tables


def solved_strategy(
    rules: Rules,
    offer: tuple[Callable[[Record], int], int, int],
    cell: Callable[[Record], Cell],
    base: Strategy,
    limits: Sequence[tuple[int, ...]],
    terms: Terms = DEADWOOD,
    *,
    sees_loose: bool = False,
) -> Strategy:
    """For one game, with the limits and the base that it has when none are given.

    `offer` is the game's decision of a view, the knock among its decisions, and among its actions.
    """
    (decision, to_knock, knock), step = offer, terms.step

    def solved(view: Record, params: Record, stream: Record, tables: Record) -> int:
        if decision(view) != to_knock:
            return DEFER
        group, turn, level = cell(view)
        turn = min(turn, TURNS) - 1
        floor, limit = tables.floors[group, turn], tables.limits[group, turn]
        return knock if level == 0 or floor < level <= limit + step * params.shift else DECLINE

    lists = [
        *_lists(terms, "took", "Knock", limits),
        *_lists(terms, "wait", f"Wait for {terms.ideal}", [(terms.best,)] * GROUPS),
    ]
    for prefix, hand in list(HANDS.items())[1:] * sees_loose:
        for name, verb in zip(_names(prefix), ("wait", "knock"), strict=True):
            lists += _lists(terms, name, f"{hand}, {verb}", [None] * GROUPS)
    help = f"{SHIFT.help} Above 0 it knocks {terms.either('sooner', 'later')}."
    return Strategy(
        name=NAME,
        title="Solved knock",
        summary="Knocks by limits that `knocklab solve` finds, and leaves the rest to a base.",
        version="1",
        parameters=(replace(SHIFT, span=terms.shifts, help=help), *lists),
        choose=kernel_for(rules, solved),
        tables=partial(_policy, terms),
        decides=("knock",),
        base=Side(
            strategy=base.name,
            version=base.version,
            parameters=with_defaults(base.parameters, {}),
        ),
        tabled=tuple(each.name for each in lists),
    )


def solved_text(policy: Array, base: str, terms: Terms = DEADWOOD) -> str:
    """Of the strategy that knocks by a policy, and draws and discards like `base`."""
    lists, hands = {}, np.split(policy, policy.shape[1] // GROUPS, axis=1)
    for prefix, (floors, limits) in zip(HANDS, hands, strict=False):
        waits, knocks = _names(prefix)
        for name, rows in ((knocks, limits), (waits, floors)):
            for group, row in enumerate(rows):
                if name == knocks or row.any() or f"wait{group}" in lists:
                    numbers = terms.number(row)
                    length = np.flatnonzero(np.diff(numbers)).max(initial=-1) + 2
                    lists[f"{name}{group}"] = tuple(numbers[:length].tolist())
    return f"{strategy_text(NAME, lists)}@{base}"
