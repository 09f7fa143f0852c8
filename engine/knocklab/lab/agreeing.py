"""Whether two copies of one answer have the same numbers."""

import json
from collections.abc import Iterator

import numpy as np

from knocklab.kernel.records import SUMS
from knocklab.model.errors import InputError
from knocklab.model.measures import PAYOFF
from knocklab.play.estimates import TALLY, is_brief
from knocklab.play.result import Result
from knocklab.store.entries import Entry


def disagree(one: Result, other: Result) -> bool:
    """On the single rounds that both kept, or on the sums of matchups with equally many deals."""
    assert one.kept is not None
    assert other.kept is not None
    if len(one.kept) and len(other.kept):
        both = one.kept.merge(other.kept, on=["matchup", "deal", "rotation"])
        if ((both["payoff_x"] != both["payoff_y"]) | (both["turns_x"] != both["turns_y"])).any():
            return True
    level = np.flatnonzero(np.equal(one.deals, other.deals))
    if one.status == other.status == "done" and one.id == other.id and len(level) < len(one.deals):
        return True

    def sums(result: Result) -> set[tuple[object, ...]]:
        rows = result.tallies[result.tallies["matchup"].isin(level)]
        rows = rows[~rows["measure"].isin([*one.unmeasured, *other.unmeasured])]
        rows = rows[is_brief(rows) | ~rows["matchup"].isin([*one.lacking, *other.lacking])]
        if result.experiment.imported:  # the first release tallied the first side alone
            rows = rows[(rows["side"] == 0) & (rows["measure"] == PAYOFF.name)]
        return set(rows[[*TALLY, *SUMS]].itertuples(index=False, name=None))

    return sums(one) != sums(other)


def _numbers(value: object) -> Iterator[float]:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value) if key != "request"]
    if isinstance(value, list):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield value


def found_otherwise(one: Entry, other: Entry) -> bool:
    """By the numbers in their bodies: a strategy's name may be spelled in several ways."""
    first, second = (list(_numbers(json.loads(each.body))) for each in (one, other))
    same = len(first) == len(second) and np.allclose(first, second, equal_nan=True)
    return one.kind != other.kind or (one.done and other.done and not same)


def other_numbers(id: str) -> InputError:
    return InputError(
        f"This store has {id} with other numbers, so nothing was imported. One of the two was "
        "edited, or played by a strategy that does not repeat itself. To take the bundle's "
        "numbers, delete the stored answer first or name another store."
    )
