"""Deals played at random by the plain rules, as positions, and what a strategy does in one."""

import random

from knocklab.kernel.records import DEFER
from knocklab.play.simulation import Simulation
from tests.engine.games.klaverjas import plain
from tests.support import experiment

VARIANTS = ("rotterdam", "amsterdam")


def random_deal(seed, played, order=None):
    """The position after so many cards. `order` deals the cards round, in place of a shuffle."""
    rng = random.Random(seed)
    deck = order or rng.sample(plain.DECK, 32)
    deal = {
        "variant": VARIANTS[seed % 2],
        "trump": rng.choice("CDHS"),
        "leader": rng.randrange(4),
        "hands": [deck[seat::4] for seat in range(4)],
        "cards": [],
    }
    for _ in range(played):
        deal["cards"].append(rng.choice(sorted(legal_now(deal))))
    return deal


def terms(deal):
    return deal["cards"], deal["leader"], deal["trump"], deal["variant"]


def hands_now(deal):
    return tuple(frozenset(hand) - set(deal["cards"]) for hand in deal["hands"])


def turn(deal):
    """The seat to play, and the trick so far."""
    _, leader, trick, _ = plain.played_through(*terms(deal)[:3])
    return (leader + len(trick)) % 4, trick


def legal_now(deal):
    seat, trick = turn(deal)
    return plain.legal(hands_now(deal)[seat], trick, deal["trump"], deal["variant"])


def own_view(deal, seat):
    public = {key: value for key, value in deal.items() if key != "hands"}
    return public | {"seat": seat, "hand": sorted(hands_now(deal)[seat])}


def choice(strategy, state):
    spec = experiment(strategy, strategy, game="klaverjas")
    simulation = Simulation(spec, spec.sides, range(1))
    simulation.go_stepwise(rotation=0)
    simulation.advance()
    simulation.table["state"] = state
    simulation.advance(DEFER)
    return simulation.game.history(simulation.table)[-1].action
