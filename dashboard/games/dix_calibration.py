"""Dix beliefs against the truth: of the cards believed with some chance, how many were there?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.analysis import intervals
from engine.games import find_game
from engine.games.dix.compiled import belief_of
from engine.games.tricks import SEATS
from engine.games.tricks.worlds import CARD_SLOTS, chances
from engine.model.request import Request, plan
from engine.play.table import Table, whole_state

BINS = 10


def calibration(strategies: Sequence[str], deals: int, seed: int | None = None) -> pd.DataFrame:
    """A row for each tenth of belief, short of certainty. The second of each trick is asked."""
    experiment = plan(find_game("dix"), Request.of(game="dix", strategies=strategies, seed=seed))
    claims, believed, true = np.zeros((3, deals, BINS))
    for deal in range(deals):
        table = Table(experiment, 0, deal, deal % 2)
        while table.seat is not None:
            state = whole_state(table)
            if state["seen"]["played"] % SEATS == 1:
                chance = chances(belief_of(state, table.seat, {}))
                held = state["hands"][:, None] >> np.arange(CARD_SLOTS) & 1
                unsure = (chance > 0) & (chance < 1 - 1e-9)
                bins = (chance[unsure] * BINS).astype(int)
                claims[deal] += np.bincount(bins, minlength=BINS)
                believed[deal] += np.bincount(bins, chance[unsure], BINS)
                true[deal] += np.bincount(bins, held[unsure], BINS)
            table.play()
    used = claims.any(axis=0)
    claims, believed, true = claims[:, used], believed[:, used], true[:, used]
    sums = (claims, true, claims * claims, claims * true, true * true)
    rate = intervals.rate(intervals.Sums(*(each.sum(axis=0) for each in sums)))
    count = claims.sum(axis=0)
    return pd.DataFrame({"belief": believed.sum(axis=0) / count, "count": count, **rate._asdict()})
