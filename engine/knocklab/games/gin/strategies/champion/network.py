"""All that the champion has learned, and its value network."""

from functools import cache
from importlib.resources import files

import numpy as np

from knocklab.games.gin.strategies.champion.beliefs import BELIEFS, READER
from knocklab.games.gin.strategies.champion.features import FEATURES, INPUTS, SCRATCH
from knocklab.games.gin.strategies.champion.layers import hidden_layer, last_layer
from knocklab.games.gin.strategies.champion.stakes import WIN_CHANCES
from knocklab.kit import Array, Record, inline, kernel, record

# What it estimates: the stake of the round's payoff, after each kind of move.
IF_KNOCK, IF_STOCK, IF_DISCARD = range(3)
_, WIDE, NARROW, OUTPUTS = SIZES = (INPUTS, 128, 32, 4)  # the last output only pads the vector

LEARNED = record(
    first=(np.float32, (INPUTS + 1, WIDE)),
    second=(np.float32, (WIDE + 1, NARROW)),
    last=(np.float32, (NARROW + 1, OUTPUTS)),
    reader=READER,
    win_chances=WIN_CHANCES,
)
TABLES = record(
    learned=LEARNED,
    beliefs=BELIEFS,
    pad=SCRATCH,
    inputs=(np.float32, INPUTS),
    wide=(np.float32, WIDE),
    narrow=(np.float32, NARROW),
    worths=(np.float32, OUTPUTS),
)
WEIGHTS_FILE = "gin/champion.npy"


@cache
def trained() -> Array:
    with files("knocklab_data").joinpath(WEIGHTS_FILE).open("rb") as file:
        learned: Array = np.load(file)
    return learned


def new_tables(learned: Array) -> Array:
    tables = np.zeros(1, TABLES)
    tables["learned"] = learned
    return tables


@inline
def features_in(tables: Record) -> Record:
    """The network's inputs by name."""
    return np.frombuffer(tables.inputs, FEATURES)[0]


@kernel
def think(tables: Record) -> None:
    """From the features in the tables to their `worths`."""
    hidden_layer(tables.inputs, tables.learned.first, tables.wide)
    hidden_layer(tables.wide, tables.learned.second, tables.narrow)
    last_layer(tables.narrow, tables.learned.last, tables.worths)
