"""Morris for learners: the parts of an observation, and the actions in their order."""

from knocklab.games.morris.board import BOARD, POINTS, SIZE
from knocklab.games.morris.house_rules import MAX_TURNS, MEN
from knocklab.games.morris.moves import NOWHERE, men_left, pack_turn
from knocklab.games.morris.rules import MOVER_LOST, OUT_OF_TURNS, REPEATED, earlier_occurrences
from knocklab.kit import Array, inline, kernel, lowest, record, set_of
from knocklab.model.observation import FLAG, Observation, number

_OR_NONE = (NOWHERE, *range(SIZE))
ACTIONS = tuple(
    pack_turn(origin, target, taken)
    for taken in _OR_NONE
    for origin in _OR_NONE
    for target in range(SIZE)
    if target not in (origin, taken) and (origin != taken or taken == NOWHERE)
)
_MEN = set_of(dict(enumerate(POINTS)))
PARTS = record(
    mine=_MEN,
    theirs=_MEN,
    in_hand=(number(0, MEN), 2),  # the observer's own first
    my_move=FLAG,
    turn=number(1, MAX_TURNS + 1),
    repeats=number(0, MAX_TURNS),  # how often this position has stood before
    ending=set_of({MOVER_LOST: "lost", REPEATED: "repeated", OUT_OF_TURNS: "out of turns"}),
    seat=number(0, 1),
    flying=FLAG,
    repetition=FLAG,
    # The latest first: from where, to where and the man taken, each as its point from 1, or 0.
    turns=(number(0, SIZE), (MAX_TURNS, 3)),
)


@inline
def _point(men: int) -> int:
    return lowest(men) + 1 if men & BOARD else 0


@kernel
def fill(views: Array, found: Array) -> None:
    for row in range(len(views)):
        view, parts = views[row], found[row]
        waits = (view.played ^ view.seat) & 1
        parts.mine, parts.theirs = (view.other, view.own) if waits else (view.own, view.other)
        for step in range(2):
            parts.in_hand[step] = men_left(0, view.played + (waits ^ step))
        parts.my_move, parts.turn, parts.seat = not waits, view.played + 1, view.seat
        parts.repeats, parts.ending = earlier_occurrences(view, view.played), 1 << view.ending
        parts.flying, parts.repetition = view.flying, view.repetition
        for back in range(view.played - view.known_from):
            before, after = view.history[view.played - back - 1], view.history[view.played - back]
            turn, moved = parts.turns[back], after >> SIZE
            turn[0], turn[1] = _point(before & ~moved), _point(moved & ~before)
            turn[2] = _point(before >> SIZE & ~after)


OBSERVATION = Observation(PARTS, fill)
