"""What each legal action is worth, by the game's best adviser."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
import pandas as pd

from knocklab.games import find_game
from knocklab.kernel.records import NOBODY, UNANSWERED, Record
from knocklab.kernel.status import announce, listening
from knocklab.model.advice import Adviser, Judgement, Work
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Game
from knocklab.model.lacks import NO_POSITIONS
from knocklab.model.limits import MAX_SAMPLES
from knocklab.model.parameters import Values
from knocklab.model.planning import plan
from knocklab.model.request import Request
from knocklab.model.text import strategies_in
from knocklab.play.executors.cores import Cores
from knocklab.play.simulation import Simulation
from knocklab.play.table.playouts import Playouts
from knocklab.play.table.stepping import Table, whole_state
from knocklab.user_strategies.naming import spelled_apart

WATCH_SECONDS = 0.05


def stand_in(game: Game, side: Side) -> str:
    """The side itself, unless it is too slow for so many playouts: a search, or Python."""
    is_slow = any(it.halt or it.python or it.oracle for it in strategies_in(game, side))
    return game.showcase.sound_strategy if is_slow else side.text


def advised(
    game: Game,
    players: int | None,
    rules: Values | None,
    *,
    seated: Sequence[Side] = (),
    partner: Side | None = None,
    whole_games: bool = False,
    seed: int | None = None,
    playing_on: str | None = None,
    opponent: str | None = None,
) -> Experiment:
    """What advice assumes: the strategies that are named, or those at the table, or the usual."""
    own = playing_on or (stand_in(game, partner) if partner else game.showcase.continuation)
    others = [opponent] if opponent else [stand_in(game, side) for side in seated]
    texts = spelled_apart(game, (own, *(others or [game.showcase.sound_strategy])))
    length = {"games": 1} if whole_games and game.whole_game else {}
    keys = {"players": players, "rules": rules, "seed": seed, **length}
    return plan(game, Request.of(game=game.name, strategies=texts, **keys))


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
    if refusal := game.no_advice:
        raise refusal
    return Playouts(experiment, state, samples, Cores(threads).here, only)


def strong_choice(experiment: Experiment, state: Record) -> str | None:
    """What the first side does here, if the game has a strong player that knows these rules."""
    game = find_game(experiment.game)
    if not game.showcase.playing_on:
        return None
    simulation = Simulation(experiment.but(whole_games=False), experiment.sides, range(1))
    if any(it.untrained(simulation.rules) for it in strategies_in(game, experiment.sides[0])):
        return None
    simulation.start_at(game.rules.to_act(state) % experiment.rotations)
    simulation.play_out(np.array([state]), UNANSWERED)
    return game.history(simulation.table)[-int(simulation.table["moved"])].action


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
    samples: int | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """A row an action, best first. It lacks the columns that this adviser has nothing for."""
    samples = find_game(experiment.game).showcase.samples if samples is None else samples
    think(adviser := best_adviser(experiment, state, samples, threads))
    return pd.DataFrame([_columns(row, experiment.whole_games) for row in adviser.judgements()])


def _columns(row: Judgement, for_the_game: bool) -> dict[str, Any]:
    keys = row._asdict()
    del keys["cost"]
    for name, first in (("win", "win_chance"), ("win_loss", "win_loss")):
        if (figure := keys.pop(name)) and for_the_game:
            keys |= zip((first, f"{name}_low", f"{name}_high"), figure, strict=True)
    return {key: value for key, value in keys.items() if value or key != "verdict"}


def knows_totals(game: Game, position: Mapping[str, Any]) -> bool:
    given = [position.get(key) not in (None, "") for key in game.total_keys]
    return bool(given) and all(given)


def posed(
    game: Game, position: Mapping[str, Any], players: int | None, rules: Values | None, **more: Any
) -> tuple[Experiment, Record]:
    """A typed position, which may name its own `players` and `rules`. `more` is for `advised`."""
    position = dict(position)
    if not isinstance(own_rules := position.pop("rules", {}), Mapping):
        raise InputError('`rules` takes house rules by name, like {"target": 150}.')
    table = position.pop("players", players), {**(rules or {}), **own_rules}
    experiment = advised(game, *table, whole_games=knows_totals(game, position), **more)
    return experiment, state_at(experiment, position)


def state_at(experiment: Experiment, position: Mapping[str, Any]) -> Record:
    """A typed position as a state. What it leaves open is filled in, and `advise` guesses anew."""
    game = find_game(experiment.game)
    if game.read_position is None:
        raise game.lacks(*NO_POSITIONS)
    states = np.array([whole_state(Table(experiment))])
    game.read_position(position, states[0])
    return states[0]
