"""A stretch of one matchup's deals, played and summed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knocklab.kernel.records import SLOTS, SUMS, Array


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
