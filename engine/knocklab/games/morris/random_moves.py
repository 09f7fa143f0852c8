"""A random move among those that a player likes best, with no look ahead."""

from knocklab.games.morris.board import in_mill, takeable
from knocklab.games.morris.moves import (
    BOTH_LANES,
    TAKES_NOTHING,
    WORD,
    after,
    closing_moves,
    move_at,
    moves,
    open_mills,
)
from knocklab.kernel.bits import quick_nth
from knocklab.kit import Record, any_of, below, count, inline

ALWAYS, BY_CHANCE, AVOID = range(3)  # when a mill is closed


@inline
def _preferring(choices: tuple[int, int], low: int, high: int) -> tuple[int, int]:
    low, high = choices[0] & low, choices[1] & high
    return (low, high) if low | high else choices


@inline
def simple_turn(view: Record, close: int, block: bool, stream: Record) -> int:
    """Any of the moves that it likes best. With no liking at all, this is random play."""
    own, other, played, flying = view.own, view.other, view.played, view.flying
    choices = moves(own, other, played, flying)
    if close != BY_CHANCE:
        low, high = closing_moves(own, other, played, flying)
        low, high = (low, high) if close == ALWAYS else (~low, ~high)
        choices = _preferring(choices, low, high)
    if block:
        threats = open_mills(other, own, played + 1, flying) * BOTH_LANES
        choices = _preferring(choices, threats, threats)

    in_first = count(choices[0])
    skip = below(stream, in_first + count(choices[1]))
    beyond = in_first - 1 - skip >> 63  # all bits or none: a branch here could not be predicted
    bit = quick_nth(choices[1] & beyond | choices[0] & ~beyond, skip - (in_first & beyond))
    move = move_at(WORD & beyond | bit, own, played, flying)
    if in_mill(after(own, other, move)[1], move >> 5) and other:
        return move | any_of(stream, takeable(other)) << 10
    return move | TAKES_NOTHING
