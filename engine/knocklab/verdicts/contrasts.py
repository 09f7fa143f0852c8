"""Stored experiments beside each other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from knocklab.analysis.best import block_mean
from knocklab.games import game_of
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.parameters import as_text, by_name
from knocklab.play.result import Result
from knocklab.verdicts.words import listed


def warnings(experiments: Sequence[Experiment]) -> list[str]:
    """What makes their numbers answer different questions."""
    if len(games := dict.fromkeys(each.game for each in experiments)) > 1:
        return [f"These are different games: {listed(list(games))}."]
    aspects: dict[str, list[str]] = {"The game's version": [e.game_version for e in experiments]}
    aspects["The number of players"] = [str(each.rotations) for each in experiments]
    game = game_of(experiments[0]) if experiments and not experiments[0].imported else None
    declared = by_name(game.house_rules if game else ())
    for rule in dict.fromkeys(rule for each in experiments for rule in each.rules):
        title = declared[rule].title if rule in declared else rule
        aspects[f"The rule “{title}”"] = [
            as_text(each.rules.get(rule, "none")) for each in experiments
        ]
    versions: dict[str, list[str]] = {}
    for side in (side for each in experiments for side in each.sides):
        versions.setdefault(side.strategy, []).append(side.version)
    changed = [name for name, found in versions.items() if len(set(found)) > 1]
    if len(changed) == 1:
        aspects[f"The version of {changed[0]}"] = versions[changed[0]]
    differences = [
        f"{aspect} differs: {listed(list(dict.fromkeys(values)))}."
        for aspect, values in aspects.items()
        if len(set(values)) > 1
    ]
    # Between a league's weeks, most bots change.
    return differences + [f"The versions of {listed(changed)} differ."] * (len(changed) > 1)


def difference(one: Result, other: Result) -> pd.DataFrame:
    """`one` minus `other`, on the cells that two sweeps share, in `one`'s order.

    It is taken block by block, which is right whether they saw the same deals or other ones.
    """
    axes = [[axis and axis.key for axis in (r.experiment.x, r.experiment.y)] for r in (one, other)]
    if axes[0] != axes[1] or one.experiment.together != other.experiment.together:
        raise InputError("These sweeps have different axes, so they have no difference to draw.")
    theirs = {(each.x, each.y): index for index, each in enumerate(other.experiment.matchups)}
    shared = {
        index: theirs[each.x, each.y]
        for index, each in enumerate(one.experiment.matchups)
        if (each.x, each.y) in theirs
    }
    blocks = min(one.blocks.shape[1], other.blocks.shape[1])
    if not shared or blocks < 2:
        raise InputError("These sweeps have no played cell in common, so no difference to draw.")
    mine, matching = list(shared), list(shared.values())
    value, stderr, _, high = block_mean(one.blocks[mine, :blocks] - other.blocks[matching, :blocks])
    cells = (
        one.matchups.iloc[mine].filter(["matchup", "strategies", "x", "y"]).reset_index(drop=True)
    )
    mean = one.matchups["mean"].to_numpy()[mine] - other.matchups["mean"].to_numpy()[matching]
    half = np.asarray(high - value)
    return cells.assign(mean=mean, stderr=stderr, low=mean - half, high=mean + half)
