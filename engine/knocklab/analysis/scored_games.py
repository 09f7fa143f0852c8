"""Games as a score sheet has them: a game has sides, and a side has people and a score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knocklab.analysis.intervals import Floats
from knocklab.analysis.ratings import groups

SEATS_AT_ONCE = 200_000  # a long file's working arrays would not fit in memory together

NOBODY = -1

Integers = NDArray[np.int64]
Values = NDArray[Any]  # by row, in as few bytes as will do
People = list[list[Values]]  # by side and partner: the place among the names, or NOBODY


def against_nothing(margins: Values) -> list[Values]:
    """The scores of two sides, of which only the difference is known."""
    return [margins, np.broadcast_to(np.float32(0), len(margins))]


def agreement(ours: list[Values], theirs: list[Values]) -> float:
    """Of two kinds of score for the same rows: 1 if they order the sides alike, -1 if opposite."""
    one, other = (np.array([side[:10_000] for side in it], float) for it in (ours, theirs))
    # With a row for each person, neighbours are mostly of one game.
    axis = int(len(one) == 1)
    signs = np.nan_to_num(np.sign(np.diff(one, axis=axis) * np.diff(other, axis=axis)))
    return float(signs.sum() / max(np.abs(signs).sum(), 1))


def fingerprints(columns: list[Values], rows: Values) -> Values:
    """For each of the rows that are flagged. Those that agree in all columns get the same one."""
    found, end = np.empty(rows.sum(), np.uint64), 0
    for start in range(0, len(rows), SEATS_AT_ONCE):
        part = slice(start, min(start + SEATS_AT_ONCE, len(rows)))
        cells = pd.DataFrame({at: it[part][rows[part]] for at, it in enumerate(columns)})
        found[end : (end := end + len(cells))] = pd.util.hash_pandas_object(cells, index=False)
    return found


def seats_in(game: Values, side: Values, rows: Values) -> Values:
    """[side, partner, game]: a row, or -1. `game` has a key for each row that is flagged."""
    order = np.lexsort((side := np.nan_to_num(side[rows], nan=-1), game)).astype(np.int32)
    opens_game, opens_side = (np.append(True, np.diff(it[order]) != 0) for it in (game, side))
    opens_side |= opens_game
    game, place = (it.cumsum(dtype=np.int32) - 1 for it in (opens_game, opens_side))
    partner = np.arange(len(order), dtype=np.int32)
    partner -= np.maximum.accumulate(partner * opens_side)
    place -= np.maximum.accumulate(place * opens_game)
    found = np.full((place.max() + 1, partner.max() + 1, game.max() + 1), -1, np.int32)
    found[place, partner, game] = np.flatnonzero(rows).astype(np.int32)[order]
    return found


@dataclass(frozen=True)
class Batch:
    """Some of the games, as [seat, game]. Empty seats come last."""

    people: Integers
    sides: Integers
    scores: Floats
    counts: Integers  # by game: how often it was played

    @cached_property
    def taken(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.scores)

    @cached_property
    def shares(self) -> Floats:
        """What each seat is of its side: 1 alone, ½ with a partner, 0 if it is empty."""
        sizes = np.array([((self.sides == own) & self.taken).sum(axis=0) for own in self.sides])
        return np.asarray(self.taken / np.maximum(sizes, 1))

    def centred(self, values: Floats) -> Floats:
        """Less the game's mean over its sides. An empty seat has 0."""
        values = np.where(self.taken, values, 0)
        mean = (self.shares * values).sum(axis=0) / self.shares.sum(axis=0)
        return np.asarray((values - mean) * self.taken)


class Duels(NamedTuple):
    """Two opponents in a game, the earlier name first, and what it won from the other."""

    first: Integers
    second: Integers
    margins: Floats
    counts: Integers


@dataclass(frozen=True)
class Games:
    names: list[str]
    people: People
    scores: list[Values]  # by side. The highest wins
    counts: Values  # how many such games there were. 0 leaves the row out
    days: Values | None = None  # since 1970

    @property
    def _seats(self) -> list[Values]:
        return [person for side in self.people for person in side]

    def only(self, rows: NDArray[np.bool_]) -> Self:
        return replace(self, counts=self.counts * rows)

    def _rows(self, rows: Values, scores: list[Values], counts: Values) -> Self:
        people = [[person[rows] for person in side] for side in self.people]
        days = None if self.days is None else self.days[rows]
        return replace(self, people=people, scores=scores, counts=counts, days=days)

    def from_counts(self) -> Self:
        """From rows of two sides whose three scores are the first's wins, losses and draws."""
        counts = np.concatenate([each * (self.counts > 0) for each in self.scores])
        results, rows = np.divmod(
            played := np.flatnonzero(counts).astype(np.int32), len(self.counts)
        )
        return self._rows(
            rows, against_nothing(np.array([1, -1, 0], np.float32)[results]), counts[played]
        )

    def gathered(self, rows: Values) -> Self:
        """From rows of one side. rows[side, partner, game] is -1 for an empty seat."""
        people = [
            [np.where(at < 0, NOBODY, person[at]) for at in members for person in self.people[0]]
            for members in rows
        ]
        first = self._rows(rows[0, 0], list(self.scores[0][rows[:, 0]]), self.counts[rows[0, 0]])
        return replace(first, people=people)

    def by_order(self) -> Self:
        """A side's score becomes its place, counted from the last. Ties share their places."""
        if len(self.scores) == 2:
            margins = np.sign(self.scores[0] - self.scores[1]).astype(np.float32, copy=False)
            return replace(self, scores=against_nothing(margins))
        is_there = [np.max(side, axis=0) != NOBODY for side in self.people]
        places = pd.DataFrame(np.where(is_there, self.scores, np.nan).T).rank(axis=1)
        return replace(self, scores=list(places.to_numpy(np.float32).T))

    @property
    def has_a_name_twice(self) -> NDArray[np.bool_]:
        found = np.zeros(len(self.counts), bool)
        for rows in self._slices():
            seated = np.sort([person[rows] for person in self._seats], axis=0)
            found[rows] = ((seated[1:] == seated[:-1]) & (seated[1:] != NOBODY)).any(axis=0)
        return found

    def _slices(self) -> list[slice]:
        step = SEATS_AT_ONCE // len(self._seats) + 1
        return [slice(start, start + step) for start in range(0, len(self.counts), step)]

    def batches(self) -> Iterator[Batch]:
        seats = np.repeat(range(len(self.people)), list(map(len, self.people)))
        for rows in self._slices():
            if not (kept := self.counts[rows] > 0).any():
                continue
            people = np.array([it[rows] for it in self._seats]).compress(kept, 1).astype(np.int64)
            scores = np.array([self.scores[it][rows] for it in seats], float).compress(kept, 1)
            sides = np.broadcast_to(seats[:, None], people.shape)
            if (empty := people == NOBODY).any():
                order = empty.argsort(axis=0, kind="stable")[: (~empty).sum(axis=0).max()]
                parts = people * ~empty, sides, np.where(empty, np.nan, scores)
                people, sides, scores = (np.take_along_axis(it, order, axis=0) for it in parts)
            yield Batch(people, sides, scores, self.counts[rows][kept].astype(np.int64))

    def duels(self) -> Iterator[Duels]:
        for batch in self.batches():
            for seat in range(len(batch.people) - 1):
                later = slice(seat + 1, None)
                meet = (batch.sides[later] != batch.sides[seat]) & batch.taken[later]
                own, other = batch.people[seat], batch.people[later]
                margins = (batch.scores[seat] - batch.scores[later]) * np.sign(other - own)
                counts = np.broadcast_to(batch.counts, meet.shape)
                parts = np.minimum(own, other), np.maximum(own, other), margins, counts
                yield Duels(*(part[meet] for part in parts))

    @cached_property
    def most_seats(self) -> int:
        if len(self._seats) == 2:
            return 2
        return max((len(batch.people) for batch in self.batches()), default=0)

    def groups(self) -> list[list[int]]:
        """Of those who played: the ones that no chain of games links, the largest first."""
        size = len(self.names)
        links = np.zeros(size * size, np.int64)
        for batch in self.batches():
            np.add.at(links, (batch.people[0] * size + batch.people)[batch.taken], 1)
        played = links.reshape(size, size).sum(axis=0)
        found = groups(np.argwhere(links.reshape(size, size)), size)
        found.sort(key=lambda group: (-len(group), -played[group].sum(), group))
        return [group for group in found if len(group) > 1]

    def among(self, group: list[int]) -> Self:
        """Without the other groups, and their names."""
        if len(group) == len(self.names):
            return self
        places = np.full(len(self.names) + 1, NOBODY, np.int16)
        places[group] = range(len(group))
        people = [[places[person] for person in side] for side in self.people]
        is_ours = np.max([person for side in people for person in side], axis=0) != NOBODY
        return replace(self.only(is_ours), names=[self.names[it] for it in group], people=people)

    def records(self) -> Integers:
        """[wins, draws, losses; person]. To share the best score with another side is a draw."""
        found = np.zeros(3 * (size := len(self.names)), np.int64)
        for batch in self.batches():
            best = batch.scores == np.nanmax(batch.scores, axis=0)
            is_shared = (batch.shares * best).sum(axis=0) > 1.5
            cells = np.where(best, is_shared, 2) * size + batch.people
            np.add.at(found, cells.ravel(), (batch.counts * batch.taken).ravel())
        return found.reshape(3, size)
