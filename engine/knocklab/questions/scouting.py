"""Finds a best knock: it plays without knocking, and notes what each knock would have paid."""

import numpy as np

from knocklab.games import GAMES, find_game
from knocklab.kernel.records import Array
from knocklab.kernel.watchers import OF_VIEW
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game
from knocklab.model.lacks import NO_KNOCK
from knocklab.model.strategy import KNOCK
from knocklab.play.passes import allows_passes, cards_of
from knocklab.play.probes.noted_play import ScoutedOnce, Watched, scout, watch
from knocklab.play.progress import Progress
from knocklab.solver.stopping import Gains, Rounds, best_policy
from knocklab.solver.strategy import GROUPS, TURNS, Solvable
from knocklab.solver.terms import LEVELS
from knocklab.verdicts.words import listed

NEVER = np.zeros((2, GROUPS, TURNS), np.int64)  # the policy that knocks only with the best hand


class NoKnockError(InputError):
    pass


def knock_of(game: Game) -> Solvable:
    if game.knock:
        return game.knock
    if game.is_plugin:
        raise game.lacks(*NO_KNOCK)
    names = listed([each.name for each in GAMES.values() if each.knock])
    raise InputError(f"{game.title} has no knock to solve. These have one: {names}.")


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


def _scouted_knocks(
    experiment: Experiment, played_by: type[Watched], threads: int, progress: Progress
) -> Rounds:
    """A worker finds the compiled situation itself, once it has loaded the game."""
    situation = knock_of(find_game(experiment.game)).situation
    return scouted_rounds(experiment, KNOCK, situation, threads, progress, played_by)


def scouted(lab: Lab, experiment: Experiment, progress: Progress) -> Rounds:
    """Of a match whose first side knocks by `NEVER`, with one strategy in all the other seats."""
    game = find_game(experiment.game)
    is_once = (
        allows_passes(experiment) and len({cards_of(game, it) for it in experiment.sides}) == 1
    )
    # It lets the base answer what follows a knock, which in a user's game may be another offer.
    played_by = ScoutedOnce if is_once and not game.is_plugin else Watched
    rounds = lab.cores.watching(progress, _scouted_knocks, experiment, played_by)
    if not len(rounds.situations):
        raise NoKnockError(
            "There is no knock to solve: under these rules, and with this draw and "
            "discard, the chance to knock never came."
        )
    return rounds


def best_knock(game: Game, rounds: Rounds) -> tuple[Array, Gains]:
    return best_policy(rounds, (GROUPS * knock_of(game).hands, TURNS, LEVELS))
