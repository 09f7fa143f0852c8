"""Legal turns. A position is the mover's men, the other's, and how many turns have been played.

A *move* brings a man to a point. A *turn* is a move with the man that it takes, if any, packed as
origin | target << 5 | taken << 10, with NOWHERE for the hand and for no man.

A set of moves is two words of two 32-bit lanes, each lane a set of targets. A lane stands for a
direction when sliding and for a man when flying; placing uses the first alone.
"""

import numpy as np

from knocklab.games.morris.board import (
    BOARD,
    SIZE,
    completing,
    completing_steps,
    neighbours,
    steps,
    takeable,
)
from knocklab.games.morris.house_rules import FEWEST_MEN, MEN
from knocklab.kit import Array, count, inline, kernel, lowest

PLACING_TURNS = 2 * MEN
NOWHERE = SIZE
TAKES_NOTHING = NOWHERE << 10
MOST_LEGAL = 32 * MEN  # a slide along every line, each taking any man
LANE, WORD = 32, 64
BOTH_LANES = 1 | 1 << LANE

Moves = tuple[int, int]

_SLID_FROM = np.array(
    [
        origin
        for along, across in [(-1, 0), (1, 0), (0, -8), (0, 8)]
        for origin in (target // 8 * 8 + (target + along) % 8 + across for target in range(LANE))
    ],
    np.int8,
)


def pack_turn(origin: int, target: int, taken: int) -> int:
    return origin | target << 5 | taken << 10


def unpack_turn(turn: int) -> tuple[int, int, int]:
    return turn & 31, turn >> 5 & 31, turn >> 10


@inline
def takes(turn: int) -> bool:
    return turn < TAKES_NOTHING


@inline
def after(own: int, other: int, turn: int) -> tuple[int, int]:
    """The men of the next mover, and of this one."""
    moved = (1 << (turn & 31) | 1 << (turn >> 5 & 31)) & BOARD
    return other & ~(1 << (turn >> 10)), own ^ moved


@inline
def men_left(own: int, played: int) -> int:
    """On the board and in hand. For the other side, ask as of the next turn."""
    return count(own) + (max(PLACING_TURNS + 1 - played, 0) >> 1)


@inline
def goes_anywhere(own: int, played: int, flying: bool) -> bool:
    return (played < PLACING_TURNS) | (flying & (count(own) == FEWEST_MEN))


@inline
def has_lost(own: int, other: int, played: int, flying: bool) -> bool:
    hemmed_in = neighbours(own) & ~(own | other) == 0
    too_few = men_left(own, played) < FEWEST_MEN
    return too_few | (hemmed_in & (not goes_anywhere(own, played, flying)))


@inline
def open_mills(own: int, other: int, played: int, flying: bool) -> int:
    """The points where this side's next move would close a mill."""
    clockwise, anticlockwise, inward, outward = completing_steps(own)
    by_sliding = clockwise | anticlockwise | inward | outward
    return (completing(own) if goes_anywhere(own, played, flying) else by_sliding) & ~(own | other)


@inline
def _in_lanes(targets: tuple[int, int, int, int], empty: int) -> Moves:
    both = empty * BOTH_LANES
    return (targets[0] | targets[1] << LANE) & both, (targets[2] | targets[3] << LANE) & both


@inline
def moves(own: int, other: int, played: int, flying: bool) -> Moves:
    empty = BOARD & ~(own | other)
    if played < PLACING_TURNS:
        return empty, 0
    if goes_anywhere(own, played, flying):
        return empty * BOTH_LANES, empty
    return _in_lanes(steps(own), empty)


@inline
def closing_moves(own: int, other: int, played: int, flying: bool) -> Moves:
    if played < PLACING_TURNS:
        targets = (completing(own), 0, 0, 0)
    elif goes_anywhere(own, played, flying):
        first, but_first = own & -own, own & own - 1
        second, third = but_first & -but_first, but_first & but_first - 1
        targets = (completing(but_first), completing(first | third), completing(first | second), 0)
    else:
        targets = completing_steps(own)
    return _in_lanes(targets, BOARD & ~(own | other))


@inline
def move_at(place: int, own: int, played: int, flying: bool) -> int:
    """The move that a bit of a set of moves stands for, counting on through its second word."""
    if played < PLACING_TURNS:
        origin = NOWHERE
    elif goes_anywhere(own, played, flying):
        own &= own - (place >= LANE)
        origin = lowest(own & own - (place >= 2 * LANE))
    else:
        origin = _SLID_FROM[np.uint64(place)]
    return origin | (place & 31) << 5


@inline
def list_turns(own: int, other: int, played: int, flying: bool, turns: Array) -> int:
    """Those that take a man come first. Returns how many there are."""
    every, closing = moves(own, other, played, flying), closing_moves(own, other, played, flying)
    found = 0
    if closing[0] | closing[1]:
        victims = takeable(other) or 1 << NOWHERE
        for word in range(2):
            left = closing[word]
            while left:
                move, men = move_at(word * WORD + lowest(left), own, played, flying), victims
                while men:
                    turns[np.uint64(found)] = move | lowest(men) << 10
                    found += 1
                    men &= men - 1
                left &= left - 1
    for word in range(2):
        left = every[word] ^ closing[word]
        while left:
            move = move_at(word * WORD + lowest(left), own, played, flying)
            turns[np.uint64(found)] = move | TAKES_NOTHING
            found += 1
            left &= left - 1
    return found


@kernel
def perft(own: int, other: int, played: int, flying: bool, depth: int) -> int:
    """How many lines of exactly `depth` turns there are. Draws cut none short."""
    turns = np.empty(MOST_LEGAL, np.int64)
    waiting = np.empty((depth * MOST_LEGAL, 3), np.int64)
    waiting[0, 0], waiting[0, 1], waiting[0, 2] = own, other, 0
    lines, top = 0, 1
    while top:
        top -= 1
        own, other, ply = waiting[top, 0], waiting[top, 1], waiting[top, 2]
        if has_lost(own, other, played + ply, flying):
            continue
        found = list_turns(own, other, played + ply, flying, turns)
        if ply == depth - 1:
            lines += found
            continue
        for index in range(found):
            waiting[top, 0], waiting[top, 1] = after(own, other, turns[index])
            waiting[top, 2] = ply + 1
            top += 1
    return lines
