"""Nine Men's Morris with sets and names, slow and plain, for the bitboards to agree with."""

from itertools import pairwise
from typing import NamedTuple

from hypothesis import strategies as st

ROWS = [
    row.split()
    for row in (
        *("a7 d7 g7", "b6 d6 f6", "c5 d5 e5", "a4 b4 c4"),
        *("e4 f4 g4", "c3 d3 e3", "b2 d2 f2", "a1 d1 g1"),
        *("a1 a4 a7", "b2 b4 b6", "c3 c4 c5", "d1 d2 d3"),
        *("d5 d6 d7", "e3 e4 e5", "f2 f4 f6", "g1 g4 g7"),
    )
]
POINTS = sorted({point for row in ROWS for point in row})
LINES = [set(line) for row in ROWS for line in pairwise(row)]
NEXT_TO = {point: {other for other in POINTS if {point, other} in LINES} for point in POINTS}
WIN = 30_000


def mills(men):
    return [row for row in ROWS if men.issuperset(row)]


def in_mills(men):
    return {point for row in mills(men) for point in row}


class Position(NamedTuple):
    own: frozenset
    other: frozenset
    own_hand: int
    other_hand: int
    flying: bool = True

    @property
    def swapped(self):
        return Position(self.other, self.own, self.other_hand, self.own_hand, self.flying)

    @property
    def empty(self):
        return set(POINTS) - self.own - self.other

    def moves(self):
        if self.own_hand:
            return [(None, point) for point in self.empty]
        flies = self.flying and len(self.own) == 3
        return [(a, b) for a in self.own for b in self.empty if flies or b in NEXT_TO[a]]

    def closes(self, origin, target):
        return target in in_mills(self.own - {origin} | {target})

    def turns(self):
        """{name: the position after it}; none for a side that has lost."""
        found = {}
        for origin, target in self.moves() if len(self.own) + self.own_hand >= 3 else []:
            name = f"{origin}-{target}" if origin else target
            moved = self._replace(
                own=self.own - {origin} | {target}, own_hand=max(self.own_hand - 1, 0)
            )
            if not self.closes(origin, target):
                found[name] = moved.swapped
                continue
            for man in self.other - in_mills(self.other) or self.other:
                found[f"{name}x{man}"] = moved._replace(other=self.other - {man}).swapped
        return found

    def assets(self, weights):
        return (
            weights.men * (len(self.own) + self.own_hand)
            + weights.mills * len(mills(self.own))
            + weights.open_mills * len({b for a, b in self.moves() if self.closes(a, b)})
            + weights.mobility * sum(bool(NEXT_TO[point] & self.own) for point in self.empty)
        )

    def minimax(self, depth, weights, ply=0):
        turns = self.turns()
        if not turns:
            return ply - WIN
        if ply == depth:
            return self.assets(weights) - self.swapped.assets(weights)
        return max(-then.minimax(depth, weights, ply + 1) for then in turns.values())

    def as_json(self):
        white = self if self.own_hand == self.other_hand else self.swapped
        return {
            "white": sorted(white.own),
            "black": sorted(white.other),
            "white_in_hand": white.own_hand,
            "black_in_hand": white.other_hand,
            "flying": self.flying,
        }


START = Position(frozenset(), frozenset(), 9, 9)


@st.composite
def scattered(draw, men, flying):
    """No men in hand, and the game not yet over."""
    points, own, other = draw(st.permutations(POINTS)), draw(men), draw(men)
    position = Position(frozenset(points[:own]), frozenset(points[own:][:other]), 0, 0)
    return position._replace(flying=draw(flying))


@st.composite
def while_placing(draw):
    position, rng = START, draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 17))):
        turns = position.turns()
        position = turns[rng.choice(sorted(turns))]
    return position


def endgames(most):
    return scattered(st.integers(3, most), st.just(True)).filter(Position.turns)


positions = st.one_of(while_placing(), scattered(st.integers(3, 9), st.booleans()))
