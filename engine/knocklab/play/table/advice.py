"""What each legal action is worth, by the game's best adviser."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
import pandas as pd

from knocklab.games import find_game
from knocklab.kernel.records import NOBODY, Record
from knocklab.kernel.status import announce, listening
from knocklab.model.advice import Adviser, Judgement, Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.limits import MAX_SAMPLES
from knocklab.play.executors.cores import Cores
from knocklab.play.table.playouts import Playouts
from knocklab.play.table.stepping import Table, whole_state

WATCH_SECONDS = 0.05


def best_adviser(
    experiment: Experiment,
    state: Record,
    samples: int,
    threads: int | None = None,
    only: Collection[str] = (),
) -> Adviser:
    """The game's own, or else playouts in which the first side plays on for whoever has to act.

    The experiment's seed picks the guesses. If it is of whole games, advice plays for the game.
    With `only`, playouts try those actions alone.
    """
    if not 2 <= samples <= MAX_SAMPLES:
        raise InputError(f"The number of samples must be from 2 to {MAX_SAMPLES:,}, not {samples}.")
    game = find_game(experiment.game)
    if game.rules.to_act(state) == NOBODY:
        raise InputError("The round is over, so there is nothing to advise.")
    if game.adviser:
        return game.adviser(state, samples)
    return Playouts(experiment, state, samples, Cores(threads).here, only)


def think(work: Work, stopped: Callable[[], bool] = lambda: False) -> None:
    """Until it is done or `stopped`. Compiled code is deaf to Ctrl-C, so it gets a thread."""
    said: list[str] = []

    def step() -> None:
        with listening(said.append):
            work.step()

    with ThreadPoolExecutor(1) as pool:
        while work.share < 1 and not stopped():
            stepping = pool.submit(step)
            try:
                while wait([stepping], WATCH_SECONDS).not_done and not stopped():
                    while said:
                        announce(said.pop(0))
            finally:
                while not stepping.done():
                    work.halt()
                    wait([stepping], WATCH_SECONDS)
            stepping.result()


def advise(
    experiment: Experiment,
    state: Record,
    samples: int,
    threads: int | None = None,
    stopped: Callable[[], bool] = lambda: False,
) -> pd.DataFrame:
    """A row an action, best first. Only a search has the column `verdict`."""
    adviser = best_adviser(experiment, state, samples, threads)
    think(adviser, stopped)
    rows = pd.DataFrame(adviser.judgements(), columns=Judgement._fields)
    rows = rows.drop(columns=["cost", "win", "win_loss", "reason"])
    return rows if rows["verdict"].any() else rows.drop(columns="verdict")


def state_at(experiment: Experiment, position: Mapping[str, Any]) -> Record:
    """A typed position as a state. What it leaves open is filled in, and `advise` guesses anew."""
    game = find_game(experiment.game)
    if game.read_position is None:
        raise InputError(
            f"{game.title} has no advice for typed positions. The Play page gives hints during a "
            "game."
        )
    states = np.array([whole_state(Table(experiment))])
    game.read_position(position, states[0])
    return states[0]
