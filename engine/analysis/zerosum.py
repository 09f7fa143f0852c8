"""Zero-sum matrix games. An entry is what the row player wins."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from engine.analysis.intervals import Floats

TOLERANCE = 1e-9


def minimax(matrix: Floats) -> tuple[Floats, float]:
    """The row player's safest mix, and the value that it secures."""
    rows, columns = matrix.shape
    scale = float(np.abs(matrix).max()) or 1.0
    solved = linprog(
        c=[*np.zeros(rows), -1],
        A_ub=np.column_stack([-matrix.T / scale, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*np.ones(rows), 0]],
        b_eq=[1],
        bounds=[*[(0, None)] * rows, (None, None)],
    )
    assert solved.x is not None, "every matrix game has a value"
    mix = np.where(solved.x[:-1] > TOLERANCE, solved.x[:-1], 0)
    return mix / mix.sum(), float(solved.x[-1]) * scale


def clones(matrix: Floats) -> NDArray[np.intp]:
    """For each entry of a round robin, the first one that scores the same against everybody."""
    alike = np.abs(matrix[:, None] - matrix[None]).max(axis=2) <= TOLERANCE
    return np.asarray(alike.argmax(axis=1))


def nash_mix(matrix: Floats) -> Floats:
    """An equilibrium of a round robin's matrix. Clones share one entry's weight equally."""
    original = clones(matrix)
    kept = np.unique(original)
    # Where several equilibria exist, the solver's pick must not hang on the order of the entries.
    kept = kept[np.lexsort(np.sort(matrix[np.ix_(kept, kept)], axis=1).T)]
    mix = np.zeros(len(matrix))
    mix[kept], _ = minimax(matrix[np.ix_(kept, kept)])
    return np.asarray(mix[original] / np.bincount(original)[original])


def dominates(matrix: Floats, *, strictly: bool = True) -> NDArray[np.bool_]:
    """[i, j]: row i beats row j everywhere; if not `strictly`, somewhere and is never worse."""
    lead = matrix[:, None] - matrix[None]
    better, no_worse = lead > TOLERANCE, lead >= -TOLERANCE
    return np.asarray(better.all(axis=2) if strictly else no_worse.all(axis=2) & better.any(axis=2))
