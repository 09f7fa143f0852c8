"""Dix as the play loop sees it."""

from collections.abc import Sequence

import numpy as np

from engine.games.dix import champion, club, measures, oracle
from engine.games.dix.beliefs import believe
from engine.games.dix.options import (
    BID_STEP,
    CHAMPION,
    CLUB,
    EVIDENCE,
    GAME_BID,
    HIGHEST,
    PARAMETERS,
    RANDOM,
)
from engine.games.dix.rules import (
    PASS,
    RULES,
    STATE,
    VIEW,
    apply,
    deal,
    game_over,
    least_bid,
    legal,
    legal_cards,
    observe,
    payoff,
    points_needed,
    start,
    to_act,
    turns,
    won_game,
)
from engine.games.tricks import SEATS
from engine.games.tricks.trick import highest_ranked, lowest_ranked
from engine.games.tricks.worlds import BELIEF, draw, tally
from engine.kernel.jit import inline, kernel
from engine.kernel.records import NO_MEMORY, Array, Record
from engine.kernel.sheet import note
from engine.kernel.streams import any_of, below
from engine.model.experiment import Side
from engine.model.parameters import Values, pack, record_of, with_defaults

PARAMS = record_of(PARAMETERS, code=np.int64)
MEMORY = NO_MEMORY


def make_kit(sides: Sequence[Side]) -> Array | None:
    solves = any(side.strategy in ("oracle", "champion") for side in sides)
    return np.zeros(1, champion.KIT) if solves else None


def halt(kit: Array) -> None:
    kit["search"]["trick_limit"] = 1


@kernel
def choose_simply(view: Record, params: Record, stream: Record) -> int:
    """The strategies that need no kit."""
    if params.code == CLUB:
        return club.decide(view, params.daring)
    if view.bidding:
        bids = (GAME_BID - least_bid(view)) // BID_STEP + 1 if params.code == RANDOM else 0
        pick = below(stream, bids + 1)
        return PASS + least_bid(view) + pick * BID_STEP if pick < bids else PASS
    cards = legal_cards(view)
    if params.code == RANDOM:
        return any_of(stream, cards)
    return highest_ranked(cards) if params.code == HIGHEST else lowest_ranked(cards)


@inline
def choose(view: Record, params: Record, memory: Record, stream: Record, kit: Array | None) -> int:
    if kit is not None:  # noqa: SIM102 (Numba drops the branch only if this test stands alone)
        if params.code == CHAMPION:
            return champion.decide(view, params, stream, kit)
    return choose_simply(view, params, stream)


@inline
def choose_openly(
    state: Record, view: Record, params: Record, stream: Record, kit: Array | None
) -> int:
    if kit is not None:
        return oracle.decide(state, view, kit[0])
    return PASS  # never reached: an oracle always has a kit


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    seen = state.seen
    if not seen.bidding and seen.played % SEATS == 0:
        for team in range(2):
            note(sheet, team, measures.POINTS_BY_TRICK + seen.played // SEATS, seen.points[team])


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    made = int(seen.points[seen.declarer & 1] >= points_needed(seen.contract))
    note(sheet, seen.declarer, measures.DECLARED, 1)
    note(sheet, seen.declarer, measures.MADE, made)
    note(sheet, seen.declarer, measures.CONTRACT, seen.contract)
    note(sheet, seen.declarer, measures.CONTRACT_SPREAD + seen.contract, 1)
    note(sheet, seen.declarer, measures.MADE_BY_BID + seen.contract, made)


def belief_of(state: Record, seat: int, evidence: Values) -> Record:
    """Evidence that is left out weighs as it does for `champion`."""
    params, belief = np.zeros(1, PARAMS)[0], np.zeros(1, BELIEF)[0]
    pack(EVIDENCE, with_defaults(EVIDENCE, evidence), params)
    believe(observe(state, seat), params, belief)
    return belief


def imagine(worlds: Array, seat: int, params: Array, stream: Record) -> None:
    belief = belief_of(worlds[0], seat, {})
    for other in range(SEATS):
        if params[other]["code"] < CLUB:  # its bids and cards hint at nothing
            belief["weights"][other] = belief["weights"][other] > 0
    tally(belief)
    for hands in worlds["hands"]:
        draw(belief, stream, hands)
