"""Plausible hidden cards, for advice."""

from knocklab.games.dix.beliefs import belief_of
from knocklab.games.tricks.worlds import draw, tally
from knocklab.kit import Array, Record
from knocklab.model.game import Assumed


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    belief = belief_of(worlds[0], seat, {})
    for other, (strategy, _) in enumerate(assumed.seats):
        if not strategy.telling:
            belief["weights"][other] = belief["weights"][other] > 0
    tally(belief)
    for hands in worlds["hands"]:
        draw(belief, stream, hands)
