"""Plausible hidden cards, for advice."""

import numpy as np

from knocklab.games.gin.rules import DEAD_STOCK
from knocklab.games.rummy.sampling import imagining
from knocklab.games.rummy.stock import some_of
from knocklab.kit import Array, Record, kernel, lowest
from knocklab.model.game import Assumed


def least_stock(view: Record) -> int:
    return DEAD_STOCK + (not view["has_drawn"] or bool(view["barred"]))


def _last_discards(states: Array) -> Array:
    seen = states["seen"]
    turns = seen["turns"][np.arange(len(states)), np.maximum(seen["table_turn"] - 2, 0)]
    return np.where(seen["table_turn"] > 1, 1 << turns["discard"].astype(np.int64), 0)


@kernel
def _retell(world: Record, last: int, stream: Record) -> None:
    """Past turns for a typed position: its discards, in any order."""
    seen, me = world.seen, world.seat
    untold = seen.discarded[0] | seen.discarded[1]
    for index in range(seen.table_turn - 2, -1, -1):
        turn = seen.turns[index]
        turn.seat = (me + seen.table_turn - 1 - index) % 2
        card = last or some_of(stream, seen.discarded[turn.seat] & untold or seen.pile, 1)
        turn.discard, turn.took, last = lowest(card or seen.barred), False, 0
        untold &= ~card
        world.drawn[index] = turn.discard
        if index < seen.table_turn - 2:
            seen.turns[index + 1].took = card & seen.pile == 0
        seen.passed[1 - turn.seat] |= card & seen.pile & ~seen.top
    seen.upcard = seen.upcard or some_of(stream, untold or seen.pile or seen.barred, 1)


@kernel
def _complete(worlds: Array, last: int, streams: Array) -> None:
    for index in range(len(worlds)):
        world, seen = worlds[index], worlds[index].seen
        if world.recalled:
            _retell(world, last, streams[index])
        for past in range(seen.table_turn - 1):
            if seen.turns[past].seat != world.seat and not seen.turns[past].took:
                world.drawn[past] = seen.turns[past].discard  # which card it was is hidden too


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    seen = worlds[0]["seen"]
    last = int(_last_discards(worlds[:1])[0] & seen["discarded"][1 - seat])
    streams = imagining.imagine(worlds, assumed, stream, _last_discards, least_stock(seen))
    _complete(worlds, last, streams)
