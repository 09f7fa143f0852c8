"""Trains `champion`'s instinct: `python -m engine.games.klaverjas.training FILE`.

A policy gradient. At each of its decisions every legal card is played out in the real deal, and
the cards that do better than the network expects of itself become likelier.
"""

import argparse
import math
from pathlib import Path

import numpy as np

from engine.games.klaverjas import club
from engine.games.klaverjas.deck import promoted
from engine.games.klaverjas.habits import play_on
from engine.games.klaverjas.instinct import (
    FILE,
    SHAPE,
    UNITS,
    card_features,
    look_at_turn,
    score,
    turn_features,
)
from engine.games.klaverjas.kit import KIT, try_out
from engine.games.klaverjas.rules import CARDS, apply, legal, next_deal, observe, payoff
from engine.kernel.bits import lowest
from engine.kernel.jit import kernel
from engine.kernel.records import STREAM, Array, Record
from engine.kernel.streams import below, restart

SEED, STEPS, DEALS_A_STEP = 7, 18_000, 300
ONE = 256  # a weight of 1, in whole numbers
RATE = 0.01
SOFTNESS = 0.3  # in points: cards that lie this close stay about equally likely


@kernel
def _learn_from_turn(kit: Record, erratic: bool, luck: int, gradient: Array) -> None:
    view = observe(kit.world, kit.world.seat)
    kit.options = legal(view, kit.actions)
    if kit.options == 1:
        return
    for option in range(kit.options):
        restart(kit.luck, luck)
        play_on(kit, try_out(kit, option), view.seat & 1, erratic, CARDS)
        kit.outcomes[option] = payoff(kit.trial, view.seat)
    look_at_turn(kit.instinct, view, erratic)
    total = expected = 0.0
    for option in range(kit.options):
        card = lowest(promoted(1 << kit.actions[option], view.trump))
        logit = score(kit.instinct, view, card) / ONE
        kit.outcomes[option] -= SOFTNESS * logit
        kit.merits[option] = math.exp(min(max(logit, -600), 600))
        total += kit.merits[option]
        expected += kit.merits[option] * kit.outcomes[option]
    for option in range(kit.options):
        push = kit.merits[option] / total * (kit.outcomes[option] - expected / total)
        card = lowest(promoted(1 << kit.actions[option], view.trump))
        score(kit.instinct, view, card)
        for feature, row in enumerate(turn_features(view, erratic) + card_features(view, card)):
            for unit in range(UNITS):
                sign = 1 if unit < UNITS // 2 else -1
                gradient[feature, row, unit] += push * sign * (kit.instinct.card[unit] > 0)


@kernel
def _practise(kits: Array, stream: Record, deals: int, gradient: Array) -> None:
    kit = kits[0]
    world, seen = kit.world, kit.world.seen
    for _ in range(deals):
        seen.amsterdam, seen.drawn = below(stream, 3) == 0, below(stream, 3) != 0
        team, erratic = below(stream, 2), below(stream, 2) == 0
        next_deal(world, stream)
        if not seen.trump:
            apply(world, club.decide(observe(world, world.seat)))
        while seen.played < CARDS:
            if world.seat & 1 == team:
                _learn_from_turn(kit, erratic, below(stream, 1 << 32), gradient)
            restart(kit.luck, below(stream, 1 << 32))
            play_on(kit, world, team, erratic, seen.played + 1)


def train(steps: int = STEPS) -> Array:
    """With Adam (Kingma and Ba, 2015), at a rate that falls to nothing."""
    kits, stream = np.zeros(1, KIT), np.array([(SEED,)], STREAM)[0]
    weights = np.random.default_rng(SEED).normal(0, 0.05, SHAPE)
    mean, square = np.zeros((2, *SHAPE))
    used = np.zeros(SHAPE, bool)
    for step in range(steps):
        kits["instinct"]["weights"] = np.round(ONE * weights)
        gradient = np.zeros(SHAPE)
        _practise(kits, stream, DEALS_A_STEP, gradient)
        used |= gradient != 0
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights += RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1)
        weights = weights.clip(-7, 7)  # so that no sum of rows leaves an int16
    return np.asarray(np.round(ONE * weights * used), np.int16)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the instinct of klaverjas's champion.")
    parser.add_argument("file", type=Path, help=f"like data/{FILE}")
    with parser.parse_args().file.open("wb") as file:
        np.save(file, train())
