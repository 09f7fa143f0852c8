"""The open-hand solver's core: null-window alpha-beta on the makers' margin.

Dix's core merges layouts that differ in small cards only, which roem and graded points forbid.
The stack is explicit because Numba cannot cache a recursive function.
"""

from knocklab.games.klaverjas.deck import LAST_TRICK, in_sequence, points_of, roem_of, worth
from knocklab.games.klaverjas.rules import allowed, duties_in
from knocklab.games.klaverjas.solver.layouts import (
    NO_ALLOWANCE,
    OPEN,
    UNBOUNDED,
    gave_up,
    look_up,
    settled,
    store,
    survey_roem,
)
from knocklab.games.klaverjas.solver.ordering import promise
from knocklab.games.tricks.trick import seat_after, suit_of
from knocklab.games.tricks.turns import add_card, take_most_promising
from knocklab.kit import Record, highest, inline, kernel, lowest


@inline
def _offer(search: Record, layout: Record, turn: Record) -> None:
    cards = search.hands[turn.seat] & layout.present
    if turn.led:
        partner_wins = turn.winner == seat_after(turn.seat, 2)
        duties = duties_in(turn.led, turn.best, search.trump, search.amsterdam, partner_wins)
        cards = allowed(cards, duties)
    turn.untried = cards
    turn.value = -UNBOUNDED if turn.seat & 1 == search.makers else UNBOUNDED
    if cards & cards - 1:
        while cards:
            turn.promises[lowest(cards)] = promise(search, layout, turn, lowest(cards))
            cards &= cards - 1


@inline
def _neighbours(search: Record, layout: Record, turn: Record) -> int:
    """The untried cards that beat just what `turn.card` beats."""
    suit, bit = suit_of(turn.card), 1 << turn.card
    rivals = layout.present & ~search.hands[turn.seat] & ~(turn.trick & ~(1 << turn.best)) & suit
    above = rivals & -bit
    return int(turn.untried & suit & (above & -above) - 1 & -(1 << highest(rivals & bit - 1 | 1)))


@inline
def _fail(search: Record, layout: Record, turn: Record, value: int, sign: int) -> None:
    """A neighbour that makes no roem does better by its difference in points at most.

    After Kupferschmid and Helmert's solver for Skat (2006).
    """
    best = sign * value
    alike = _neighbours(search, layout, turn)
    if alike and not in_sequence(1 << turn.card) & layout.melding:
        while alike:
            card = lowest(alike)
            alike &= alike - 1
            limit = value + sign * 2 * abs(points_of(card) - points_of(turn.card))
            fails = (limit >= layout.need) == (value >= layout.need)
            if fails and not in_sequence(1 << card) & layout.melding:
                turn.untried ^= 1 << card
                best = max(best, sign * limit)
    turn.value = sign * max(sign * turn.value, best)


@inline
def _close_trick(search: Record, layout: Record, turn: Record, after: Record) -> None:
    after.present = layout.present ^ turn.trick
    roem = roem_of(turn.trick, search.trump) if layout.melding else 0
    points = worth(turn.trick) + roem + LAST_TRICK * (after.present == 0)
    made = turn.winner & 1 == search.makers
    layout.gain = points if made else -points
    after.need, after.pit = layout.need - layout.gain, layout.pit * made
    after.allowance = max(layout.allowance - roem, NO_ALLOWANCE)
    turn.seat = turn.winner
    turn.place = turn.trick = turn.led = 0


@kernel
def bound(search: Record, root: int) -> int:
    """At least the need: the margin is that much or more. Below it: that much or less.

    The search starts at turn `root`, with its layout's question.
    """
    ply = root
    survey_roem(search, search.layouts[ply >> 2])
    while True:
        layout, turn = search.layouts[ply >> 2], search.turns[ply]
        value = OPEN
        if turn.place == 0:
            search.budget -= 1
            if gave_up(search):
                return 0
            value = settled(search, layout)
            if value == OPEN:
                value = look_up(search, layout, turn.seat)
        if value == OPEN:
            _offer(search, layout, turn)

        while value != OPEN:  # hand the bound up, until a turn has another card to try
            if ply == root:
                return value
            ply -= 1
            layout, turn = search.layouts[ply >> 2], search.turns[ply]
            if turn.place == 3:
                value += layout.gain
            makes, lead = turn.seat & 1 == search.makers, turn.card
            if (value >= layout.need) != makes:
                _fail(search, layout, turn, value, 1 if makes else -1)
                if turn.untried:
                    break
                value, lead = turn.value, layout.hint
            if turn.place == 0:
                store(search, layout, value, lead)

        ply += 1
        add_card(turn, take_most_promising(turn), search.trump, search.turns[ply])
        if turn.place == 3:
            _close_trick(search, layout, search.turns[ply], search.layouts[ply >> 2])
