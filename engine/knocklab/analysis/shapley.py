"""Shapley's shares: what each member adds to a team, averaged over all orders of joining."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import comb

from knocklab.analysis.intervals import Floats

Team = frozenset[str]


def teams(members: Sequence[str]) -> Iterator[Team]:
    """From the empty one to the whole."""
    for size in range(len(members) + 1):
        yield from map(frozenset, combinations(members, size))


def shares(members: Sequence[str], worth: Mapping[Team, Floats]) -> dict[str, Floats]:
    """They add up to the whole team's worth less the empty one's, in each element of the arrays."""
    found = {}
    for member in members:
        others = [each for each in members if each != member]
        added = (
            (worth[team | {member}] - worth[team]) / comb(len(others), len(team))
            for team in teams(others)
        )
        found[member] = sum(added, start=0 * worth[frozenset()]) / len(members)
    return found
