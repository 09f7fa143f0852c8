"""Zero-sum matrix games. An entry is what the row player wins."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import LinearConstraint, linprog, minimize

from knocklab.analysis.intervals import Floats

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


def _widest_equilibrium(matrix: Floats) -> Floats:
    """One that plays every entry that any does, and beats all the others.

    A round robin's matrix always has one, by Goldman and Tucker's strict complementarity.
    """
    size = len(matrix)
    margins = np.column_stack([matrix - np.eye(size), np.ones(size)])
    solved = linprog(
        c=[*np.zeros(size), -1],
        A_ub=np.vstack([np.column_stack([matrix, np.zeros(size)]), margins]),
        b_ub=np.zeros(2 * size),
        A_eq=[[*np.ones(size), 0]],
        b_eq=[1],
    )
    assert solved.x is not None, "every matrix game has an equilibrium"
    mix = np.where(solved.x[:-1] > np.maximum(-matrix @ solved.x[:-1], TOLERANCE), solved.x[:-1], 0)
    return np.asarray(mix / mix.sum())


def nash_mix(matrix: Floats) -> Floats:
    """The equilibrium of a round robin's matrix that has the greatest entropy. There is one."""
    matrix = matrix / (float(np.abs(matrix).max()) or 1.0)
    mix = _widest_equilibrium(matrix)
    playing = mix > 0
    # The ways in which the mix can move, while all that it plays still break even against it.
    even = np.vstack([matrix[np.ix_(playing, playing)], np.ones(playing.sum())])
    ways = null_space(even, rcond=TOLERANCE)
    if ways.size == 0:
        return mix
    start, others = mix[playing], matrix[np.ix_(~playing, playing)]
    limits = np.vstack([np.eye(len(start)), -others])

    def order(step: Floats) -> tuple[float, Floats]:
        shares = np.maximum(start + ways @ step, 1e-300)
        return float(shares @ np.log(shares)), ways.T @ np.log(shares)

    within = LinearConstraint(limits @ ways, -limits @ start)
    nowhere = np.zeros(ways.shape[1])
    step = minimize(order, nowhere, jac=True, method="SLSQP", constraints=within, tol=1e-15).x
    mix[playing] = np.maximum(start + ways @ step, 0)
    return np.asarray(mix / mix.sum())


def dominates(matrix: Floats) -> NDArray[np.bool_]:
    """[i, j]: row i beats row j everywhere."""
    return np.asarray((matrix[:, None] - matrix[None] > TOLERANCE).all(axis=2))
