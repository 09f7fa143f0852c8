"""Forfeits on purpose: it needs a file that was not handed in."""

from typing import Any

from our_settings import LIMIT

import knocklab


@knocklab.strategy("ninecard", decides="knock")
def table_5(view: Any) -> bool:
    return bool(view.deadwood < LIMIT)
