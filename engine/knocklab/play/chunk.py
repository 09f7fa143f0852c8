"""A stretch of deals, played and summed: of one matchup, or of all the matchups of a pass."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from knocklab.kernel.records import BLOCKS, PAYOFF, SLOTS, SUMS, TABLE_SIDE, TURNS, WON, Array

Matchups = int | tuple[int, ...]  # one, or those of a pass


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

    @property
    def spans(self) -> dict[int, range]:
        return {self.matchup: self.deals}

    def mirrored(self, matchup: int) -> Self:
        """What the same two sides play in the other order: the same rounds, so none is replayed."""
        side, slot = np.divmod(self.cells, SLOTS)
        kept = self.kept.reshape(-1, 2)[:, ::-1].flatten()
        kept["payoff"] *= -1
        cells = np.where(side < 2, 1 - side, side) * SLOTS + slot
        return replace(self, matchup=matchup, cells=cells, kept=kept)


@dataclass(frozen=True)
class BriefChunk:
    """A pass's. It has the sums behind headlines and rankings, and no details."""

    matchups: tuple[int, ...]
    deals: range
    played: Array  # by matchup: how many of the deals count for it, which are the first
    # [matchup, figure, sum], of the turns and then each side's payoff and rounds won: the total,
    # and the squares by round and by deal.
    sums: Array
    blocks: Array  # [matchup, block]: the first side's payoff

    @property
    def spans(self) -> dict[int, range]:
        counts = zip(self.matchups, self.played.tolist(), strict=True)
        return {matchup: self.deals[:count] for matchup, count in counts if count}

    @property
    def sides(self) -> int:
        return int(self.sums.shape[1] // 2)

    @property
    def cells(self) -> Array:
        """Those of a score sheet that its figures stand for."""
        own = (side * SLOTS + slot for side in range(self.sides) for slot in (PAYOFF, WON))
        return np.array([TABLE_SIDE * SLOTS + TURNS, *own])

    def tallied(self) -> Array:
        """[matchup, figure, SUMS]. Each deal has a round for each side."""
        sides, (total, squares, by_deal) = self.sides, self.sums.transpose(2, 0, 1)
        count = np.broadcast_to(sides * self.played[:, None], total.shape)
        return np.stack(
            [count, total, squares, sides * count, sides * total, by_deal, sides * count], axis=2
        )

    def block_counts(self) -> Array:
        """[matchup, block], of rounds."""
        before = (np.arange(BLOCKS) - self.deals.start) % BLOCKS
        return np.asarray(self.sides * ((self.played[:, None] - before + BLOCKS - 1) // BLOCKS))

    def without(self, matchups: Collection[int]) -> Self:
        if not matchups:
            return self
        counts = ~np.isin(self.matchups, list(matchups))
        sums, blocks = self.sums * counts[:, None, None], self.blocks * counts[:, None]
        return replace(self, played=self.played * counts, sums=sums, blocks=blocks)

    def then(self, later: Self) -> Self:
        return replace(
            self,
            deals=range(self.deals.start, later.deals.stop),
            played=self.played + later.played,
            sums=self.sums + later.sums,
            blocks=self.blocks + later.blocks,
        )


AnyChunk = Chunk | BriefChunk


class Batch:
    """Gathers chunks that come in deal order and leave no gap."""

    def __init__(self, chunks: Iterable[AnyChunk] = ()) -> None:
        self._parts: dict[int, list[Chunk]] = defaultdict(list)
        self._briefs: dict[int, BriefChunk] = {}  # by their first matchup; too large to pile up
        self.add(chunks)

    def add(self, chunks: Iterable[AnyChunk]) -> None:
        for chunk in chunks:
            if isinstance(chunk, Chunk):
                self._parts[chunk.matchup].append(chunk)
            else:
                earlier = self._briefs.get(chunk.matchups[0])
                self._briefs[chunk.matchups[0]] = earlier.then(chunk) if earlier else chunk

    def joined(self) -> list[AnyChunk]:
        """Each matchup is in one of them."""
        whole = (parts[0] if len(parts) == 1 else _join(parts) for parts in self._parts.values())
        return [*whole, *self._briefs.values()]


def deals_in(chunks: Iterable[AnyChunk]) -> dict[int, range]:
    return {matchup: deals for chunk in chunks for matchup, deals in chunk.spans.items()}


def lacking_in(chunks: Iterable[AnyChunk]) -> dict[int, range]:
    """By matchup: the deals that have no details."""
    return deals_in(chunk for chunk in chunks if isinstance(chunk, BriefChunk))


def _join(parts: list[Chunk]) -> Chunk:
    cells, rows = np.unique(np.concatenate([part.cells for part in parts]), return_inverse=True)
    sums = np.zeros((len(cells), len(SUMS)), np.int64)
    np.add.at(sums, rows, np.concatenate([part.sums for part in parts]))
    deals = range(parts[0].deals.start, parts[-1].deals.stop)
    return Chunk(parts[0].matchup, deals, cells, sums, np.concatenate([p.kept for p in parts]))
