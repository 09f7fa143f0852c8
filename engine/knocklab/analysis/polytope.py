"""The corners of a player's best-reply polytope, in whole numbers and so without rounding.

The polytope is x >= 0 with B x <= 1, where B holds the other player's payoffs, made positive. A
corner, scaled to sum to 1, is a mix at which the other's best replies change.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Corner(NamedTuple):
    weights: tuple[int, ...]  # in proportion to the mix
    played: int  # a bit for each own choice that has weight
    replies: int  # a bit for each of the other's best replies


class Tableau(NamedTuple):
    """Row r says: determinant * basic[r] + the sum of rows[r][c] * free[c] = rows[r][-1].

    Variables are numbered with the weights first, and then the slack of each reply.
    """

    rows: list[list[int]]
    basic: list[int]
    free: list[int]
    determinant: int

    def leaving(self, column: int, own: int) -> int:
        """The row that first reaches zero as a free variable grows.

        Ties go by the lexicographic rule, which parts a degenerate corner into simple ones, and so
        bounds how many tableaux there are.
        """
        tied = [r for r, row in enumerate(self.rows) if row[column] > 0]
        for slack in (None, *range(own, own + len(self.rows))):
            if slack in self.basic:
                tied = [r for r in tied if self.basic[r] != slack]
            else:
                at = -1 if slack is None else self.free.index(slack)
                least = [tied[0]]
                for r in tied[1:]:
                    row, best = self.rows[r], self.rows[least[0]]
                    if (lead := row[at] * best[column] - best[at] * row[column]) <= 0:
                        least = [r] if lead else [*least, r]
                tied = least
            if len(tied) == 1:
                break
        return tied[0]

    def pivoted(self, at: int, column: int) -> "Tableau":
        """Every division is exact, as in Bareiss's elimination."""
        pivot_row, rows = self.rows[at], []
        pivot = pivot_row[column]
        for row in self.rows:
            if row is pivot_row:
                rows.append([*row[:column], self.determinant, *row[column + 1 :]])
                continue
            pairs, factor = zip(row, pivot_row, strict=True), row[column]
            rows.append(
                [(own * pivot - factor * other) // self.determinant for own, other in pairs]
            )
            rows[-1][column] = -factor
        basic, free = self.basic.copy(), self.free.copy()
        basic[at], free[column] = free[column], basic[at]
        return Tableau(rows, basic, free, pivot)


def whole_numbers(fractions: NDArray[Any]) -> NDArray[np.object_]:
    """Times their common denominator, as Python's unbounded integers."""
    scale = math.lcm(*(each.denominator for each in fractions.flat))
    return np.array([int(each * scale) for each in fractions.flat], object).reshape(fractions.shape)


def corners(theirs: NDArray[Any]) -> list[Corner]:
    """`theirs` holds the other player's exact payoffs: [its choice, own choice]."""
    (replies, own), whole = theirs.shape, whole_numbers(theirs)
    rows = [[*row, 1] for row in (whole - whole.min() + 1).tolist()]
    waiting = [Tableau(rows, list(range(own, own + replies)), list(range(own)), 1)]
    seen, found = {frozenset(waiting[0].basic)}, {}
    while waiting:
        tableau = waiting.pop()
        values = dict(zip(tableau.basic, (row[-1] for row in tableau.rows), strict=True))
        positive = sum(1 << variable for variable, value in values.items() if value)
        if played := positive % (1 << own):
            weights = tuple(values.get(choice, 0) for choice in range(own))
            found[positive] = Corner(weights, played, ~(positive >> own) % (1 << replies))
        for column, entering in enumerate(tableau.free):
            at = tableau.leaving(column, own)
            if (basis := frozenset(tableau.basic) ^ {entering, tableau.basic[at]}) not in seen:
                seen.add(basis)
                waiting.append(tableau.pivoted(at, column))
    return list(found.values())
