"""The `champion` strategy: try each action in many worlds, and take the best on average.

A world is played out until `depth` tricks are left, and those are solved.
"""

import math

import numpy as np

from knocklab.games.klaverjas.deck import action_of
from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.klaverjas.knowledge.hints import believe
from knocklab.games.klaverjas.rules import CARDS, STATE, payoff
from knocklab.games.klaverjas.solver.layouts import gave_up, lay_out
from knocklab.games.klaverjas.solver.solving import solve_for
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.champion.playouts import draw_fitting, play_on
from knocklab.games.klaverjas.strategies.champion.policy_network import (
    POLICY_NETWORK,
    best_card,
    trained_weights,
)
from knocklab.games.klaverjas.strategies.lookahead import (
    BUDGET,
    best_action,
    halt,
    list_options,
    tables_record,
    try_out,
)
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.worlds import tally
from knocklab.kernel.records import MAX_PAYOFF
from knocklab.kernel.streams import restart
from knocklab.kit import STREAM, Array, Integer, Record, Strategy, below, inline, kernel

PARAMETERS = (
    Integer(
        name="samples",
        label="Guesses at the hidden cards",
        says="{} guesses",
        default=600,
        low=1,
        high=5000,
        help="The most worlds drawn for a move.",
    ),
    Integer(
        name="depth",
        label="Last tricks solved",
        says="{} tricks solved",
        default=4,
        low=0,
        high=TRICKS,
        help="The last tricks of a world that are solved exactly. Before them it is played out.",
    ),
    BUDGET,
)
TABLES = tables_record(
    policy=POLICY_NETWORK,
    candidate=STATE,  # for the next world
    luck=STREAM,  # of erratic opponents, the same after every option
)

# In points, summed over the worlds.
HEAD_START = 200  # of the network's own action, so that noise alone does not overrule it
HOPELESS = 130  # times the root of the number of worlds: so far behind, an action is dropped
WORLDS_A_HEAT = 20


@inline
def _drop_hopeless(tables: Record, worlds: int) -> None:
    most, kept = tables.merits[0], 0
    for option in range(tables.options):
        most = max(most, tables.merits[option])
    for option in range(tables.options):
        if most - tables.merits[option] < HOPELESS * math.sqrt(worlds):
            tables.actions[kept], tables.merits[kept] = (
                tables.actions[option],
                tables.merits[option],
            )
            kept += 1
    tables.options = kept


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    usual = action_of(best_card(tables.policy, view, False)) if view.trump else club.decide(view)
    if list_options(view, usual, tables) == 1:
        return usual
    # It heeds a player who named trump. `draw_fitting` then weighs every card played.
    believe(view, (not view.drawn) << view.maker, 0, tables.belief)
    tally(tables.belief)
    tables.merits[0], tables.search.budget = HEAD_START, 1000 * params.budget
    for worlds in range(1, params.samples + 1):
        erratic, luck, value = draw_fitting(tables, stream), below(stream, 1 << 32), 0
        depth = 0 if erratic else params.depth  # best play says little about erratic opponents
        for option in range(tables.options):
            trial = try_out(tables, option)
            if depth and (option == 0 or not view.trump):
                lay_out(tables.search, tables.world if view.trump else trial, depth, False)
            restart(tables.luck, luck)
            play_on(tables, trial, view.seat & 1, erratic, CARDS - SEATS * depth)
            if depth:
                value = solve_for(tables.search, trial, view.seat, value, -MAX_PAYOFF)
            else:
                value = payoff(trial, view.seat)
            tables.outcomes[option] = value
        if gave_up(tables.search):
            break
        for option in range(tables.options):
            tables.merits[option] += tables.outcomes[option]
        if worlds % WORLDS_A_HEAT == 0:
            _drop_hopeless(tables, worlds)
        if tables.options == 1:
            break
    return best_action(tables)


def new_tables(weights: Array) -> Array:
    tables = np.zeros(1, TABLES)
    tables["policy"]["weights"] = weights
    return tables


STRATEGY = Strategy(
    name="champion",
    summary="Plays out and solves worlds drawn from its beliefs, for the best score.",
    version="1",
    parameters=PARAMETERS,
    choose=choose,
    tables=lambda _: new_tables(trained_weights()),
    halt=halt,
)
