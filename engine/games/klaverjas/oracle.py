"""The `oracle` strategy: it sees all four hands, and counts on best play from everybody."""

from engine.games.klaverjas import club
from engine.games.klaverjas.kit import list_options, try_out
from engine.games.klaverjas.layouts import gave_up, lay_out
from engine.games.klaverjas.solver import solve_for
from engine.kernel.bits import count
from engine.kernel.copying import copy_record
from engine.kernel.jit import kernel
from engine.kernel.records import MAX_PAYOFF, Record


@kernel
def decide(state: Record, view: Record, params: Record, kit: Record) -> int:
    """Among equal actions the club player's. If the budget runs out, the best so far."""
    best, most = club.decide(view), -MAX_PAYOFF
    if list_options(view, best, kit) == 1:
        return best
    copy_record(kit.world, state)
    kit.search.budget = 1000 * params.budget
    for option in range(kit.options):
        trial = try_out(kit, option)
        if option == 0 or not view.trump:
            lay_out(kit.search, state if view.trump else trial, count(view.hand), False)
        value = solve_for(kit.search, trial, view.seat, most if option else 0, most)
        if gave_up(kit.search):
            break
        if value > most:
            best, most = kit.actions[option], value
    return int(best)
