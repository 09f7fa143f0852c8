"""Advised values against what the actions then paid, in positions from real play."""

import random
from collections import defaultdict

import numpy as np

from knocklab.games import GAMES
from knocklab.play.simulation import Simulation
from knocklab.play.table.advice import best_adviser, state_at
from knocklab.play.table.stepping import Table, whole_state
from tests.support import experiment

PLAYOUTS = 16


def _rummy(table, view):
    previous, following = (view.seat - 1) % view.players, (view.seat + 1) % view.players
    remembered = {"hand": view.hand, "taken": view.taken[following], "turn": view.table_turn}
    remembered |= {"top": None if view.must_discard else view.top}
    if table.experiment.game == "gin":
        remembered |= {"took": view.barred, "upcard": view.upcard if view.rules.oklahoma else None}
        if not (view.must_discard or view.top):
            remembered["seen"] = view.pile
    else:
        since = None if view.knocker is None else (previous - view.knocker) % view.players
        remembered |= {"knocked": since is not None, "since_knock": since}
    theirs = [card for card in view.discarded[previous] if card in view.pile]
    rest = [card for card in view.pile if card not in theirs]
    return {
        "in full": remembered | {"top": view.top, "discarded": theirs, "seen": rest},
        "remembered": remembered,
        "pile unsorted": remembered | {"seen": view.pile},
        "their discards": remembered | {"discarded": theirs},
    }


def _tricks(table, view):
    actions = [move.action for move in view.history]
    cards = [action for action in actions if action[-1] in "CDHS"]
    if table.experiment.game == "dix":
        bids = actions[: len(actions) - len(cards)]
        return {"in full": {"hand": view.hand, "bids": bids, "cards": cards}}
    return {"in full": {"hand": view.hand, "trump": view.trump, "cards": cards}}


def typed(table):
    """The position of whoever has to act, in each of the ways that a person might type it."""
    game = GAMES[table.experiment.game]
    return (_rummy if game.knock else _tricks)(table, table.view())


def paid(spec, table, action, seed, times=PLAYOUTS):
    """From the true cards, with the stock shuffled so many times. The first side has to act."""
    game, simulation = GAMES[spec.game], Simulation(spec, spec.sides, range(times), times)
    rotation = simulation.table["first_rotation"] = table.seat % spec.rotations
    simulation.table["rotation"], simulation.table["seed"] = rotation, seed
    states = np.repeat(np.array([whole_state(table)]), times)
    if "chance" in states.dtype.names:
        states["chance"]["state"] = np.random.default_rng(seed).integers(2**63, size=times)
    simulation.play_out(states, game.notation.read_action(action))
    return simulation.kept["payoff"][rotation :: spec.rotations].mean()


def moments(spec, deal):
    """The table wherever the first side has a choice."""
    table = Table(spec, deal=deal, rotation=deal % spec.rotations)
    while table.seat is not None:
        if table.seat % spec.rotations == deal % spec.rotations and len(table.legal()) > 1:
            yield table
        table.play()


def gaps(game, strategies, late, deals, forms, first_deal=0, rules=None):
    """By stage, form and action: the mean of the advised values less what was paid.

    A position is late from that table turn on, or in a game of tricks from that move on.
    """
    spec, found = experiment(*strategies, game=game, rules=rules), defaultdict(list)
    for deal in range(first_deal, first_deal + deals):
        lots, picked, met = random.Random(deal), {}, defaultdict(int)
        for table in moments(spec, deal):
            stage = (
                "late" if getattr(table.view(), "table_turn", len(table.moves)) >= late else "early"
            )
            for key in [(stage, "played"), *[(stage, "knock")] * ("knock" in table.legal())]:
                met[key] += 1
                # Each with the same chance: one for each round would favour the short rounds.
                if lots.random() < (0.25 if key[1] == "played" else 0.6):
                    picked[key, met[key]] = table.copy()
        sums = defaultdict(list)
        for ((stage, kind), number), table in picked.items():
            action = "knock" if kind == "knock" else table.copy().play().action
            seeded = spec.but(seed=100 * deal + number)
            real, positions = paid(spec, table, action, seeded.seed), typed(table)
            for form in forms:
                is_typed = form != "at the table"
                state = state_at(spec, positions[form]) if is_typed else whole_state(table)
                adviser = best_adviser(seeded, state, PLAYOUTS, 1, [action])
                while adviser.share < 1:
                    adviser.step()
                sums[stage, form, kind].append(adviser.judgements()[0].mean - real)
        for key, each in sums.items():
            found[key].append((sum(each), len(each)))
    return {key: _mean(*np.array(each).T) for key, each in sorted(found.items())}


def _mean(totals, counts):
    """With the half width of its interval, and the number of positions."""
    mean = totals.sum() / counts.sum()
    return mean, 1.96 * np.sqrt(((totals - mean * counts) ** 2).sum()) / counts.sum(), counts.sum()
