"""The rules of Pig to 30: roll a die until you hold or throw a one."""

import numpy as np

from knocklab.kernel.jit import inline
from knocklab.kernel.records import NOBODY, STREAM, Array, Record, record
from knocklab.kernel.streams import below
from knocklab.model.parameters import record_of

GOAL, MAX_TURNS = 30, 100
PRIZE = 2000  # past the payoff histogram's end
ROLL, HOLD = range(2)

HOUSE_RULES = ()
RULES = record_of(HOUSE_RULES)
VIEW = record(seat=np.int64, scores=(np.int64, 2), pot=np.int64, turns=np.int64)
STATE = record(seen=VIEW, dice=STREAM)


@inline
def start(state: Record, rules: Record, seats: int) -> None:
    pass


@inline
def deal(state: Record, chance: Record) -> None:
    state.dice.state = chance.state
    seen = state.seen
    seen.scores[0] = seen.scores[1] = seen.pot = seen.turns = seen.seat = 0


@inline
def to_act(state: Record) -> int:
    seen = state.seen
    if max(seen.scores[0], seen.scores[1]) >= GOAL or seen.turns >= MAX_TURNS:
        return NOBODY
    return int(seen.turns & 1)


@inline
def observe(state: Record, seat: int) -> Record:
    state.seen.seat = seat
    return state.seen


@inline
def legal(view: Record, actions: Array) -> int:
    actions[0], actions[1] = ROLL, HOLD
    return 2 if view.pot else 1


@inline
def apply(state: Record, action: int) -> None:
    seen = state.seen
    seat = seen.turns & 1
    if action == ROLL:
        die = below(state.dice, 6) + 1
        seen.pot = seen.pot + die if die > 1 else 0
        if die > 1 and seen.scores[seat] + seen.pot < GOAL:
            return
    seen.scores[seat] += seen.pot
    seen.pot = 0
    seen.turns += 1


@inline
def payoff(state: Record, seat: int) -> int:
    scores = state.seen.scores
    return PRIZE * (int(scores[seat] >= GOAL) - int(scores[1 - seat] >= GOAL))


@inline
def turns(state: Record) -> int:
    return int(state.seen.turns)


@inline
def game_over(state: Record) -> bool:
    return True


@inline
def won_game(state: Record, seat: int) -> bool:
    return payoff(state, seat) > 0
