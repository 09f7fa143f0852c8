"""The `oracle` strategy: it sees all four hands, and counts on best play from everybody."""

import numpy as np

from knocklab.games.dix.house_rules import ALL_POINTS, GAME_BID
from knocklab.games.dix.rules import PASS, STATE, apply, least_bid, legal_cards, points_needed
from knocklab.games.dix.solver.layouts import SEARCH
from knocklab.games.dix.solver.search import bound
from knocklab.games.dix.solver.solving import STEP, force, halt, lay_out, lay_out_state
from knocklab.games.dix.solver.transpositions import clear
from knocklab.games.dix.strategies import club
from knocklab.games.tricks.trick import suit_of
from knocklab.kit import NOBODY, Record, Strategy, inline, kernel, lowest, record

TABLES = record(search=SEARCH, trial=STATE)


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
def _ends_with(state: Record, card: int, points: int, tables: Record) -> bool:
    """Whether the team to play ends the deal with this many points after this card."""
    team, seen = state.seat & 1, tables.trial.seen
    tables.trial = state
    apply(tables.trial, card)
    lay_out_state(tables.search, tables.trial)
    in_play = ALL_POINTS - seen.points[0] - seen.points[1]
    return _takes(tables.search, team, points - seen.points[team], in_play)


@kernel
def choose(state: Record, params: Record, stream: Record, tables: Record) -> int:
    view = state.seen
    if view.bidding:
        clear(tables.search.table)
        return _bid(state, view, tables.search)
    # Among equal cards it keeps the club player's.
    best = club.decide(view, 0)
    card, untried, points = best, legal_cards(view), view.points[view.seat & 1]
    if untried == 1 << best:
        return best
    while untried:
        while _ends_with(state, card, points + STEP, tables):
            best, points = card, points + STEP
        untried ^= 1 << card
        card = lowest(untried)
    return best


STRATEGY = Strategy(
    name="oracle",
    summary="Sees all four hands, and solves the deal exactly.",
    version="1",
    choose=choose,
    tables=lambda _: np.zeros(1, TABLES),
    halt=halt,
    oracle=True,
)
