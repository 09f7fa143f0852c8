"""What a round's payoff is worth in the game: the chance to reach the target first."""

import numpy as np

from knocklab.kit import Array, Record, inline, kernel

MOST_NEEDED = 100  # further from the target, it plays as at the start of a game to 100
USUAL_PAYOFF = 25
# By the points that the player needs, and those that the opponent needs.
WIN_CHANCES = (np.float32, (MOST_NEEDED + 1, MOST_NEEDED + 1))


@kernel
def solve_race(wins: Array, losses: Array, chances: Array) -> None:
    """From the share of decided rounds that are won, and lost, by each number of points."""
    chances[0, :], chances[1:, 0] = 1, 0
    for mine in range(1, MOST_NEEDED + 1):
        for theirs in range(1, MOST_NEEDED + 1):
            chance = 0.0
            for gain in range(1, MOST_NEEDED + 1):
                chance += wins[gain] * chances[max(mine - gain, 0), theirs]
                chance += losses[gain] * chances[mine, max(theirs - gain, 0)]
            chances[mine, theirs] = chance


@inline
def needed(view: Record, seat: int, params: Record) -> int:
    return min(view.target - view.totals[seat], MOST_NEEDED) if params.score else MOST_NEEDED


@inline
def _chance_after(chances: Array, mine: int, theirs: int, payoff: int) -> float:
    return float(chances[max(mine - max(payoff, 0), 0), max(theirs + min(payoff, 0), 0)])


@kernel
def stake(chances: Array, mine: int, theirs: int, payoff: int) -> float:
    """The gain in the chance to win, scaled so that it is about the payoff in an open game."""
    won = _chance_after(chances, mine, theirs, USUAL_PAYOFF)
    lost = _chance_after(chances, mine, theirs, -USUAL_PAYOFF)
    gain = _chance_after(chances, mine, theirs, payoff) - chances[mine, theirs]
    return float(2 * USUAL_PAYOFF * gain / (won - lost))
