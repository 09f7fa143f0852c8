"""Looks for what a seat cannot know in its view, by comparing states that it cannot tell apart.

`imagine` makes such a twin of a state, which shows a leak that `observe` copies. A leak that `deal`
or `apply` has stored is in the twin too. So those two are run again: `deal` with one other random
number, and `apply` on the twin. If only hidden cards have moved, the view must be the same.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

from knocklab.contract.bench import Bench, Row, stream_of
from knocklab.contract.cells import Layout, differing
from knocklab.contract.findings import BrokenError, Check
from knocklab.kernel.records import NOBODY
from knocklab.kit import members
from knocklab.plugins.faults import Place

GUESSES = 3  # that show which cells are hidden
MOST_FIELDS = 8  # hidden ones, among whose subsets the cards are looked for


def _material(layout: Layout, row: Row, cells: Iterable[int]) -> Counter[Any]:
    """The cards in these cells, wherever they lie."""
    return Counter(
        card
        for at in cells
        for card in (members(row[at] % 2**64) if layout.cells[at].is_set else [row[at]])
    )


class Secrecy:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._cells, self._is_open = bench, bench.states.cells, bench.game.is_open
        self._imagine = getattr(sys.modules.get(f"{bench.game.package}.advice"), "imagine", None)
        self.lots = random.Random(0)
        self.has_guessed = False  # `imagine` has changed a card at least once

    def _declaration(self, field: str) -> Place:
        return Place.declaring(self._bench.rules, "VIEW", field.partition(".")[0])

    def _guess(self, state: Row, seat: int, key: int | None = None) -> Row:
        if not self._imagine:
            return state
        stream = stream_of(self.lots.getrandbits(64) if key is None else key)
        guess = self._bench.after(state, self._imagine, seat, stream)
        guess = tuple(state[at] if it.is_stream else guess[at] for at, it in enumerate(self._cells))
        self.has_guessed |= guess != state
        return guess

    def with_other_chance(self, state: Row) -> Row:
        pairs = zip(self._cells, state, strict=True)
        return tuple(self.lots.getrandbits(64) if it.is_stream else value for it, value in pairs)

    def twin(self, state: Row, seat: int, acting: int) -> Row | None:
        """One with the same view. Advice asks `imagine` only for the seat that acts, so a guess for
        another seat counts only if each set keeps its size.
        """
        bench, guess = self._bench, self._guess(state, seat)
        sets = (at for at in differing(state, guess) if self._cells[at].is_set)
        if seat != acting and any(state[at].bit_count() != guess[at].bit_count() for at in sets):
            return None
        view = bench.view(state, seat)
        for other, what in (
            (guess, "hidden cards"),
            (self.with_other_chance(state), "future chance"),
        ):
            for cell in differing(view, bench.view(other, seat)):
                steps = [(it, bench.rules.observe, lambda: (seat,)) for it in (other, state)]
                name, place = bench.views.cells[cell].name, self._writer(state, seat, cell, steps)
                if place is None and other is guess:  # so the field itself is hidden
                    place = self._declaration(bench.views.cells[cell].field)
                cause = f"view.{name} of {bench.game.seat_name(seat)} changes with the {what}."
                raise BrokenError(Check.HIDDEN, place or Place.of(bench.rules.observe), cause)
        return guess

    def _writer(
        self, state: Row, seat: int, cell: int, steps: Iterable[tuple[Row, Any, Callable[[], Any]]]
    ) -> Place | None:
        """Of a view's cell, in the first of these calls that changes it."""
        bench, record = self._bench, self._bench.states.record(state)
        view, seen = bench.observe(record, seat), bench.views.cells[cell]
        if (at := bench.states.place_in(record, view, seen.offset)) is None:
            return Place.of(bench.rules.observe)
        places = (bench.writer(bench.states, row, at, step, *more()) for row, step, more in steps)
        return next(filter(None, places), None)

    def check_deal(self, before: Row, key: int, dealt: Row) -> None:
        bench, python = self._bench, self._bench.python
        python.draws = 0
        bench.after(before, bench.rules.deal, stream_of(key))
        for draw in self.lots.sample(range(1, python.draws + 1), min(python.draws, 8)):

            def chance(draw: int = draw) -> tuple[Any]:
                python.draws, python.changed_draw = 0, draw
                return (stream_of(key),)

            try:
                other = bench.after(before, bench.rules.deal, *chance())
            finally:
                python.changed_draw = -1
            steps = [(before, bench.rules.deal, lambda: (stream_of(key),))]
            self.compare(dealt, other, self.lots.randrange(python.seats), steps)
        if not (self._imagine or self._is_open):
            self._check_hands(dealt, [(before, bench.rules.deal, lambda: (stream_of(key),))])

    def _check_hands(self, dealt: Row, steps: list[Any]) -> None:
        """Without `imagine`, only its name says that a set is somebody's hand."""
        bench, seats = self._bench, range(self._bench.python.seats)
        for at, cell in enumerate(self._cells):
            for seat in seats if cell.is_set and dealt[at] and "hand" in cell.field else ():
                if any(cell.name.endswith(f"[{it}]") for it in seats if it != seat):
                    view = bench.view(dealt, seat)
                    for seen in (n for n, it in enumerate(view) if it == dealt[at]):
                        if bench.views.cells[seen].is_set:
                            calls = [
                                (dealt, bench.rules.observe, lambda seat=seat: (seat,)),
                                *steps,
                            ]
                            place = self._writer(dealt, seat, seen, calls)
                            cause = (
                                f"view.{bench.views.cells[seen].name} of "
                                f"{bench.game.seat_name(seat)} holds state.{cell.name}."
                            )
                            raise BrokenError(Check.HIDDEN, place or Place.of(steps[0][1]), cause)

    def compare(self, real: Row, other: Row, seat: int, steps: list[Any]) -> bool:
        """Of two states that one deal or move has made: whether the seat cannot tell them apart."""
        bench = self._bench
        if NOBODY in (bench.to_act(bench.states.record(it)) for it in (real, other)):
            return False  # a showdown may show everything
        views = bench.view(real, seat), bench.view(other, seat)
        changed = [at for at in differing(real, other) if not self._cells[at].is_stream]
        if not (seen := differing(*views)):
            if self._is_open and changed:
                cause = (
                    f"IS_OPEN is True, but state.{self._cells[changed[0]].name} depends on chance "
                    f"and {bench.game.seat_name(seat)} cannot see it. Declare imagine instead."
                )
                raise BrokenError(Check.HIDDEN, Place.declaring(bench.rules, "IS_OPEN"), cause)
            return True
        is_swap = _material(bench.views, views[0], seen) == _material(bench.views, views[1], seen)
        if self._imagine and not is_swap and self._only_hidden_moved(real, other, seat):
            calls = [*steps, *((it, bench.rules.observe, lambda: (seat,)) for it in (real, other))]
            place = self._writer(real, seat, seen[0], calls) or Place.of(steps[0][1])
            cause = (
                f"view.{bench.views.cells[seen[0]].name} of {bench.game.seat_name(seat)} depends "
                "on cards that it has not seen. If the rules do tell it, imagine must keep to that."
            )
            raise BrokenError(Check.HIDDEN, place, cause)
        return False

    def _only_hidden_moved(self, real: Row, other: Row, seat: int) -> bool:
        """The same cards are hidden in both, and `imagine` takes no notice of what else differs."""
        layout, keys = self._bench.states, [self.lots.getrandbits(64) for _ in range(GUESSES)]
        guesses = [self._guess(real, seat, key) for key in keys]
        moved = {at for guess in guesses for at in differing(real, guess)}
        if not moved.intersection(differing(real, other)):
            return False
        fields = sorted({self._cells[at].field for at in moved})[:MOST_FIELDS]
        # The most fields whose cards every guess keeps. The others hold values of hands, or dice.
        for kept in (it for size in range(len(fields), 0, -1) for it in combinations(fields, size)):
            cells = [at for at in moved if self._cells[at].field in kept]
            cards = _material(layout, real, cells)
            if all(_material(layout, guess, cells) == cards for guess in guesses):
                if _material(layout, other, cells) != cards:
                    return False
                break
        mixed = tuple(real[at] if at in moved else value for at, value in enumerate(other))
        try:
            again = [self._guess(mixed, seat, key) for key in keys]
        except BrokenError:
            return False
        return all(a[at] == b[at] for a, b in zip(guesses, again, strict=True) for at in moved)
