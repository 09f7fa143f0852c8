"""Chunks as DataFrames. Apart from `chunk.py`, so that a worker starts without pandas."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import pandas as pd

from knocklab.kernel.records import BLOCK_PAYOFF, BLOCKS, CELL, KEPT_ROUND, SLOTS, SUMS, Array
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.chunk import AnyChunk, Chunk

_EMPTY = Chunk.of_sheet(0, range(0), np.zeros(0, CELL), np.zeros(0, KEPT_ROUND))


@cache
def _slot_names(game: Game) -> tuple[Array, Array]:
    """For each slot, the position of its measure and its bucket."""
    positions, buckets = np.zeros((2, SLOTS), np.int32)
    for position, measure in enumerate(game.measures.values()):
        slots = measure.slot + np.array(measure.buckets)
        positions[slots], buckets[slots] = position, measure.buckets
    return positions, buckets


def _rows(chunk: AnyChunk) -> Iterator[tuple[Array, Array, Array]]:
    """Their matchups, their cells of the sheet and their sums."""
    if isinstance(chunk, Chunk):
        yield np.full(len(chunk.cells), chunk.matchup), chunk.cells, chunk.sums
        return
    blocks = np.zeros((*chunk.blocks.shape, len(SUMS)), np.int64)
    blocks[..., 0], blocks[..., 1] = chunk.block_counts(), chunk.blocks
    for cells, sums in ((chunk.cells, chunk.tallied()), (BLOCK_PAYOFF + np.arange(BLOCKS), blocks)):
        matchups, places = np.nonzero(sums[..., 0])
        yield np.array(chunk.matchups)[matchups], cells[places], sums[matchups, places]


def tallies_of(game: Game, chunks: Sequence[AnyChunk]) -> pd.DataFrame:
    """A row for each matchup, side, measure and bucket: the form that is stored and analysed."""
    rows = (each for chunk in chunks or [_EMPTY] for each in _rows(chunk))
    matchups, cells, sums = map(np.concatenate, zip(*rows, strict=True))
    side, slot = np.divmod(cells, SLOTS)
    positions, buckets = _slot_names(game)
    return pd.DataFrame(
        {
            "matchup": matchups,
            "side": side,
            "measure": pd.Categorical.from_codes(positions[slot], pd.Index(list(game.measures))),
            "bucket": buckets[slot],
            **dict(zip(SUMS, sums.T, strict=True)),
        }
    )


def rounds_of(played: Sequence[AnyChunk], experiment: Experiment) -> pd.DataFrame:
    """A row for each single round that the chunks kept."""
    chunks = [chunk for chunk in played if isinstance(chunk, Chunk)] or [_EMPTY]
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
