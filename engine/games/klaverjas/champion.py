"""The `champion` strategy: try each action in many worlds, and take the best on average.

A world is played out until `depth` tricks are left, and those are solved.
"""

import math

from engine.games.klaverjas import club
from engine.games.klaverjas.deck import action_of
from engine.games.klaverjas.habits import draw_fitting, play_on
from engine.games.klaverjas.hints import believe
from engine.games.klaverjas.instinct import best_card
from engine.games.klaverjas.kit import best_action, list_options, try_out
from engine.games.klaverjas.layouts import gave_up, lay_out
from engine.games.klaverjas.rules import CARDS, payoff
from engine.games.klaverjas.solver import solve_for
from engine.games.tricks import SEATS
from engine.games.tricks.worlds import tally
from engine.kernel.jit import inline, kernel
from engine.kernel.records import MAX_PAYOFF, Record
from engine.kernel.streams import below, restart

# In points, summed over the worlds.
HEAD_START = 200  # of the instinctive action, so that noise alone does not overrule it
HOPELESS = 130  # times the root of the number of worlds: so far behind, an action is dropped
WORLDS_A_HEAT = 20


@inline
def _drop_hopeless(kit: Record, worlds: int) -> None:
    most, kept = kit.merits[0], 0
    for option in range(kit.options):
        most = max(most, kit.merits[option])
    for option in range(kit.options):
        if most - kit.merits[option] < HOPELESS * math.sqrt(worlds):
            kit.actions[kept], kit.merits[kept] = kit.actions[option], kit.merits[option]
            kept += 1
    kit.options = kept


@kernel
def decide(view: Record, params: Record, stream: Record, kit: Record) -> int:
    usual = action_of(best_card(kit.instinct, view, False)) if view.trump else club.decide(view)
    if list_options(view, usual, kit) == 1:
        return usual
    # It heeds a player who named trump. `draw_fitting` then weighs every card played.
    believe(view, (not view.drawn) << view.maker, 0, kit.belief)
    tally(kit.belief)
    kit.merits[0], kit.search.budget = HEAD_START, 1000 * params.budget
    for worlds in range(1, params.samples + 1):
        erratic, luck, value = draw_fitting(kit, stream), below(stream, 1 << 32), 0
        depth = 0 if erratic else params.depth  # best play says little about erratic opponents
        for option in range(kit.options):
            trial = try_out(kit, option)
            if depth and (option == 0 or not view.trump):
                lay_out(kit.search, kit.world if view.trump else trial, depth, False)
            restart(kit.luck, luck)
            play_on(kit, trial, view.seat & 1, erratic, CARDS - SEATS * depth)
            if depth:
                value = solve_for(kit.search, trial, view.seat, value, -MAX_PAYOFF)
            else:
                value = payoff(trial, view.seat)
            kit.outcomes[option] = value
        if gave_up(kit.search):
            break
        for option in range(kit.options):
            kit.merits[option] += kit.outcomes[option]
        if worlds % WORLDS_A_HEAT == 0:
            _drop_hopeless(kit, worlds)
        if kit.options == 1:
            break
    return best_action(kit)
