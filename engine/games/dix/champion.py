"""The `champion` strategy: try each action in many worlds, and take the best for the game.

It thinks in three steps, so that a contest table can stop it by the clock between worlds.
"""

import math

import numpy as np

from engine.games.dix import club
from engine.games.dix.beliefs import believe, draw_fitting
from engine.games.dix.layouts import SEARCH
from engine.games.dix.options import ALL_POINTS, BID_STEP, GAME_BID
from engine.games.dix.rules import (
    CARDS,
    PASS,
    STATE,
    apply,
    gain,
    least_bid,
    legal_cards,
    observe,
    unseen,
    worth,
)
from engine.games.dix.solver import lay_out_state, solve
from engine.games.tricks import MAX_HAND, SEATS
from engine.games.tricks.search import gave_up
from engine.games.tricks.table import clear
from engine.games.tricks.trick import from_up
from engine.games.tricks.worlds import BELIEF
from engine.kernel.bits import lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import Array, Record, record

WORLDS_A_BID = 5  # times `samples`
JUMPS = 2  # bids that it considers, from the least up
# It plays as if this far ahead, since it expects to be the better team. That curbs its gambles.
CONFIDENCE = 150

KIT = record(
    search=SEARCH,
    belief=BELIEF,
    world=STATE,
    trial=STATE,
    options=np.int64,
    actions=(np.int64, MAX_HAND),
    merits=(np.float64, MAX_HAND),  # summed over the worlds so far
    outcomes=(np.float64, MAX_HAND),  # in the latest world
)


@inline
def _prospect(view: Record, team: int, points: int) -> float:
    """From -1 for a lost game to 1 for a won one, if the team ends the deal with these points."""
    to_go = view.target - view.totals[team] - gain(view, team, points)
    theirs = view.target - view.totals[1 - team] - gain(view, 1 - team, ALL_POINTS - points)
    if to_go <= 0 or theirs <= 0:
        return 1.0 if to_go <= 0 else -1.0
    # A lead counts for less the more deals are left. Unlike exp, sqrt is the same on any machine.
    lead = theirs - to_go + CONFIDENCE * (to_go + theirs) / (2 * view.target)
    return float(lead / math.sqrt(lead * lead + 120 * (to_go + theirs + ALL_POINTS)))


@kernel
def _consider(kit: Record, action: int) -> None:
    for option in range(kit.options):
        if kit.actions[option] == action:
            return
    kit.actions[kit.options], kit.merits[kit.options] = action, 0.0
    kit.options += 1


@inline
def _has_equal_below(view: Record, card: int) -> bool:
    """Whether the next lower card that is still in play is its own too, and worth the same."""
    in_play = unseen(view) | view.hand | view.trick
    lower = legal_cards(view) & (1 << card) - 1
    while lower:
        other = lowest(lower)
        lower &= lower - 1
        if in_play & from_up(other) == in_play & from_up(card) | 1 << other:
            return worth(1 << other) == worth(1 << card)
    return False


@kernel
def prepare(view: Record, params: Record, kits: Array) -> int:
    """List the options, and return how many worlds to try them in."""
    kit = kits[0]
    kit.options = 0
    _consider(kit, club.decide(view, 0))  # first, so that it wins ties and needs no world
    if view.bidding:
        _consider(kit, PASS)
        for jump in range(JUMPS if least_bid(view) <= GAME_BID else 0):
            _consider(kit, PASS + min(least_bid(view) + jump * BID_STEP, GAME_BID))
            _consider(kit, PASS + GAME_BID)
    else:
        cards = legal_cards(view)
        while cards:
            if not _has_equal_below(view, lowest(cards)):
                _consider(kit, lowest(cards))
            cards &= cards - 1
    if kit.options == 1:
        return 0
    believe(view, params, kit.belief)
    clear(kit.search.table)
    kit.world.seen = view
    kit.world.seat = view.seat
    return int(params.samples * (WORLDS_A_BID if view.bidding else 1))


@kernel
def try_world(params: Record, stream: Record, kits: Array) -> None:
    """Add one world's outcomes to the merits, unless the solver gives up on it."""
    kit = kits[0]
    world, trial, team = kit.world, kit.trial, kit.world.seat & 1
    draw_fitting(world.seen, params.auction_fit, kit.belief, stream, world.hands, trial.hands)
    by_habit = CARDS if world.seen.bidding else CARDS - SEATS * params.depth
    guess = ALL_POINTS // 2
    for option in range(kit.options):
        kit.trial = kit.world
        apply(trial, kit.actions[option])
        while trial.seen.played < by_habit:
            apply(trial, club.decide(observe(trial, trial.seat), 0))
        points = trial.seen.points[0]
        if trial.seen.played < CARDS:
            lay_out_state(kit.search, trial)
            points += solve(kit.search, guess - points)
            if gave_up(kit.search):
                return
        guess = points
        own = ALL_POINTS - points if team else points
        kit.outcomes[option] = _prospect(trial.seen, team, own)
    for option in range(kit.options):
        kit.merits[option] += kit.outcomes[option]


@kernel
def best_action(kits: Array) -> int:
    kit, best = kits[0], 0
    for option in range(kit.options):
        if kit.merits[option] > kit.merits[best]:
            best = option
    return int(kit.actions[best])


@kernel
def decide(view: Record, params: Record, stream: Record, kits: Array) -> int:
    for _ in range(prepare(view, params, kits)):
        try_world(params, stream, kits)
    return best_action(kits)
