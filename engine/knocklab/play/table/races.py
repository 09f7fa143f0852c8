"""The chance to win a whole game from its totals, between equal players."""

from functools import lru_cache

import numpy as np

from knocklab.games import find_game
from knocklab.kernel.jit import kernel
from knocklab.kernel.records import STREAM, UNANSWERED, Array
from knocklab.model.experiment import Experiment
from knocklab.model.game import Game, Standing
from knocklab.model.text import read_side
from knocklab.play.simulation import Simulation
from knocklab.play.table.rehearsals import SEED

ROUNDS = 8000  # whose scores the races are made of
HORIZON = 250  # rounds, after which the leader counts as the winner
RACES_OF_TWO, RACES_OF_MORE = 4000, 200  # each from every seat. More players have far more totals
NO_TARGET = 1 << 30
USUAL_ROUNDS = 500
DECIDED = 0.01  # a game whose chance a round moves by less


@kernel
def _run(totals: Array, gains: Array, peaks: Array, target: int, last: int, wins: Array) -> None:
    """`gains[race, side, n]` is what n rounds add, and `peaks` its running maximum."""
    sides = totals.shape[1]
    for race in range(len(gains)):
        for first in range(sides):
            for case in range(len(totals)):
                end = last
                for side in range(sides):
                    peak, needed = peaks[race, (first + side) % sides], target - totals[case, side]
                    if peak[end] >= needed:
                        end = np.searchsorted(peak[:end], needed)
                own, level = totals[case, 0] + gains[race, first, end], 1.0
                for side in range(1, sides):
                    other = totals[case, side] + gains[race, (first + side) % sides, end]
                    level += np.inf if other > own else other == own
                wins[case] += 1 / level


def _scores(game: Game, experiment: Experiment) -> Array:
    """Of fresh rounds, by side."""
    assert game.scores
    simulation = Simulation(experiment, experiment.sides, range(ROUNDS))
    states, streams = np.zeros(ROUNDS, game.rules.STATE), np.zeros(ROUNDS, STREAM)
    streams["state"] = np.random.SeedSequence(SEED).generate_state(ROUNDS, np.uint64)
    game.rules.start(states[0], simulation.table["rules"], int(simulation.table["seats"]))
    states[1:] = states[0]
    for state, stream in zip(states, streams, strict=True):
        game.rules.deal(state, stream)
    simulation.play_out(states, UNANSWERED)
    return game.scores(states)[:, : experiment.rotations].astype(np.int32)


class Races:
    """Games that are strung together from rounds of the game's sound strategy against itself."""

    def __init__(self, experiment: Experiment) -> None:
        scores, sides = _scores(find_game(experiment.game), experiment), experiment.rotations
        scores = np.concatenate([np.roll(scores, steps, axis=1) for steps in range(sides)])
        lots = np.random.default_rng(SEED)
        drawn = lots.choice(scores, (RACES_OF_TWO if sides == 2 else RACES_OF_MORE, HORIZON + 1))
        drawn[:, 0] = 0
        self._gains = np.ascontiguousarray(drawn.cumsum(axis=1, dtype=np.int32).swapaxes(1, 2))
        self._peaks = np.maximum.accumulate(self._gains, axis=2)
        self._usual = lots.choice(scores, USUAL_ROUNDS)
        self.count = len(drawn)

    def chances(self, standing: Standing, scores: Array) -> Array:
        """For the first side, after each of these scores of the present round."""
        totals, cases = np.unique(scores + np.array(standing.totals), axis=0, return_inverse=True)
        last = HORIZON if standing.rounds_left is None else standing.rounds_left
        wins = np.zeros(len(totals))
        _run(totals, self._gains, self._peaks, standing.target or NO_TARGET, last, wins)
        return wins[cases] / (self.count * len(standing.totals))

    def points_a_win(self, standing: Standing) -> float | None:
        """A round's spread in points, over its spread in chance. None once the game is decided."""
        leads = self._usual[:, 0] - self._usual[:, 1:].mean(axis=1)
        # Where the scores sum to zero, they are the payoffs themselves.
        payoffs = leads if self._usual.sum(axis=1).any() else self._usual[:, 0]
        spread = self.chances(standing, self._usual).std()
        return float(payoffs.std() / spread) if spread > DECIDED else None


@lru_cache(4)
def _races(specification: str) -> Races:
    return Races(Experiment.model_validate_json(specification))


def races_at(experiment: Experiment) -> Races:
    game = find_game(experiment.game)
    sides = (read_side(game, game.showcase.sound_strategy),) * experiment.rotations
    equals = experiment.but(sides=sides, seed=SEED, whole_games=False, deals=ROUNDS)
    return _races(equals.model_dump_json())
