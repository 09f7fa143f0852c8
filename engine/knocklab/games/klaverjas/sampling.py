"""Plausible hidden cards, for advice."""

from knocklab.games.klaverjas.knowledge.hints import belief_of
from knocklab.games.klaverjas.rules import observe
from knocklab.games.tricks.worlds import draw, tally
from knocklab.kit import Array, Record
from knocklab.model.game import Assumed


def imagine(worlds: Array, seat: int, assumed: Assumed, stream: Record) -> None:
    sensible = signallers = 0
    for other, (strategy, values) in enumerate(assumed.seats):
        sensible |= strategy.telling << other
        signallers |= bool(values.get("send")) << other
    belief = belief_of(observe(worlds[0], seat), sensible, signallers)
    tally(belief)
    for hands in worlds["hands"]:
        draw(belief, stream, hands)
