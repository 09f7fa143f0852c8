"""Plays some of a result's deals again, since a strategy in Python can change unseen.

It may read a file of weights, say. Every result has exact sums by block of deals, kept rounds or
not, so whole blocks are played again and compared.
"""

import hashlib
import time
from concurrent.futures import CancelledError

from knocklab.games import GAMES
from knocklab.kernel.records import BLOCKS
from knocklab.model.experiment import REVISION, Experiment, Side
from knocklab.model.measures import BLOCK_PAYOFF
from knocklab.play.executors.cores import Cores
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.runner import lanes_of
from knocklab.play.simulation import Simulation, strategies_of

# Every matchup gets one block. More follow until one of these is reached.
ENOUGH_DEALS, ENOUGH_SECONDS = 400, 2.0


def sides_in_python(experiment: Experiment) -> set[str]:
    """The names of those that are loaded, with the code that the experiment names."""
    game = None if experiment.imported else GAMES.get(experiment.game)
    loaded = {(each.name, each.version) for each in game.strategies if each.python} if game else ()
    parts = (part for side in experiment.sides for part in side.parts)
    return {part.strategy for part in parts if (part.strategy, part.code_version) in loaded}


def difference(result: Result, progress: Progress, cores: Cores | None = None) -> str | None:
    """A mark that stands for the first difference, or None if the deals play as they did."""
    experiment, tallies, cores = result.experiment, result.tallies, cores or Cores()
    if not sides_in_python(experiment):
        return None
    rows = tallies[(tallies["measure"] == BLOCK_PAYOFF.name) & (tallies["side"] == 0)]
    stored = {(m, b): [n, t] for m, b, n, t in rows[["matchup", "bucket", "count", "total"]].values}
    if cores.limit_for(strategies_of(experiment)) is None:
        return _first_difference(experiment, stored, result.deals, progress)
    return cores.guarding(progress, _first_difference, experiment, stored, result.deals)


def _first_difference(
    experiment: Experiment,
    stored: dict[tuple[int, int], list[int]],
    deals: list[int],
    progress: Progress | None = None,
) -> str | None:
    matchups = [
        lane.same[0]
        for lane in lanes_of(experiment)
        if sides_in_python(experiment.cell(lane.same[0]))
    ]
    played, deadline = 0, time.monotonic() + ENOUGH_SECONDS
    for block in range(BLOCKS):
        for matchup in (each for each in matchups if (each, block) in stored):
            cell = experiment.cell(matchup)
            simulation = Simulation(cell, cell.sides, range(0))
            for deal in range(block, deals[matchup], BLOCKS):
                if progress and progress.cancelled:
                    raise CancelledError
                simulation.table["deal"], simulation.table["end_deal"] = deal, deal + 1
                simulation.advance()
                played += 1
            sums = simulation.sheet["cells"][BLOCK_PAYOFF.slot + block]
            if (now := [int(sums["count"]), int(sums["total"])]) != stored[matchup, block]:
                found = f"{experiment.family} {matchup} {block} {now}"
                return hashlib.sha256(found.encode()).hexdigest()[:6]
        if played >= ENOUGH_DEALS or time.monotonic() > deadline:
            break
    return None


def revised(experiment: Experiment, mark: str) -> Experiment:
    names = sides_in_python(experiment)

    def version(side: Side) -> str:
        return f"{side.code_version}{REVISION}{mark}" if side.strategy in names else side.version

    return experiment.revised(version)
