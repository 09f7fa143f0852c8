"""Each side's CPU time for one decision, from some of an experiment's deals played move by move."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from knocklab.analysis import intervals
from knocklab.kernel.records import DEFER, NOBODY, UNANSWERED
from knocklab.model.experiment import Experiment
from knocklab.play.clock import busy_seconds
from knocklab.play.simulation import Simulation

FEWEST_DEALS, MOST_DEALS = 3, 100
SECONDS_A_SIDE = 0.1


class DecisionTime(NamedTuple):
    """In seconds. It includes some microseconds for making the move."""

    strategy: str
    decisions: int
    mean: float
    low: float
    high: float


def _one_deal(cell: Experiment, deal: int, side: int) -> tuple[int, float]:
    """The decisions of one side, and the time of its moves. One in Python has as many as calls."""
    simulation = Simulation(cell, cell.sides, range(deal, deal + 1))
    simulation.go_stepwise(0)
    table, identity = simulation.table, cell.sides[side].identity
    own = [index for index, each in enumerate(cell.sides) if each.identity == identity]
    moves, calls, seconds, seat = 0, 0, 0.0, simulation.advance()
    while table["deal"] == deal:
        is_own = seat != NOBODY and table["side_at"][seat] in own
        before, started = simulation.python_calls, busy_seconds()
        seat = simulation.advance(UNANSWERED if seat == NOBODY else DEFER)
        if is_own:
            seconds += busy_seconds() - started
            moves, calls = moves + 1, calls + simulation.python_calls - before
    return calls or moves, seconds


def decision_times(experiment: Experiment) -> list[DecisionTime]:
    places = defaultdict[str, list[tuple[int, int]]](list)
    for index, matchup in enumerate(experiment.matchups):
        for side, label in enumerate(matchup.labels[:2] if experiment.players else matchup.labels):
            places[label].append((index, side))
    found = []
    for label, met in places.items():
        rows, deadline = list[tuple[int, float]](), np.inf
        for deal in range(-1, MOST_DEALS):
            if deal >= FEWEST_DEALS and busy_seconds() > deadline:
                break
            index, side = met[deal % len(met)]
            cell = experiment.cell(index).but(whole_games=False)
            rows.append(_one_deal(cell, max(deal, 0) % cell.deals, side))
            deadline = min(deadline, busy_seconds() + SECONDS_A_SIDE)
        count, total = np.array(rows[1:], np.float64).T  # the first may have had to compile
        mean, _, low, high = map(float, intervals.mean(intervals.Sums.of(count, total)))
        found.append(DecisionTime(label, int(count.sum()), mean, max(low, 0), high))
    return found
