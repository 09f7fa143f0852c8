"""Forfeits on purpose: it throws the king of spades, whether it holds that card or not."""

from typing import Any

import knocklab


@knocklab.strategy("ninecard", decides="discard")
def table_3(view: Any) -> str:
    return "KS"
