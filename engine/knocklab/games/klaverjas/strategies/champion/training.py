"""Trains the champion's policy network. Run it with `python -m`, and a file to write.

A policy gradient. At each of its decisions every legal card is played out in the real deal, and
the cards that do better than the network expects of itself become likelier.
"""

import argparse
import math
from pathlib import Path

import numpy as np

from knocklab.games.klaverjas.deck import promoted
from knocklab.games.klaverjas.rules import CARDS, apply, deal, legal, observe, payoff
from knocklab.games.klaverjas.strategies import club
from knocklab.games.klaverjas.strategies.champion.playouts import play_on
from knocklab.games.klaverjas.strategies.champion.policy_network import (
    FILE,
    SHAPE,
    UNITS,
    card_features,
    look_at_turn,
    score,
    turn_features,
)
from knocklab.games.klaverjas.strategies.champion.strategy import TABLES
from knocklab.games.klaverjas.strategies.lookahead import try_out
from knocklab.kernel.streams import restart
from knocklab.kit import STREAM, Array, Record, below, kernel, lowest

SEED, STEPS, DEALS_A_STEP = 7, 18_000, 300
ONE = 256  # a weight of 1, in whole numbers
RATE = 0.01
SOFTNESS = 0.3  # in points: cards that lie this close stay about equally likely


@kernel
def _learn_from_turn(tables: Record, erratic: bool, luck: int, gradient: Array) -> None:
    view = observe(tables.world, tables.world.seat)
    tables.options = legal(view, tables.actions)
    if tables.options == 1:
        return
    for option in range(tables.options):
        restart(tables.luck, luck)
        play_on(tables, try_out(tables, option), view.seat & 1, erratic, CARDS)
        tables.outcomes[option] = payoff(tables.trial, view.seat)
    look_at_turn(tables.policy, view, erratic)
    total = expected = 0.0
    for option in range(tables.options):
        card = lowest(promoted(1 << tables.actions[option], view.trump))
        logit = score(tables.policy, view, card) / ONE
        tables.outcomes[option] -= SOFTNESS * logit
        tables.merits[option] = math.exp(min(max(logit, -600), 600))
        total += tables.merits[option]
        expected += tables.merits[option] * tables.outcomes[option]
    for option in range(tables.options):
        push = tables.merits[option] / total * (tables.outcomes[option] - expected / total)
        card = lowest(promoted(1 << tables.actions[option], view.trump))
        score(tables.policy, view, card)
        rows = turn_features(view, erratic)[:] + card_features(view, card)[:]
        for feature, row in enumerate(rows):
            for unit in range(UNITS):
                sign = 1 if unit < UNITS // 2 else -1
                gradient[feature, row, unit] += push * sign * (tables.policy.card[unit] > 0)


@kernel
def _practise(all_tables: Array, stream: Record, deals: int, gradient: Array) -> None:
    tables = all_tables[0]
    world, seen = tables.world, tables.world.seen
    for _ in range(deals):
        seen.amsterdam, seen.drawn = below(stream, 3) == 0, below(stream, 3) != 0
        team, erratic = below(stream, 2), below(stream, 2) == 0
        deal(world, stream)
        if not seen.trump:
            apply(world, club.decide(observe(world, world.seat)))
        while seen.played < CARDS:
            if world.seat & 1 == team:
                _learn_from_turn(tables, erratic, below(stream, 1 << 32), gradient)
            restart(tables.luck, below(stream, 1 << 32))
            play_on(tables, world, team, erratic, seen.played + 1)


def train(steps: int = STEPS) -> Array:
    """With Adam (Kingma and Ba, 2015), at a rate that falls to nothing."""
    all_tables, stream = np.zeros(1, TABLES), np.array([(SEED,)], STREAM)[0]
    weights = np.random.default_rng(SEED).normal(0, 0.05, SHAPE)
    mean, square = np.zeros((2, *SHAPE))
    used = np.zeros(SHAPE, bool)
    for step in range(steps):
        all_tables["policy"]["weights"] = np.round(ONE * weights)
        gradient = np.zeros(SHAPE)
        _practise(all_tables, stream, DEALS_A_STEP, gradient)
        used |= gradient != 0
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights += RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1)
        weights = weights.clip(-7, 7)  # so that no sum of rows leaves an int16
    return np.asarray(np.round(ONE * weights * used), np.int16)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the policy network of the champion.")
    parser.add_argument("file", type=Path, help=f"like data/knocklab_data/{FILE}")
    with parser.parse_args().file.open("wb") as file:
        np.save(file, train())
