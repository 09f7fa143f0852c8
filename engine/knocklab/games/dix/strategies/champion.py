"""The `champion` strategy: try each action in many worlds, and take the best for the game.

It thinks in three steps, so that a contest table can stop it by the clock between worlds.
"""

import math

import numpy as np

from knocklab.games.dix.beliefs import EVIDENCE, believe, draw_fitting, evidence_weight
from knocklab.games.dix.house_rules import ALL_POINTS, BID_STEP, GAME_BID
from knocklab.games.dix.rules import (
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
from knocklab.games.dix.solver.layouts import SEARCH
from knocklab.games.dix.solver.search import gave_up
from knocklab.games.dix.solver.solving import halt, lay_out_state, solve
from knocklab.games.dix.solver.transpositions import clear
from knocklab.games.dix.strategies import club
from knocklab.games.tricks import MAX_HAND, SEATS
from knocklab.games.tricks.trick import from_up
from knocklab.games.tricks.worlds import BELIEF
from knocklab.kit import Integer, Record, Strategy, inline, kernel, lowest, record

PARAMETERS = (
    evidence_weight(
        "auction_fit", "each hand, as a club player counts it, fits its calls and trump"
    ),
    Integer(
        name="samples",
        label="Guesses at the hidden cards",
        says="{} guesses",
        default=40,
        low=1,
        high=1000,
        help="Worlds drawn for a card. A bid, which solves none, draws five times as many.",
    ),
    Integer(
        name="depth",
        label="Last tricks solved",
        says="{} tricks solved",
        default=5,
        low=0,
        high=MAX_HAND,
        help="The last tricks of a world that are solved exactly. Before them it is played by "
        "the rules strategy.",
    ),
    *EVIDENCE,
)

WORLDS_A_BID = 5  # times `samples`
JUMPS = 2  # bids that it considers, from the least up
# It plays as if this far ahead, since it expects to be the better team. That curbs its gambles.
CONFIDENCE = 150

TABLES = record(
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
def _consider(tables: Record, action: int) -> None:
    for option in range(tables.options):
        if tables.actions[option] == action:
            return
    tables.actions[tables.options], tables.merits[tables.options] = action, 0.0
    tables.options += 1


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
def prepare(view: Record, params: Record, tables: Record) -> int:
    """List the options, and return how many worlds to try them in."""
    tables.options = 0
    _consider(tables, club.decide(view, 0))  # first, so that it wins ties and needs no world
    if view.bidding:
        _consider(tables, PASS)
        for jump in range(JUMPS if least_bid(view) <= GAME_BID else 0):
            _consider(tables, PASS + min(least_bid(view) + jump * BID_STEP, GAME_BID))
            _consider(tables, PASS + GAME_BID)
    else:
        cards = legal_cards(view)
        while cards:
            if not _has_equal_below(view, lowest(cards)):
                _consider(tables, lowest(cards))
            cards &= cards - 1
    if tables.options == 1:
        return 0
    believe(view, params, tables.belief)
    clear(tables.search.table)
    tables.world.seen = view
    tables.world.seat = view.seat
    return int(params.samples * (WORLDS_A_BID if view.bidding else 1))


@kernel
def try_world(params: Record, stream: Record, tables: Record) -> None:
    """Add one world's outcomes to the merits, unless the solver gives up on it."""
    world, trial, team = tables.world, tables.trial, tables.world.seat & 1
    draw_fitting(world.seen, params.auction_fit, tables.belief, stream, world.hands, trial.hands)
    by_habit = CARDS if world.seen.bidding else CARDS - SEATS * params.depth
    guess = ALL_POINTS // 2
    for option in range(tables.options):
        tables.trial = tables.world
        apply(trial, tables.actions[option])
        while trial.seen.played < by_habit:
            apply(trial, club.decide(observe(trial, trial.seat), 0))
        points = trial.seen.points[0]
        if trial.seen.played < CARDS:
            lay_out_state(tables.search, trial)
            points += solve(tables.search, guess - points)
            if gave_up(tables.search):
                return
        guess = points
        own = ALL_POINTS - points if team else points
        tables.outcomes[option] = _prospect(trial.seen, team, own)
    for option in range(tables.options):
        tables.merits[option] += tables.outcomes[option]


@kernel
def best_action(tables: Record) -> int:
    best = 0
    for option in range(tables.options):
        if tables.merits[option] > tables.merits[best]:
            best = option
    return int(tables.actions[best])


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    for _ in range(prepare(view, params, tables)):
        try_world(params, stream, tables)
    return best_action(tables)


STRATEGY = Strategy(
    name="champion",
    summary="Plays out and solves worlds drawn from its beliefs, for the best chance to win.",
    version="1",
    parameters=PARAMETERS,
    choose=choose,
    tables=lambda _: np.zeros(1, TABLES),
    halt=halt,
)
