"""The solver, for people: the exact value of each legal card."""

import numpy as np

from knocklab.games.klaverjas.deck import LAST_TRICK, action_of, worth
from knocklab.games.klaverjas.rules import allowed, apply
from knocklab.games.klaverjas.solver.layouts import SEARCH, UNLIMITED, lay_out
from knocklab.games.klaverjas.solver.solving import solve_for
from knocklab.kernel.records import MAX_PAYOFF
from knocklab.kit import NOBODY, Array, Record, count, kernel, members


def new_searches() -> Array:
    """One search, in an array: Numba copies a bare record at each call from Python."""
    return np.zeros(1, SEARCH)


@kernel
def value_of(searches: Array, state: Record, bare: bool) -> int:
    """Team 0's score less team 1's under best play. If bare, the same in card points alone."""
    searches[0].budget = UNLIMITED
    lay_out(searches[0], state, count(state.hands[state.seat]), bare)
    return solve_for(searches[0], state, 0, 0, -MAX_PAYOFF)


def card_values(state: Record, *, bare: bool = False) -> dict[int, int]:
    """For each legal card, the value after it. If bare, the card points that team 0 ends with."""
    if state["seat"] == NOBODY:
        return {}
    seen, searches, values = state["seen"], new_searches(), {}
    left = worth(int(np.bitwise_or.reduce(state["hands"]) | seen["trick"]))
    in_all = int(seen["points"].sum()) + left + LAST_TRICK
    for card in members(allowed(state["hands"][state["seat"]], seen["duties"])):
        after = np.array([state])[0]
        apply(after, action_of(card))
        value = value_of(searches, after, bare)
        values[card] = (in_all + value) // 2 if bare else value
    return values
