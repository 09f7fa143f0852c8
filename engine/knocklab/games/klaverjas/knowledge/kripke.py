"""The Kripke model at any point of a deal, by counting.

A world deals the unplayed cards so that every play so far was legal. A seat cannot tell two worlds
apart if it holds the same hand in both. Cards that the same seats may hold, and that a question
treats alike, form a *kind*. Only a hand's *shape*, its number of each kind, then matters.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from math import comb
from typing import Self

import numpy as np

from knocklab.games.klaverjas.deck import ALL_CARDS, promoted
from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.tricks import SEATS
from knocklab.kit import Array, Record, members

_CARDS = SEATS * TRICKS
_CHOOSE = np.array([[comb(n, k) for k in range(_CARDS + 1)] for n in range(_CARDS + 1)])


@dataclass(frozen=True)
class Fact:
    """That a seat holds at least one of these cards, or else none of them."""

    seat: int
    cards: int
    holds: bool
    words: str = field(default="", compare=False)  # for the cards: "hearts", "the A♠"


@dataclass(frozen=True)
class Holder:
    """Who has this one card. To know that is to know it of some seat."""

    cards: int
    words: str = field(default="", compare=False)


@dataclass(frozen=True)
class Knows:
    seat: int
    that: "Fact | Holder | Knows"
    holds: bool = True  # False: it does not know
    whether: bool = False  # knowing that it is false will do too

    def given(self, true: int, worlds: int) -> bool:
        """Whether this is so, if `that` is true in so many of the seat's worlds."""
        return (true == worlds or (self.whether and not true)) == self.holds


Statement = Fact | Knows


@dataclass(frozen=True)
class Model:
    """All of it is common knowledge."""

    possible: tuple[int, ...]  # by seat: the cards that it may hold
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, seen: Record) -> Self:
        unplayed = promoted(ALL_CARDS, seen["trump"]) & ~int(seen["gone"])
        players = seen["players"][: seen["played"]].tolist()
        return cls(
            tuple(unplayed & ~lacks for lacks in seen["lacks"].tolist()),
            tuple(TRICKS - players.count(seat) for seat in range(SEATS)),
        )

    @property
    def unplayed(self) -> int:
        return self.possible[0] | self.possible[1] | self.possible[2] | self.possible[3]

    def count(self) -> int:
        """All the worlds, as someone who sees no hand would have to count them."""
        shapes = _Shapes(self, 0)
        return sum(
            int(_hands(shapes.totals, shape)) * int(shapes.worlds(0, shape, 1).sum())
            for shape in shapes.of(0)
        )

    def share(self, seat: int, hand: int, statement: Statement | Holder) -> tuple[int, int]:
        """In how many of the seat's worlds the statement is true, and how many it has."""
        shapes = _Shapes(self, subject_of(statement).cards)
        return shapes.share(seat, shapes.shape(hand), statement)


def subject_of(statement: Statement | Holder) -> Fact | Holder:
    return subject_of(statement.that) if isinstance(statement, Knows) else statement


def _hands(totals: Array, shapes: Array) -> Array:
    return np.asarray(_CHOOSE[totals, shapes].prod(axis=-1))


class _Shapes:
    def __init__(self, model: Model, asked: int) -> None:
        kinds: dict[tuple[int, ...], int] = defaultdict(int)
        for card in members(model.unplayed):
            kinds[tuple(cards >> card & 1 for cards in (*model.possible, asked))] |= 1 << card
        self._sizes, self._kinds = model.sizes, list(kinds.values())
        *self._may_hold, self._asked = np.array(list(kinds), int).reshape(-1, SEATS + 1).T
        self.totals = self.shape(model.unplayed)
        self.of, self._truths = cache(self._list), cache(self._judge)

    def shape(self, hand: int) -> Array:
        return np.array([(hand & kind).bit_count() for kind in self._kinds], int)

    def _list(self, seat: int) -> Array:
        shapes: Sequence[tuple[int, ...]] = [()]
        for most in self.totals * self._may_hold[seat]:
            longer = ((*shape, more) for shape, more in product(shapes, range(most + 1)))
            shapes = [shape for shape in longer if sum(shape) <= self._sizes[seat]]
        return np.array([shape for shape in shapes if sum(shape) == self._sizes[seat]], int)

    def worlds(self, seat: int, shape: Array, other: int) -> Array:
        """With one hand of this shape at the seat: the worlds for each shape of the other seat."""
        left, shapes = self.totals - shape, self.of(other)
        third, fourth = set(range(SEATS)) - {seat, other}
        to_third, to_fourth = self._may_hold[third], self._may_hold[fourth]
        rest = np.maximum(left - shapes, 0)
        room = self._sizes[third] - rest @ (to_third & 1 - to_fourth)
        fits = (room >= 0) & (rest @ (1 - (to_third | to_fourth)) == 0)
        splits = _CHOOSE[rest @ (to_third & to_fourth), np.maximum(room, 0)]
        return np.asarray(_hands(left, shapes) * splits * fits)

    def share(self, seat: int, shape: Array, statement: Statement | Holder) -> tuple[int, int]:
        if isinstance(statement, Holder):
            facts = (Fact(holder, statement.cards, True) for holder in range(SEATS))
            return max(self.share(seat, shape, fact) for fact in facts)
        if statement.seat == seat:
            worlds = int(self.worlds(seat, shape, (seat + 1) % SEATS).sum())
            return worlds * self._is_true(shape, statement), worlds
        by_shape = self.worlds(seat, shape, statement.seat)
        return int(by_shape @ self._truths(statement)), int(by_shape.sum())

    def _is_true(self, shape: Array, statement: Statement) -> bool:
        """A statement depends on the hand of its own seat alone."""
        if isinstance(statement, Fact):
            return bool(shape @ self._asked) == statement.holds
        return statement.given(*self.share(statement.seat, shape, statement.that))

    def _judge(self, statement: Statement) -> Array:
        return np.array([self._is_true(shape, statement) for shape in self.of(statement.seat)])
