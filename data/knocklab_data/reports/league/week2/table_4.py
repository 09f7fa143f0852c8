"""Forfeits on purpose: its list of limits ends after the fifth turn."""

from typing import Any

import knocklab

LIMITS = [35, 30, 28, 26, 24]


@knocklab.strategy("ninecard", decides="knock")
def table_4(view: Any) -> bool:
    return bool(view.deadwood < LIMITS[view.own_turn - 1])
