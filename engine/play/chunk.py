"""A stretch of one matchup's deals, played and summed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd

from engine.kernel.records import CELL, KEPT_ROUND, SLOTS, SUMS, Array
from engine.model.game import Game


@dataclass(frozen=True)
class Chunk:
    matchup: int
    deals: range
    cells: Array  # the score sheet's cells that are not empty
    sums: Array  # a row for each of those, a column for each of SUMS
    kept: Array  # single rounds from the first deal on, by deal and then rotation

    @classmethod
    def of_sheet(cls, matchup: int, deals: range, sheet: Array, kept: Array) -> Self:
        cells = np.flatnonzero(sheet["count"])
        used = sheet[cells]
        return cls(matchup, deals, cells, np.column_stack([used[name] for name in SUMS]), kept)

    def mirrored(self, matchup: int) -> Self:
        """What the same two sides play in the other order: the same rounds, so none is replayed."""
        side, slot = np.divmod(self.cells, SLOTS)
        kept = self.kept.reshape(-1, 2)[:, ::-1].flatten()
        kept["payoff"] *= -1
        cells = np.where(side < 2, 1 - side, side) * SLOTS + slot
        return replace(self, matchup=matchup, cells=cells, kept=kept)


_EMPTY = Chunk.of_sheet(0, range(0), np.zeros(0, CELL), np.zeros(0, KEPT_ROUND))


def joined(chunks: Iterable[Chunk]) -> list[Chunk]:
    """One chunk a matchup, from chunks that come in deal order and leave no gap."""
    by_matchup: dict[int, list[Chunk]] = defaultdict(list)
    for chunk in chunks:
        by_matchup[chunk.matchup].append(chunk)
    return [parts[0] if len(parts) == 1 else _join(parts) for parts in by_matchup.values()]


def _join(parts: list[Chunk]) -> Chunk:
    cells, rows = np.unique(np.concatenate([part.cells for part in parts]), return_inverse=True)
    sums = np.zeros((len(cells), len(SUMS)), np.int64)
    np.add.at(sums, rows, np.concatenate([part.sums for part in parts]))
    deals = range(parts[0].deals.start, parts[-1].deals.stop)
    return Chunk(parts[0].matchup, deals, cells, sums, np.concatenate([p.kept for p in parts]))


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


def rounds_of(chunks: list[Chunk], rotations: int) -> pd.DataFrame:
    """A row for each single round that the chunks kept."""
    chunks = chunks or [_EMPTY]
    lengths = [len(chunk.kept) for chunk in chunks]
    numbers = [chunk.deals.start * rotations + np.arange(len(chunk.kept)) for chunk in chunks]
    deal, rotation = np.divmod(np.concatenate(numbers), rotations)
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
