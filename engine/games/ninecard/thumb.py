"""A rule of thumb that a person can follow at the table. docs/champion.md has it in words."""

from engine.games.ninecard.decisions import knock_value
from engine.games.ninecard.melds import deadwood, dearest, loose_cards, outs, points
from engine.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, may_knock
from engine.kernel.bits import count, lowest
from engine.kernel.jit import kernel
from engine.kernel.records import NOBODY, Record

CHEAP = 3  # a card of so few points is worth taking for itself
POINTS_AN_OUT = 2


@kernel
def thumb_action(view: Record, params: Record) -> int:
    loose = loose_cards(view.hand)
    if view.has_drawn:
        awaited = outs(loose) & ~view.hand & ~view.pile if view.knocker == NOBODY else 0
        best, most, rest = 0, -(1 << 62), loose or view.hand
        while rest:
            card = dearest(rest)
            rest ^= card
            if loose:
                burden = points(card) - POINTS_AN_OUT * count(awaited & ~outs(loose ^ card))
            else:
                burden = -deadwood(view.hand ^ card)
            if burden > most:
                best, most = card, burden
        return lowest(best)

    taken = -count(view.taken[view.seat])
    for seat in range(view.players):
        taken += count(view.taken[seat])
    limit = knock_value(view, params) - params.wariness * taken // (view.players - 1)
    if may_knock(view) and view.deadwood < max(limit, 1):
        return KNOCK
    offered = points(view.top)
    melds = deadwood(view.hand | view.top) < view.deadwood + offered
    cheap = 0 < offered <= CHEAP and offered < points(dearest(loose))
    return DRAW_PILE if melds or cheap else DRAW_STOCK
