"""The `oracle` strategy: it sees all four hands, and counts on best play from everybody."""

import numpy as np

from knocklab.games.klaverjas.solver.layouts import gave_up, lay_out
from knocklab.games.klaverjas.solver.solving import solve_for
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.lookahead import (
    BUDGET,
    halt,
    list_options,
    tables_record,
    try_out,
)
from knocklab.kernel.records import MAX_PAYOFF
from knocklab.kit import Record, Strategy, copy_record, count, kernel

TABLES = tables_record()


@kernel
def choose(state: Record, params: Record, stream: Record, tables: Record) -> int:
    """Among equal actions the club player's. If the budget runs out, the best so far."""
    view = state.seen
    best, most = club.decide(view), -MAX_PAYOFF
    if list_options(view, best, tables) == 1:
        return best
    copy_record(tables.world, state)
    tables.search.budget = 1000 * params.budget
    for option in range(tables.options):
        trial = try_out(tables, option)
        if option == 0 or not view.trump:
            lay_out(tables.search, state if view.trump else trial, count(view.hand), False)
        value = solve_for(tables.search, trial, view.seat, most if option else 0, most)
        if gave_up(tables.search):
            break
        if value > most:
            best, most = tables.actions[option], value
    return int(best)


STRATEGY = Strategy(
    name="oracle",
    summary="Sees all four hands, and solves the deal with roem, nat and pit.",
    version="1",
    parameters=(BUDGET,),
    choose=choose,
    tables=lambda _: np.zeros(1, TABLES),
    halt=halt,
    oracle=True,
)
