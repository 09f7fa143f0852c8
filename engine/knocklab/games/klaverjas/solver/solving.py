"""Exact values with all four hands open, searched as the makers' score less the defenders'.

Makers who get home score their margin. Makers who are nat lose all the roem, their own too, so
then the question is how little roem they can hold the deal to.
"""

from knocklab.games.klaverjas.deck import ALL_POINTS, PIT
from knocklab.games.klaverjas.solver.layouts import NO_ALLOWANCE, gave_up
from knocklab.games.klaverjas.solver.search import bound
from knocklab.games.tricks import SEATS
from knocklab.kernel.records import MAX_PAYOFF
from knocklab.kit import Record, inline, kernel

ROEM_STEP = 10


@inline
def _set_root(search: Record, state: Record) -> None:
    seen, hands = state.seen, state.hands
    turn, layout = search.turns[seen.played], search.layouts[seen.played // SEATS]
    turn.seat, turn.place, turn.trick = state.seat, seen.played % SEATS, seen.trick
    turn.led, turn.best, turn.winner = seen.led, seen.best, seen.winner
    layout.present = hands[0] | hands[1] | hands[2] | hands[3] | seen.trick
    layout.pit = 0 if search.bare or seen.tricks[~seen.maker & 1] else PIT


@kernel
def solve_for(search: Record, state: Record, seat: int, guess: int, least: int) -> int:
    """The seat's payoff, or `least` if that is more, in a position of the deal that is laid out.

    Null-window searches step away from the guess, ever farther, and then halve what is left.
    """
    seen, layout = state.seen, search.layouts[state.seen.played // SEATS]
    _set_root(search, state)
    makers, defenders = seen.maker & 1, ~seen.maker & 1
    margin = seen.points[makers] - seen.points[defenders]
    margin += 0 if search.bare else seen.roem[makers] - seen.roem[defenders]
    nat = -ALL_POINTS - seen.roem[0] - seen.roem[1]  # if no more roem falls
    home = -MAX_PAYOFF if search.bare else 1
    sign = 1 if seat & 1 == makers else -1
    floor, ceiling = (least, MAX_PAYOFF) if sign > 0 else (-MAX_PAYOFF, -least)
    guess, stride = sign * guess, 1
    while floor < ceiling and not gave_up(search):
        target = min(max(guess, floor + 1), ceiling)
        goal, layout.allowance = max(target, home), NO_ALLOWANCE
        if ceiling <= nat and not search.bare:
            layout.allowance = (nat - target) // ROEM_STEP * ROEM_STEP
        layout.need = goal - margin
        value = margin + bound(search, seen.played)
        if layout.allowance >= 0 and value >= goal:
            floor, guess = nat - layout.allowance, ceiling
        elif layout.allowance >= 0:
            guess = ceiling = nat - layout.allowance - ROEM_STEP
        elif value >= goal:
            floor, guess = value, min(value + stride, (value + ceiling + 1) // 2)
        else:
            ceiling = value if value >= home else min(nat, ceiling)
            guess = max(ceiling - stride + 1, (floor + ceiling + 1) // 2)
        stride = 2 * stride + 2
    return max(sign * floor, least)
