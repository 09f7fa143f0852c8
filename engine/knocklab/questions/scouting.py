"""Finds a best knock: it plays without knocking, and notes what each knock would have paid."""

from functools import partial

import numpy as np

from knocklab.games import find_game
from knocklab.games.rummy.solver.stopping import Gains, Rounds, best_policy
from knocklab.games.rummy.solver.strategy import GROUPS, LEVELS, TURNS
from knocklab.kernel.records import Array
from knocklab.kernel.watchers import OF_VIEW
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.play.passes import allows_passes, cards_of
from knocklab.play.probes.noted_play import ScoutedOnce, Watched, scout, watch
from knocklab.play.progress import Progress

NEVER = np.zeros((2, GROUPS, TURNS), np.int64)  # the policy that knocks only with no deadwood


class NoKnockError(InputError):
    pass


def scouted_rounds(
    experiment: Experiment,
    offer: str,
    situation: OF_VIEW,
    threads: int,
    progress: Progress,
    played_by: type[Watched] = Watched,
) -> Rounds:
    """A match's rounds, with what taking the offer would have paid the first side each time."""

    def columns(watched: Watched) -> tuple[Array, ...]:
        notes = np.concatenate(list(watched.pages()))
        notes = notes[np.argsort(notes["row"], kind="stable")]
        visits = np.bincount(notes["row"], minlength=len(watched.kept)).astype(np.int16)
        ends = watched.kept["payoff"].astype(np.int16)
        return notes["situation"].copy(), notes["payoff"].copy(), visits, ends

    watcher = scout(find_game(experiment.game), offer, situation)
    pieces = watch(experiment, watcher, columns, threads, progress, played_by=played_by)
    return Rounds(*map(np.concatenate, zip(*pieces, strict=True)))


def scouted(lab: Lab, experiment: Experiment, progress: Progress) -> Rounds:
    """Of a match whose first side knocks by `NEVER`, with one strategy in all the other seats."""
    game = find_game(experiment.game)
    assert game.knock is not None
    is_once = (
        allows_passes(experiment) and len({cards_of(game, it) for it in experiment.sides}) == 1
    )
    work = partial(scouted_rounds, played_by=ScoutedOnce if is_once else Watched)
    rounds = lab.cores.watching(progress, work, experiment, "knock", game.knock.situation)
    if not len(rounds.situations):
        raise NoKnockError(
            "There is no knock to solve: under these rules, and with this draw and "
            "discard, the chance to knock never came."
        )
    return rounds


def best_knock(game: Game, rounds: Rounds) -> tuple[Array, Gains]:
    assert game.knock is not None
    return best_policy(rounds, (GROUPS * game.knock.hands, TURNS, LEVELS))
