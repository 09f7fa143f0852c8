"""Klaverjassen as the play loop sees it."""

from collections.abc import Sequence

import numpy as np

from engine.games.klaverjas import champion, club, endgame, measures, oracle, signals
from engine.games.klaverjas.deck import action_of
from engine.games.klaverjas.hints import belief_of, settle_credit
from engine.games.klaverjas.instinct import trained_weights
from engine.games.klaverjas.kit import KIT
from engine.games.klaverjas.options import CHAMPION, CLUB, PARAMETERS, RANDOM, TRICKS
from engine.games.klaverjas.rules import (
    NAME_TRUMP,
    RULES,
    STATE,
    VIEW,
    apply,
    game_over,
    is_nat,
    legal,
    legal_cards,
    next_deal,
    observe,
    payoff,
    start,
    taken,
    to_act,
    turns,
    won_game,
)
from engine.games.tricks import SEATS
from engine.games.tricks.worlds import draw, tally
from engine.kernel.apart import address_of, call_at
from engine.kernel.jit import inline, kernel
from engine.kernel.records import NO_MEMORY, STREAM, Array, Record
from engine.kernel.sheet import note
from engine.kernel.streams import any_of, below
from engine.model.experiment import Side
from engine.model.parameters import record_of

PARAMS = record_of(PARAMETERS, code=np.int64)
MEMORY = NO_MEMORY


@kernel
def deal(state: Record, chance: Record) -> None:
    settle_credit(state.seen)
    next_deal(state, chance)


def make_kit(sides: Sequence[Side]) -> Array | None:
    """A strategy that searches is compiled when it first plays."""
    names = {side.strategy for side in sides}
    has_endgame = any(side.parameters.get("kripke", "off") != "off" for side in sides)
    if not has_endgame and names.isdisjoint({"champion", "oracle"}):
        return None
    kits = np.zeros(1, KIT)
    if "champion" in names:
        kits["instinct"]["weights"] = trained_weights()
        kits["champion"] = address_of(champion.decide, VIEW, PARAMS, STREAM, KIT)
    if "oracle" in names:
        kits["oracle"] = address_of(oracle.decide, STATE, VIEW, PARAMS, KIT)
    if has_endgame:
        kits["endgame"] = address_of(endgame.decide, VIEW, PARAMS, *[np.int64] * 3, KIT)
    return kits


def halt(kits: Array) -> None:
    kits["search"]["halted"] = True


@inline
def choose(view: Record, params: Record, memory: Record, stream: Record, kits: Array | None) -> int:
    if params.code == RANDOM:
        if view.trump:
            return action_of(any_of(stream, legal_cards(view)))
        return NAME_TRUMP + below(stream, 4)
    if params.code == CLUB:
        return club.decide(view)
    if kits is not None:  # noqa: SIM102 (Numba drops the branch only if this test stands alone)
        if params.code == CHAMPION:
            return call_at(kits[0].champion, (view, params, stream, kits[0]))
    sensible, signallers = signals.heeded(view, params, stream)
    action = signals.decide(view, params, sensible, signallers, stream)
    if kits is not None:  # noqa: SIM102
        if params.kripke != endgame.OFF:
            return call_at(kits[0].endgame, (view, params, sensible, signallers, action, kits[0]))
    return action


@inline
def choose_openly(
    state: Record, view: Record, params: Record, stream: Record, kits: Array | None
) -> int:
    if kits is not None:
        return call_at(kits[0].oracle, (state, view, params, kits[0]))
    return 0  # never reached: an oracle always has a kit


@inline
def measure_move(state: Record, seat: int, sheet: Record) -> None:
    seen = state.seen
    if seen.played % SEATS == 0 and seen.played:
        for team in range(2):
            note(sheet, team, measures.POINTS_BY_TRICK + seen.played // SEATS, taken(seen, team))


@inline
def measure_round(state: Record, sheet: Record) -> None:
    seen = state.seen
    note(sheet, seen.maker, measures.NAT, int(is_nat(seen)))
    note(sheet, seen.maker, measures.PIT, int(seen.tricks[seen.maker & 1] == TRICKS))
    for team in range(2):
        note(sheet, team, measures.ROEM, seen.roem[team])


def imagine(worlds: Array, seat: int, params: Array, stream: Record) -> None:
    sensible = sum(int(params[other]["code"] != RANDOM) << other for other in range(SEATS))
    signallers = sum(int(params[other]["send"]) << other for other in range(SEATS))
    belief = belief_of(worlds[0], seat, sensible, signallers)
    tally(belief)
    for hands in worlds["hands"]:
        draw(belief, stream, hands)
