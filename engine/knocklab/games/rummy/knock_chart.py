"""Views for the chart of deadwood against turn."""

import numpy as np

from knocklab.games.rummy.melds import ALL_CARDS
from knocklab.kit import Array, members
from knocklab.model.facts import CASES, OWN_TURNS, Chart

MOST_DEADWOOD = 60


def knock_chart(sample: Array) -> Chart:
    """For the first player of two. What it does not vary stays as in the sample."""
    view = sample[0]
    deadwood = range(min(int(view["limit"]) or MOST_DEADWOOD, MOST_DEADWOOD) + 1)
    views = np.repeat(sample, len(deadwood) * len(OWN_TURNS)).reshape(len(deadwood), len(OWN_TURNS))
    views["deadwood"], views["own_turn"] = np.array(deadwood)[:, None], OWN_TURNS
    views["table_turn"] = 2 * views["own_turn"] - 1
    views["stock_left"] = views["stock_dealt"] - views["table_turn"] + 1
    others, cases = members(ALL_CARDS & ~int(view["hand"] | view["pile"])), {}
    for takes, label in enumerate(CASES):
        cases[label] = views.copy()
        cases[label]["taken"][..., 1 - view["seat"]] = sum(1 << card for card in others[:takes])
    varied = frozenset({"deadwood", "own_turn", "table_turn", "stock_left"})
    return Chart(
        ("Own turn", "Deadwood"), OWN_TURNS, deadwood, cases, varied, frozenset({"opponent_takes"})
    )
