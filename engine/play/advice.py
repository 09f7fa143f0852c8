"""What each legal action is worth, by playing on from many guesses at the hidden cards."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from engine.analysis.best import block_mean
from engine.analysis.intervals import ALPHA, unseen_share
from engine.games import find_game
from engine.kernel.records import MAX_ACTIONS, NOBODY, STREAM, Array, Record
from engine.model.errors import InputError
from engine.model.experiment import Experiment
from engine.model.limits import MAX_SAMPLES
from engine.play.cores import Cores
from engine.play.seating import Seating
from engine.play.table import Table, whole_state


def _seating(experiment: Experiment, seat: int, samples: int) -> Seating:
    """The first side is the adviser's, so the rotation puts it at that seat."""
    seating = Seating(experiment, experiment.sides, range(samples), samples)
    seating.table["rotation"] = seating.table["first_rotation"] = seat % experiment.rotations
    return seating


def _worlds(seating: Seating, state: Record, seat: int, samples: int) -> Array:
    worlds = np.repeat(np.array([state]), samples)
    chance = np.random.SeedSequence(int(seating.table["seed"]))
    for name in state.dtype.names:
        if state.dtype[name] == STREAM:  # nobody knows the dice to come
            worlds[name]["state"] = chance.spawn(1)[0].generate_state(samples, np.uint64)
    if hasattr(compiled := seating.game.compiled, "imagine"):
        table, stream = seating.table, np.zeros(1, STREAM)
        stream["state"] = table["seed"]
        sides = (np.arange(table["seats"]) - table["rotation"]) % table["sides"]
        compiled.imagine(worlds, seat, table["params"][sides], stream[0])
    return worlds


def advise(
    experiment: Experiment, state: Record, samples: int, threads: int | None = None
) -> pd.DataFrame:
    """A row an action, best first. The first side plays on for whoever has to act.

    Every action meets the same guesses, so `loss`, its distance to the best, is far sharper than
    its mean. Those intervals hold for all pairs at once, since the best is picked from the data.
    """
    if not 2 <= samples <= MAX_SAMPLES:
        raise InputError(f"The number of samples must be from 2 to {MAX_SAMPLES:,}, not {samples}.")
    game = find_game(experiment.game)
    compiled, notation = game.compiled, game.notation
    seat = compiled.to_act(state)
    if seat == NOBODY:
        raise InputError("The round is over, so there is nothing to advise.")
    buffer = np.empty(MAX_ACTIONS, np.int64)
    actions = buffer[: compiled.legal(compiled.observe(state.copy(), seat), buffer)].tolist()
    worlds = _worlds(_seating(experiment, seat, 0), state, seat, samples)

    def payoffs_after(action: int) -> Array:
        seating = _seating(experiment, seat, samples)
        seating.play_out(worlds, action)
        return seating.kept["payoff"][seat % experiment.rotations :: experiment.rotations]

    with ThreadPoolExecutor(Cores(threads).here) as pool:
        payoffs = np.array(list(pool.map(payoffs_after, actions)), np.float64)
    order = np.argsort(-payoffs.mean(axis=1), kind="stable")
    payoffs = payoffs[order]
    # Playouts that all agree are no proof that every one would.
    doubt = unseen_share(samples) * max(2 * np.abs(payoffs).max(), 1)
    mean, stderr, low, high = block_mean(payoffs)
    low, high = low - doubt * (stderr == 0), high + doubt * (stderr == 0)
    pairs = max(len(actions) * (len(actions) - 1), 2)
    loss, stderr, loss_low, loss_high = block_mean(payoffs[0] - payoffs, ALPHA / pairs)
    unsure = doubt * (stderr == 0) * (order != order[0])
    loss_low, loss_high = loss_low - unsure, loss_high + unsure
    return pd.DataFrame(
        {
            "action": [notation.action_name(actions[index]) for index in order],
            "mean": mean,
            "low": low,
            "high": high,
            "loss": loss,
            "loss_low": loss_low,
            "loss_high": loss_high,
            "close": loss_low <= 0,
        }
    )


def state_at(experiment: Experiment, position: Mapping[str, Any]) -> Record:
    """A typed position as a state. What it leaves open is filled in, and `advise` guesses anew."""
    game = find_game(experiment.game)
    if not hasattr(game.notation, "read_position"):
        raise InputError(f"{game.title} has no typed positions. Play gives hints during a game.")
    states = np.array([whole_state(Table(experiment))])
    game.notation.read_position(position, states[0])
    return states[0]
