"""The share of its decisions that a user's strategy makes itself, rather than its base."""

import numpy as np

from knocklab.analysis import intervals
from knocklab.games import find_game
from knocklab.kernel.records import DEFER, MAX_ACTIONS, NOBODY, UNANSWERED
from knocklab.model.experiment import Experiment
from knocklab.model.study import Figure
from knocklab.model.text import strategy_of
from knocklab.play.simulation import Simulation

DEALS = 40


def _one_deal(cell: Experiment, deal: int, side: int) -> tuple[int, int]:
    """The side's decisions that had more than one legal action, and those that it made itself."""
    simulation = Simulation(cell, cell.sides, range(deal, deal + 1))
    simulation.go_stepwise(0)
    table, rules, actions = simulation.table, simulation.game.rules, np.empty(MAX_ACTIONS, np.int64)
    counts, seat = np.zeros(2, np.int64), simulation.advance()
    while table["deal"] == deal:
        if seat == NOBODY:
            seat = simulation.advance(UNANSWERED)
            continue
        view = rules.observe(table["state"], seat)
        has_choice = table["side_at"][seat] == side and rules.legal(view, actions) > 1
        before, seat = simulation.decided(side), simulation.advance(DEFER)
        after = simulation.decided(side)
        counts += has_choice * (np.subtract(after, before) if after and before else 1)
    return int(counts[0]), int(counts[1])


def own_shares(experiment: Experiment, played: list[int]) -> dict[str, Figure]:
    """By label, from first deals of a tournament. `played` has the count of each matchup's."""
    game, found = find_game(experiment.game), {}
    for index, side in enumerate(experiment.sides):
        if strategy_of(game, side).is_built_in:
            continue
        met = [(n, it.index(index)) for n, it in enumerate(experiment.pairs) if index in it]
        places = ((deal, *met[deal % len(met)]) for deal in range(DEALS))
        rows = [
            _one_deal(experiment.cell(matchup).but(whole_games=False), deal, seated)
            for deal, matchup, seated in places
            if deal < played[matchup]
        ]
        count, total = np.array(rows, np.float64).reshape(-1, 2).T
        share, _, low, high = map(float, intervals.rate(intervals.Sums.of(count, total)))
        if not np.isnan(low):
            found[side.label] = Figure(share, low, high)
    return found
