"""Chunks as DataFrames. Apart from `chunk.py`, so that a worker starts without pandas."""

from functools import cache

import numpy as np
import pandas as pd

from knocklab.kernel.records import CELL, KEPT_ROUND, SLOTS, SUMS, Array
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.chunk import Chunk

_EMPTY = Chunk.of_sheet(0, range(0), np.zeros(0, CELL), np.zeros(0, KEPT_ROUND))


@cache
def _slot_names(game: Game) -> tuple[Array, Array]:
    """For each slot, the position of its measure and its bucket."""
    positions, buckets = np.zeros((2, SLOTS), np.int32)
    for position, measure in enumerate(game.measures.values()):
        slots = measure.slot + np.array(measure.buckets)
        positions[slots], buckets[slots] = position, measure.buckets
    return positions, buckets


def tallies_of(game: Game, chunks: list[Chunk]) -> pd.DataFrame:
    """A row for each matchup, side, measure and bucket: the form that is stored and analysed."""
    chunks = chunks or [_EMPTY]
    lengths = [len(chunk.cells) for chunk in chunks]
    side, slot = np.divmod(np.concatenate([chunk.cells for chunk in chunks]), SLOTS)
    positions, buckets = _slot_names(game)
    sums = np.concatenate([chunk.sums for chunk in chunks])
    return pd.DataFrame(
        {
            "matchup": np.repeat([chunk.matchup for chunk in chunks], lengths),
            "side": side,
            "measure": pd.Categorical.from_codes(positions[slot], pd.Index(list(game.measures))),
            "bucket": buckets[slot],
            **dict(zip(SUMS, sums.T, strict=True)),
        }
    )


def rounds_of(chunks: list[Chunk], experiment: Experiment) -> pd.DataFrame:
    """A row for each single round that the chunks kept."""
    chunks = chunks or [_EMPTY]
    lengths = [len(chunk.kept) for chunk in chunks]
    rotations = [experiment.matchups[chunk.matchup].rotations for chunk in chunks]
    numbers = [
        chunk.deals.start * each + np.arange(len(chunk.kept))
        for chunk, each in zip(chunks, rotations, strict=True)
    ]
    deal, rotation = np.divmod(np.concatenate(numbers), np.repeat(rotations, lengths))
    kept = np.concatenate([chunk.kept for chunk in chunks])
    return pd.DataFrame(
        {
            "matchup": np.repeat([chunk.matchup for chunk in chunks], lengths),
            "deal": deal,
            "rotation": rotation,
            "payoff": kept["payoff"],
            "turns": kept["turns"],
        }
    )
