"""One card of a trick, as a solver's stack holds it."""

import numpy as np

from knocklab.games.tricks.trick import beating, seat_after, suit_of
from knocklab.games.tricks.worlds import CARD_SLOTS
from knocklab.kit import Record, inline, lowest, record

TURN = record(
    # The trick so far.
    seat=np.int64,
    place=np.int64,  # 0 for the lead
    trick=np.int64,
    led=np.int64,
    best=np.int64,
    winner=np.int64,
    # The search at this turn.
    untried=np.int64,
    card=np.int64,
    value=np.int64,
    decisive=np.int64,  # for a solver that merges layouts
    promises=(np.int16, CARD_SLOTS),
)


@inline
def take_most_promising(turn: Record) -> int:
    card = lowest(turn.untried)
    rest = turn.untried & turn.untried - 1
    while rest:
        if turn.promises[lowest(rest)] > turn.promises[card]:
            card = lowest(rest)
        rest &= rest - 1
    turn.untried ^= 1 << card
    turn.card = card
    return card


@inline
def add_card(turn: Record, card: int, trump: int, after: Record) -> None:
    takes = turn.place == 0 or beating(turn.best, trump) >> card & 1
    after.best = card if takes else turn.best
    after.winner = turn.seat if takes else turn.winner
    after.led = turn.led or suit_of(card)
    after.trick = turn.trick | 1 << card
    after.seat = seat_after(turn.seat, 1)
    after.place = turn.place + 1
