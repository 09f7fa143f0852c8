"""Rounds played beforehand by the assumed strategies, from which advice learns what is usual."""

from collections.abc import Callable, Iterator

from knocklab.games import find_game
from knocklab.kernel.records import Array
from knocklab.model.experiment import Experiment, Side
from knocklab.model.game import Assumed, Game
from knocklab.model.parameters import Values
from knocklab.model.strategy import Strategy
from knocklab.model.text import read_side, strategies_in, strategy_of
from knocklab.play.probes.noted_play import Watched, onlooker
from knocklab.play.simulation import Simulation, plays_python

SEED = 0x5EED  # one for all advice, so that what is learned can be kept
QUICK_ROUNDS, LEARNED_ROUNDS, PYTHON_ROUNDS = 20_000, 4000, 600
Watch = Callable[[Simulation], object]  # is shown each simulation, so that it can halt it


def is_quick(game: Game, side: Side) -> bool:
    """Tables hold a network or a search, but for a formula's and a solved knock's."""
    return all(
        each.formula
        or each.tabled
        or (each.tables is Strategy.tables and not each.python and not each.oracle)
        for each in strategies_in(game, side)
    )


def rehearsal(experiment: Experiment) -> Experiment:
    game = find_game(experiment.game)
    rounds = QUICK_ROUNDS if all(is_quick(game, it) for it in experiment.sides) else LEARNED_ROUNDS
    rounds = PYTHON_ROUNDS if plays_python(experiment) else rounds
    return experiment.but(seed=SEED, whole_games=False, deals=rounds // experiment.rotations)


def _read_as(game: Game, side: Side) -> tuple[Strategy, Values]:
    strategy = strategy_of(game, side)
    return _read_as(game, strategy.base) if strategy.base else (strategy, side.parameters)


def assumed_at(experiment: Experiment, rotation: int, watch: Watch) -> Assumed:
    game, sides = find_game(experiment.game), experiment.sides
    seats = range(len(sides) * game.seats_per_side)
    first = read_side(game, game.showcase.waiting) if game.showcase.waiting else sides[0]
    played = rehearsal(experiment.but(sides=(first, *sides[1:])))

    def rehearse() -> Iterator[Array]:
        watch(watched := Watched(played, range(played.deals), onlooker(game)))
        return (page["state"] for page in watched.pages())

    seated = [_read_as(game, sides[(seat - rotation) % len(sides)]) for seat in seats]
    return Assumed(seated, played.id, rehearse)
