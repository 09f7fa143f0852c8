"""The discard of both rummies' rule of thumb."""

from knocklab.games.rummy.melds import deadwood, dearest, loose_cards, outs, points
from knocklab.kit import Record, count, kernel


@kernel
def greatest_burden(view: Record, points_an_out: int) -> int:
    """The dearest loose card, less so many points for each live out that needs it."""
    aces, allowed = view.high_aces, view.hand & ~view.barred
    loose = loose_cards(view.hand, aces)
    awaited = outs(loose, aces) & ~view.hand & ~view.pile
    best, most, rest = 0, -(1 << 62), loose & allowed or allowed
    while rest:
        card = dearest(rest)
        rest ^= card
        if card & loose:
            burden = points(card) - points_an_out * count(awaited & ~outs(loose ^ card, aces))
        else:
            burden = -deadwood(view.hand ^ card, aces)
        if burden > most:
            best, most = card, burden
    return best
