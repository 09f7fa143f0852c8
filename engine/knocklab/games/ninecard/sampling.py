"""Plausible hidden cards, for advice."""

from knocklab.games.rummy.sampling import imagining
from knocklab.games.rummy.stock import some_of
from knocklab.kit import NOBODY, Array, Record, kernel
from knocklab.model.game import Assumed


@kernel
def _complete(worlds: Array, streams: Array) -> None:
    """What a typed position leaves to each guess."""
    for index in range(len(worlds)):
        world, seen = worlds[index], worlds[index].seen
        if seen.knocker != NOBODY:
            world.knock_turn = seen.table_turn - (world.seat - seen.knocker) % seen.players
        if not seen.top:
            last = seen.pile & seen.discarded[(world.seat - 1) % seen.players]
            seen.top = some_of(streams[index], last or seen.pile, 1)


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    least = int(not worlds[0]["seen"]["has_drawn"])
    streams = imagining.imagine(worlds, assumed, stream, lambda it: it["seen"]["top"], least)
    if worlds[0]["recalled"]:
        _complete(worlds, streams)
