"""Dix beliefs against the truth: of the cards believed with some chance, how many were there?"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from knocklab.analysis import intervals
from knocklab.games import find_game
from knocklab.games.dix.beliefs import belief_of
from knocklab.games.tricks import SEATS
from knocklab.games.tricks.worlds import CARD_SLOTS, chances
from knocklab.model.experiment import Experiment
from knocklab.model.planning import plan
from knocklab.model.request import Request
from knocklab.play.table.stepping import Table, whole_state

BINS = 10


class Calibration:
    """It plays a move a step, since a strong player can take seconds over each."""

    def __init__(self, strategies: Sequence[str], deals: int) -> None:
        experiment = plan(find_game("dix"), Request.of(game="dix", strategies=strategies))
        self.deals = 0  # that are played out
        self._sums = np.zeros((3, deals, BINS))
        self._moves = self._play(experiment)

    def _play(self, experiment: Experiment) -> Iterator[None]:
        """The second of each trick is asked."""
        for claims, believed, true in zip(*self._sums, strict=True):
            table = Table(experiment, 0, self.deals, self.deals % 2)
            while table.seat is not None:
                state = whole_state(table)
                if state["seen"]["played"] % SEATS == 1:
                    chance = chances(belief_of(state, table.seat, {}))
                    held = state["hands"][:, None] >> np.arange(CARD_SLOTS) & 1
                    unsure = (chance > 0) & (chance < 1 - 1e-9)
                    bins = (chance[unsure] * BINS).astype(int)
                    claims += np.bincount(bins, minlength=BINS)
                    believed += np.bincount(bins, chance[unsure], BINS)
                    true += np.bincount(bins, held[unsure], BINS)
                table.play()
                yield
            self.deals += 1

    @property
    def share(self) -> float:
        return self.deals / len(self._sums[0])

    def step(self) -> None:
        next(self._moves, None)

    def halt(self) -> None:
        """A move is not broken off."""

    def rows(self, deals: int) -> pd.DataFrame:
        """Over the first so many deals: a row for each tenth of belief, short of certainty."""
        played = self._sums[:, :deals]
        claims, believed, true = played[:, :, played[0].any(axis=0)]
        sums = (claims, true, claims * claims, claims * true, true * true)
        rate = intervals.rate(intervals.Sums(*(each.sum(axis=0) for each in sums)))
        count = claims.sum(axis=0)
        belief = believed.sum(axis=0) / count
        return pd.DataFrame({"belief": belief, "count": count, **rate._asdict()})
