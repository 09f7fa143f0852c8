"""A game joins the contract suite with a file tests/contract/GAME.py that holds:

TABLES                           dicts of `strategies` and perhaps `rules`; every strategy is in one
SIGNATURES                       {(strategy, version): signature}, and GAME_VERSION
POSITIONS, OWN_POSITIONS         examples for `analyze`, and for the Advisor if it has one
SLOW                             perhaps a strategy that would need hours for a few rounds
material(state)                  whatever no move may change: all the cards, say
shuffle_hidden(state, seat, rng) changes in place all that the seat cannot know; False if nothing is
"""

import hashlib
import importlib

import numpy as np

from engine.games import GAMES
from engine.kernel.records import MAX_ACTIONS, NOBODY, OWN_CHOICE
from engine.play.seating import Seating
from engine.play.table import Table
from tests.support import experiment

CONTRACTS = {name: importlib.import_module(f"tests.contract.{name}") for name in GAMES}
TABLES = [(name, table) for name, contract in CONTRACTS.items() for table in contract.TABLES]
SLOW = {name: contract.SLOW for name, contract in CONTRACTS.items() if hasattr(contract, "SLOW")}


def planned_table(game, table, **keys):
    return experiment(*table["strategies"], game=game, rules=table.get("rules"), **keys)


def stepped(spec, deals):
    """Yields (seating, seat) before every decision, and (seating, NOBODY) after every round."""
    seating = Seating(spec, spec.sides, range(deals))
    seating.go_stepwise(rotation=0)
    seat = seating.play()
    while seating.table["deal"] < deals:
        yield seating, seat
        seat = seating.play() if seat == NOBODY else seating.play(OWN_CHOICE)


def legal_actions(seating, seat):
    compiled, actions = seating.game.compiled, np.empty(MAX_ACTIONS, np.int64)
    return actions[
        : compiled.legal(compiled.observe(seating.table["state"], seat), actions)
    ].tolist()


def signature(game, strategy, deals=4):
    """Changes when any decision of the strategy, or the deal, does."""
    spec = experiment(strategy, strategy, game=game)
    story = []
    for deal in range(deals):
        table = Table(spec, deal=deal)
        while table.seat is not None:
            table.play()
        story.append([tuple(map(tuple, table.moves)), table.payoffs])
    return hashlib.sha256(repr(story).encode()).hexdigest()[:10]
