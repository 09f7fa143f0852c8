"""Plays some of a stored result's deals again before it is reused, where there is room for doubt.

A strategy in Python can change unseen: it may read a file of weights, say. And a bundle can hold
any numbers. Every result has exact sums by block of deals, so whole blocks are played and compared.
"""

import hashlib
import time
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import replace

from knocklab.games import GAMES
from knocklab.kernel.records import BLOCKS
from knocklab.lab.agreeing import disagree
from knocklab.lab.lab import Lab
from knocklab.lab.playing import finished
from knocklab.model.experiment import REVISION, Experiment, Side
from knocklab.model.measures import BLOCK_PAYOFF
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import forecast
from knocklab.play.lanes import lanes_of
from knocklab.play.progress import Progress
from knocklab.play.result import Result
from knocklab.play.simulation import Simulation, strategies_of
from knocklab.store import entries, reading, writing
from knocklab.store.entries import Entry
from knocklab.verdicts import words

# Every matchup gets one block. More follow until one of these is reached.
ENOUGH_DEALS, ENOUGH_SECONDS = 400, 2.0
FIRST_DEALS = 10  # of an imported result that takes longer than that to play whole


def sides_in_python(experiment: Experiment) -> set[str]:
    """The names of those that are loaded, with the code that the experiment names."""
    game = None if experiment.imported else GAMES.get(experiment.game)
    loaded = {(each.name, each.version) for each in game.strategies if each.python} if game else ()
    parts = (part for side in experiment.sides for part in side.parts)
    return {part.strategy for part in parts if (part.strategy, part.code_version) in loaded}


def difference(result: Result, progress: Progress, cores: Cores) -> str | None:
    """A mark that stands for the first difference, or None if the deals play as they did."""
    experiment, tallies = result.experiment, result.tallies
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
    matchups: Sequence[int] = [
        lane.same[0]
        for lane in lanes_of(experiment, detailed=True)
        if sides_in_python(experiment.cell(lane.same[0]))
    ] or range(len(deals))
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
            simulation.check_files()
            sums = simulation.sheet["cells"][BLOCK_PAYOFF.slot + block]
            if (now := [int(sums["count"]), int(sums["total"])]) != stored[matchup, block]:
                found = f"{experiment.family} {matchup} {block} {now}"
                return hashlib.sha256(found.encode()).hexdigest()[:6]
        if played >= ENOUGH_DEALS or time.monotonic() > deadline:
            break
    return None


def _revised(experiment: Experiment, mark: str) -> Experiment:
    names = sides_in_python(experiment)

    def version(side: Side) -> str:
        return f"{side.code_version}{REVISION}{mark}" if side.strategy in names else side.version

    return experiment.revised(version)


def _built_on(lab: Lab, experiment: Experiment) -> Entry | None:
    """What a run would reuse or continue, if this Knocklab could play that again."""
    if lab.database.read_only or not lab.database.exists:
        return None
    with lab.database.transaction() as connection:
        entry = entries.find(connection, experiment.id) or reading.elder(connection, experiment)
    return entry if entry and lab.status(entry.id, entry.done) != "running" else None


def as_it_plays_now(lab: Lab, experiment: Experiment, progress: Progress) -> Experiment:
    """With a new version, if a strategy in Python no longer plays what a run would build on."""
    while sides_in_python(experiment) and (entry := _built_on(lab, experiment)):
        if (mark := difference(lab.result(entry.id, brief=True), progress, lab.cores)) is None:
            break
        experiment = _revised(experiment, mark)
        progress.notices.append(words.REVISED)
    return experiment


def _plays_as_stored(lab: Lab, result: Result, progress: Progress) -> bool:
    experiment, detailed = result.experiment, len(result.lacking) < len(result.deals)
    expected = forecast(experiment, lab.cores, progress.aside(), detailed=detailed)
    is_whole = expected.is_within(ENOUGH_SECONDS) and result.status == "done"
    if not is_whole:
        experiment = experiment.but(deals=min(experiment.deals, FIRST_DEALS), until=None)
    played = finished(lab.try_out(experiment, progress.aside()))
    if disagree(lab.detailed(played) if detailed else played, lab.as_stored(result)):
        return False
    return is_whole or difference(result, progress, lab.cores) is None


def rechecked(lab: Lab, experiment: Experiment, progress: Progress) -> Experiment:
    """Ready to be run. Imported numbers that it would build on are confirmed, or thrown out."""
    experiment = as_it_plays_now(lab, experiment, progress)
    while (entry := _built_on(lab, experiment)) and entry.unchecked:
        progress.detail = "Playing some deals of an imported result again"
        is_true = _plays_as_stored(lab, lab.result(entry.id, brief=True), progress)
        progress.detail = ""
        with lab.database.transaction(write=True) as connection:
            if not (entry := entries.get(connection, entry.id)).unchecked:
                continue  # another Knocklab was quicker
            if is_true:
                entries.update(connection, entry, unchecked=False)
                continue
            writing.delete(connection, entry.number)
            writing.add_answer(connection, replace(entry, done=False, unchecked=False))
            for whole in entries.resting_on(connection, entry.id):
                entries.update(connection, whole, done=False)
        progress.notices.append(words.REFUTED.format(entry.id))
    return experiment
