"""The study's ways to knock, draw and discard. Every named preset combines these."""

import numpy as np

from engine.games.ninecard import options
from engine.games.ninecard.melds import (
    TEN_POINTERS,
    deadwood,
    in_melds,
    of_highest_rank,
    with_company,
)
from engine.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, may_knock
from engine.kernel.jit import inline, kernel
from engine.kernel.records import NOBODY, Record
from engine.kernel.streams import any_of, below

KNOCK_AT_RANDOM = options.KNOCK_OR_RANDOM.code("random")
OWN_CLOCK = options.CLOCK.code("own")
UNTIL_HALF = options.UNTIL.code("half")
TAKE_ALWAYS, TAKE_MELDS, TAKE_NEAR, TAKE_AT_RANDOM = map(
    options.DRAW.code, ("pile", "melds", "near", "random")
)
DROP_NEAR, DROP_BEST, DROP_AT_RANDOM = map(options.DISCARD.code, ("near", "best", "random"))


@inline
def _is_early(view: Record, params: Record) -> bool:
    if params.until == UNTIL_HALF:
        return bool(2 * view.stock_left > view.stock_dealt)
    return bool(view.table_turn < params.until and view.knocker == NOBODY)


@inline
def knock_value(view: Record, params: Record) -> int:
    if params.schedule_length:
        turn = view.own_turn if params.clock == OWN_CLOCK else view.table_turn
        return int(np.int64(params.schedule[min(turn, params.schedule_length) - 1]))
    return int(params.knock)


@inline
def _knocks(view: Record, params: Record, stream: Record) -> bool:
    threshold = knock_value(view, params)
    if threshold == KNOCK_AT_RANDOM:
        return below(stream, 3 if view.top else 2) == 0
    return bool(view.deadwood < max(threshold, 1))


@inline
def _takes_pile(view: Record, params: Record, stream: Record) -> bool:
    if params.draw == TAKE_NEAR and _is_early(view, params):
        return bool(with_company(view.hand | view.top) & view.top)
    if params.draw == TAKE_MELDS or params.draw == TAKE_NEAR:
        return bool(in_melds(view.hand | view.top) & view.top)
    if params.draw == TAKE_AT_RANDOM:
        return bool(view.top and below(stream, 2))
    return bool(view.top and params.draw == TAKE_ALWAYS)


@kernel
def best_discards(hand: int) -> int:
    least, best = 1 << 62, 0
    rest = hand
    while rest:
        card = rest & -rest
        rest ^= card
        left = deadwood(hand ^ card)
        if left < least:
            least, best = left, 0
        if left == least:
            best |= card
    return best


@inline
def _discards(view: Record, params: Record) -> int:
    """The cards that the rule likes equally. None means that any will do."""
    hand = view.hand
    if params.discard == DROP_BEST:
        return best_discards(hand)
    if params.discard == DROP_AT_RANDOM:
        return 0
    if params.discard == DROP_NEAR and _is_early(view, params):
        return of_highest_rank(hand & ~with_company(hand))
    loose = hand & ~in_melds(hand)
    # A ten-pointer, if there is one, is also of the highest rank: no branch is needed.
    return int(loose & TEN_POINTERS | of_highest_rank(loose))


@inline
def decide(view: Record, params: Record, stream: Record) -> int:
    if view.has_drawn:
        return any_of(stream, _discards(view, params) or view.hand)
    if may_knock(view) and _knocks(view, params, stream):
        return KNOCK
    return DRAW_PILE if _takes_pile(view, params, stream) else DRAW_STOCK
