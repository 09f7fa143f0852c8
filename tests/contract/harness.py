"""A game joins the contract suite with a file tests/contract/GAME.py that holds:

TABLES                           dicts of `strategies` and perhaps `rules`; every strategy is in one
DERIVED                          fields of VIEW that the readable view gives under another name
POSITIONS, OWN_POSITIONS         examples for `analyze`, and for the Advisor if it has one
SLOW                             perhaps a strategy that would need hours for a few rounds
material(state)                  whatever no move may change: all the cards, say
shuffle_hidden(state, seat, rng) changes in place all that the seat cannot know; False if nothing is
"""

import importlib

import numpy as np

from knocklab.games import GAMES
from knocklab.kernel.records import DEFER, MAX_ACTIONS, NOBODY
from knocklab.play.simulation import Simulation
from tests.support import experiment

CONTRACTS = {name: importlib.import_module(f"tests.contract.{name}") for name in GAMES}
TABLES = [(name, table) for name, contract in CONTRACTS.items() for table in contract.TABLES]
SLOW = {name: contract.SLOW for name, contract in CONTRACTS.items() if hasattr(contract, "SLOW")}


def planned_table(game, table, **keys):
    return experiment(*table["strategies"], game=game, rules=table.get("rules"), **keys)


def stepped(spec, deals):
    """Yields (simulation, seat) before each decision, and (simulation, NOBODY) after a round."""
    simulation = Simulation(spec, spec.sides, range(deals))
    simulation.go_stepwise(rotation=0)
    seat = simulation.advance()
    while simulation.table["deal"] < deals:
        yield simulation, seat
        seat = simulation.advance() if seat == NOBODY else simulation.advance(DEFER)


def last_action(simulation):
    game = simulation.game
    return game.notation.read_action(game.history(simulation.table)[-1].action)


def legal_actions(simulation, seat):
    rules, actions = simulation.game.rules, np.empty(MAX_ACTIONS, np.int64)
    return actions[: rules.legal(rules.observe(simulation.table["state"], seat), actions)].tolist()
