"""Any legal action."""

import numpy as np

from knocklab.games.gin.rules import legal
from knocklab.kit import Record, Strategy, below, kernel, record

TABLES = record(actions=(np.int64, 22))  # eleven cards, each with or without a knock


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    return int(tables.actions[below(stream, legal(view, tables.actions))])


STRATEGY = Strategy(
    name="random",
    summary="Any legal action, uniformly.",
    version="1",
    choose=choose,
    tables=lambda _: np.zeros(1, TABLES),
)
