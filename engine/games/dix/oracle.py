"""The `oracle` strategy: it sees all four hands, and counts on best play from everybody."""

from engine.games.dix import club
from engine.games.dix.options import ALL_POINTS, GAME_BID
from engine.games.dix.rules import PASS, apply, least_bid, legal_cards, points_needed
from engine.games.dix.solver import STEP, bound, force, lay_out, lay_out_state
from engine.games.tricks.table import clear
from engine.games.tricks.trick import suit_of
from engine.kernel.bits import lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import NOBODY, Record


@inline
def _takes(search: Record, team: int, points: int, in_play: int) -> bool:
    """Whether the team takes this many of the points that are still in play."""
    need = in_play - points + STEP if team else points
    return (bound(search, need) >= need) != (team == 1)


@kernel
def _makes(state: Record, declarer: int, bid: int, search: Record) -> bool:
    leads = state.hands[declarer]
    while leads:
        card = lowest(leads)
        leads &= leads - 1
        lay_out(search, state.hands, declarer, suit_of(card), NOBODY)
        force(search, card)
        if _takes(search, declarer & 1, points_needed(bid), ALL_POINTS):
            return True
    return False


@inline
def _bid(state: Record, view: Record, search: Record) -> int:
    bid, holder = least_bid(view), view.declarer
    if bid > GAME_BID or not _makes(state, view.seat, bid, search):
        return PASS
    if _makes(state, view.seat, GAME_BID, search):
        return PASS + GAME_BID
    if holder == NOBODY:
        return PASS + bid
    # A partner who makes its contract is left in it, and so is an opponent who does not.
    is_partner = holder & 1 == view.seat & 1
    return PASS if _makes(state, holder, view.contract, search) == is_partner else PASS + bid


@kernel
def _ends_with(state: Record, card: int, points: int, kit: Record) -> bool:
    """Whether the team to play ends the deal with this many points after this card."""
    team, seen = state.seat & 1, kit.trial.seen
    kit.trial = state
    apply(kit.trial, card)
    lay_out_state(kit.search, kit.trial)
    in_play = ALL_POINTS - seen.points[0] - seen.points[1]
    return _takes(kit.search, team, points - seen.points[team], in_play)


@kernel
def decide(state: Record, view: Record, kit: Record) -> int:
    if view.bidding:
        clear(kit.search.table)
        return _bid(state, view, kit.search)
    # Among equal cards it keeps the club player's.
    best = club.decide(view, 0)
    card, untried, points = best, legal_cards(view), view.points[view.seat & 1]
    if untried == 1 << best:
        return best
    while untried:
        while _ends_with(state, card, points + STEP, kit):
            best, points = card, points + STEP
        untried ^= 1 << card
        card = lowest(untried)
    return best
