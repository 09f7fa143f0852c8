"""Optimal stopping from played rounds. It knows no cards, so a dice game can check it.

A *situation* is a cell of [group, turn, level]. A *policy* is a floor and a limit for each group
and turn, as an array [2, group, turn]: it stops above the floor up to the limit, and at level 0.
The rounds were played without stopping, with a note of what each stop would have paid.
"""

from dataclasses import dataclass

import numpy as np

from knocklab.kernel.jit import kernel
from knocklab.kernel.records import Array

PASSES, ROUGH_PASSES = 8, 2
# A step between two turns' limits must earn this many standard deviations of its group's summed
# gains. One cell's own noise is about twice that, so chance alone seldom pays for a zigzag.
STEP_PRICE = 0.03
LEAST_PRICE = 1  # and this many of one visit's gain, so that no single visit buys a step
RISING = 3  # times that price for a step up, since a limit mostly falls as the turns pass
SURE = 4  # standard errors
FEWEST_VISITS = 200  # for a group to get limits of its own


@dataclass(frozen=True)
class Rounds:
    situations: Array  # of each visit, flattened, round after round
    stop_payoffs: Array  # of each visit
    visits: Array  # how many each round has
    end_payoffs: Array  # of each round


@dataclass(frozen=True)
class Gains:
    """What stopping gains over going on under a policy, in the visits that the policy reaches."""

    visits: Array  # [group, turn, level], like the next two
    total: Array
    squares: Array
    payoff: float  # of the policy, a round, on the rounds that it was fitted to

    @property
    def deviation(self) -> float:
        """Of one visit's gain around the mean of its situation."""
        seen = self.visits > 0
        within = (self.squares[seen] - self.total[seen] ** 2 / self.visits[seen]).sum()
        return float(np.sqrt(max(within, 0) / max(self.visits.sum() - seen.sum(), 1)))


@kernel
def _go_backwards(
    situations: Array, paid: Array, visits: Array, ends: Array, stops: Array, sums: Array
) -> int:
    start, all_rounds = 0, 0
    for row in range(len(ends)):
        end = start + visits[row]
        reached = start
        while reached < end and not stops[situations[reached]]:
            reached += 1
        going_on = np.int64(ends[row])
        for visit in range(end - 1, start - 1, -1):
            situation = situations[visit]
            if visit <= reached:
                gain = paid[visit] - going_on
                sums[situation, 0] += 1
                sums[situation, 1] += gain
                sums[situation, 2] += gain * gain
            if stops[situation]:
                going_on = np.int64(paid[visit])
        all_rounds += int(going_on)
        start = end
    return all_rounds


def gains_under(rounds: Rounds, stops: Array) -> Gains:
    sums = np.zeros((stops.size, 3), np.int64)
    payoff = _go_backwards(
        rounds.situations,
        rounds.stop_payoffs,
        rounds.visits,
        rounds.end_payoffs,
        stops.ravel(),
        sums,
    )
    visits, total, squares = sums.T.reshape(3, *stops.shape).astype(np.float64)
    return Gains(visits, total, squares, payoff / len(rounds.end_payoffs))


def smoothest_best(worth: Array, price: float) -> Array:
    """The level for each turn with the highest sum of worth[turn, level], less a price a step.

    This is Viterbi's algorithm. Where a turn has few visits, its neighbours' level wins.
    """
    levels = np.arange(worth.shape[1])
    rise = levels - levels[:, None]
    steps = price * np.maximum(RISING * rise, -rise)
    ahead, following = worth[-1], []
    for row in worth[-2::-1]:
        options = ahead - steps
        following.append(options.argmax(axis=1))
        ahead = row + options[levels, following[-1]]
    path = [ahead.argmax()]
    for best in reversed(following):
        path.append(best[path[-1]])
    return np.array(path)


def stops_of(policy: Array, levels: int) -> Array:
    """For each situation, whether the policy stops there."""
    level, (floors, limits) = np.arange(levels), policy[..., None]
    return np.asarray((level == 0) | (level > floors) & (level <= limits))


def _band(total: Array, visits: Array, deviation: float) -> Array:
    """One group's floors and limits. It gets floors only if they are sure to gain."""
    turns, levels = total.shape
    price = deviation * (LEAST_PRICE + STEP_PRICE * np.sqrt(visits.sum()))
    level, up_to = np.arange(levels), total.cumsum(axis=1)
    plain = np.array([np.zeros(turns, np.int64), smoothest_best(up_to, price)])

    limits = np.full(turns, levels - 1)
    for _ in range(2):
        from_the_top = np.where(level <= limits[:, None], total, 0)[:, :0:-1].cumsum(axis=1)
        floors = levels - 1 - smoothest_best(np.pad(from_the_top, ((0, 0), (1, 0))), price)
        limits = smoothest_best(np.where(level > floors[:, None], total, 0).cumsum(axis=1), price)
    band = np.array([floors, limits]) * (floors < limits)

    change = stops_of(band, levels).astype(np.int64) - stops_of(plain, levels)
    doubt = deviation * np.sqrt(visits[change != 0].sum())
    return band if (total * change).sum() > SURE * doubt else plain


def improved(totals: Array, gains: Gains) -> Array:
    """The policy that stops where these summed gains say so, for a run with visits like those."""
    bands: list[Array] = []
    for total, visits in zip(totals, gains.visits, strict=True):
        is_thin = bands and visits.sum() < FEWEST_VISITS
        bands.append(bands[-1] if is_thin else _band(total, visits, max(gains.deviation, 1)))
    return np.stack(bands, axis=1)


def best_policy(rounds: Rounds, shape: tuple[int, int, int]) -> tuple[Array, Gains]:
    """By policy iteration: each pass stops where that beats going on as the last pass would.

    A situation is not all that there is to know, so passes can swing. Their gains are averaged.
    """
    policy = np.zeros((2, *shape[:2]), np.int64)
    tried = [(policy, gains_under(rounds, stops_of(policy, shape[2])))]
    while len(tried) < PASSES:
        totals = [gains.total for _, gains in tried[ROUGH_PASSES:] or tried[-1:]]
        policy = improved(np.mean(totals, axis=0), tried[-1][1])
        tried.append((policy, gains_under(rounds, stops_of(policy, shape[2]))))
    return max(tried, key=lambda each: each[1].payoff)
