"""Pig as the play loop sees it."""

import numpy as np

from engine.kernel.jit import inline
from engine.kernel.records import NO_MEMORY, NOBODY, STREAM, record
from engine.kernel.sheet import note
from engine.kernel.streams import below
from engine.model.parameters import record_of
from tests.pig import AT, GOAL, HOLD, MAX_TURNS, PRIZE, RANDOM, ROLL, SCORE_BY_TURN

VIEW = record(seat=np.int64, scores=(np.int64, 2), pot=np.int64, turns=np.int64)
STATE = record(seen=VIEW, dice=STREAM)
RULES = record_of(())
PARAMS = record_of((AT,), code=np.int64)
MEMORY = NO_MEMORY


@inline
def start(state, rules, seats):
    pass


@inline
def deal(state, chance):
    state.dice.state = chance.state
    seen = state.seen
    seen.scores[0] = seen.scores[1] = seen.pot = seen.turns = seen.seat = 0


@inline
def to_act(state):
    seen = state.seen
    if max(seen.scores[0], seen.scores[1]) >= GOAL or seen.turns >= MAX_TURNS:
        return NOBODY
    return seen.turns & 1


@inline
def observe(state, seat):
    state.seen.seat = seat
    return state.seen


@inline
def legal(view, actions):
    actions[0], actions[1] = ROLL, HOLD
    return 2 if view.pot else 1


@inline
def apply(state, action):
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
def payoff(state, seat):
    scores = state.seen.scores
    return PRIZE * (int(scores[seat] >= GOAL) - int(scores[1 - seat] >= GOAL))


@inline
def turns(state):
    return state.seen.turns


@inline
def game_over(state):
    return True


@inline
def won_game(state, seat):
    return payoff(state, seat) > 0


def make_kit(sides):
    return None


@inline
def choose(view, params, memory, stream, kit):
    if view.pot == 0:
        return ROLL
    if params.code == RANDOM:
        return below(stream, 2)
    return HOLD if view.pot >= params.at else ROLL


@inline
def measure_move(state, seat, sheet):
    seen = state.seen
    if seen.pot == 0:
        note(sheet, seat, SCORE_BY_TURN + (seen.turns + 1) // 2, seen.scores[seat])


@inline
def measure_round(state, sheet):
    pass
