"""A game from its opening to its end. White sits at seat 0, and a round is one game."""

import numpy as np

from knocklab.games.morris.board import SIZE
from knocklab.games.morris.house_rules import FEWEST_MEN, HOUSE_RULES, LONGEST_OPENING, MAX_TURNS
from knocklab.games.morris.moves import PLACING_TURNS, after, has_lost, list_turns, takes
from knocklab.games.morris.random_moves import BY_CHANCE, simple_turn
from knocklab.kit import NOBODY, Array, Record, count, inline, kernel, record
from knocklab.model.parameters import record_of

GOING, MOVER_LOST, REPEATED, OUT_OF_TURNS = range(4)
NO_TURN = -1
DECISIONS = ("place", "move", "fly")
_BUCKET_BITS = 11

RULES = record_of(HOUSE_RULES)

VIEW = record(
    own=np.int64,  # the men of the side to move, whoever looks
    other=np.int64,
    played=np.int64,  # turns so far, which also tell whose turn it is and what is in hand
    flying=np.bool_,
    repetition=np.bool_,
    ending=np.int64,
    last_turn=np.int64,
    history=(np.int64, MAX_TURNS + 1),  # the position's key after each number of turns
    known_from=np.int64,  # above 0 in a position that was set up
    recurring_from=np.int64,  # no position before a placement or a capture can come back
    visits=(np.uint8, 1 << _BUCKET_BITS),  # by the key's hash, to spare most walks through history
    seat=np.int64,
)

STATE = record(seen=VIEW, opening=np.int64, opening_turns=(np.int64, LONGEST_OPENING))


@inline
def position_key(own: int, other: int, played: int) -> int:
    return own | other << SIZE | (played & 1) << 2 * SIZE


@inline
def earlier_occurrences(view: Record, played: int) -> int:
    """Of the position after that many turns."""
    key, found = view.history[np.uint64(played)], 0
    earlier = played - 4  # each side needs two turns to come back
    while earlier >= view.recurring_from:
        found += view.history[np.uint64(earlier)] == key
        earlier -= 2
    return found


@inline
def hashed(key: int) -> int:
    """24 well-mixed bits, by Fibonacci hashing."""
    return key * -0x61C8864680B583EB >> 40 & 0xFFFFFF


@inline
def _occurs_a_third_time(view: Record, key: int) -> bool:
    bucket = np.uint64(hashed(key) >> 24 - _BUCKET_BITS)
    view.visits[bucket] += 1
    return bool(view.visits[bucket] >= 3 and earlier_occurrences(view, view.played) == 2)


@inline
def _arrive(view: Record, own: int, other: int, played: int) -> None:
    view.own, view.other, view.played = own, other, played
    key = view.history[np.uint64(played)] = position_key(own, other, played)
    if has_lost(own, other, played, view.flying):
        view.ending = MOVER_LOST
    elif view.repetition and _occurs_a_third_time(view, key):
        view.ending = REPEATED
    else:
        view.ending = OUT_OF_TURNS if played == MAX_TURNS else GOING


@kernel
def set_up(view: Record, own: int, other: int, played: int) -> None:
    """A position with no past."""
    view.known_from, view.recurring_from, view.last_turn = played, played, NO_TURN
    for bucket in range(1 << _BUCKET_BITS):
        view.visits[bucket] = 0
    _arrive(view, own, other, played)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    state.seen.flying = rules.flying
    state.seen.repetition = rules.repetition
    state.opening = rules.opening


@inline
def apply(state: Record, action: int) -> None:
    view = state.seen
    own, other = after(view.own, view.other, action)
    played = view.played + 1
    if played <= PLACING_TURNS or takes(action):
        view.recurring_from = played
    view.last_turn = action
    _arrive(view, own, other, played)


@kernel
def deal(state: Record, chance: Record) -> None:
    set_up(state.seen, 0, 0, 0)
    for turn in range(state.opening):
        state.opening_turns[turn] = simple_turn(state.seen, BY_CHANCE, False, chance)
        apply(state, state.opening_turns[turn])


@inline
def to_act(state: Record) -> int:
    return int(state.seen.played & 1) if state.seen.ending == GOING else NOBODY


@inline
def observe(state: Record, seat: int) -> Record:
    state.seen.seat = seat
    return state.seen


@inline
def decision(view: Record) -> int:
    if view.played < PLACING_TURNS:
        return 0
    return 2 if view.flying and count(view.own) == FEWEST_MEN else 1


@inline
def legal(view: Record, actions: Array) -> int:
    if view.ending != GOING:
        return 0
    return list_turns(view.own, view.other, view.played, view.flying, actions)


@inline
def payoff(state: Record, seat: int) -> int:
    if state.seen.ending != MOVER_LOST:
        return 0
    return -1 if seat == state.seen.played & 1 else 1


@inline
def turns(state: Record) -> int:
    return int(state.seen.played)


@inline
def game_over(state: Record) -> bool:
    return True


@inline
def won_game(state: Record, seat: int) -> bool:
    return payoff(state, seat) > 0
