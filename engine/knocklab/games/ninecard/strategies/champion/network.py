"""The champion's value network. It runs on integers, so every machine makes the same choices."""

from functools import cache
from importlib.resources import files

import numpy as np

from knocklab.games.ninecard.strategies.champion.features import FEATURES, NAMES
from knocklab.kit import Array, Record, inline, kernel, record

INPUTS, WIDE, NARROW = len(NAMES), 64, 32
# What it estimates: the round's payoff for each opponent, after each kind of move.
IF_KNOCK, IF_STOCK, IF_DISCARD = OUTPUTS = range(3)

# Fixed point: the binary places of the first weights, the later weights and the hidden units.
FIRST_PLACES, WEIGHT_PLACES, UNIT_PLACES = 16, 11, 9
POINT = 1 << WEIGHT_PLACES + UNIT_PLACES

# The last row of a layer is its bias.
NETWORK = record(
    first=(np.int32, (INPUTS + 1, WIDE)),
    second=(np.int32, (NARROW, WIDE + 1)),  # transposed
    third=(np.int32, (NARROW + 1, len(OUTPUTS))),
)
DUEL, CROWD = range(2)  # a network for two players, and one for more
TABLES = record(
    networks=(NETWORK, 2),
    inputs=(np.int32, INPUTS),
    wide=(np.int32, WIDE),
    narrow=(np.int32, NARROW),
)
WEIGHTS_FILE = "ninecard/champion.npy"


@cache
def trained_networks() -> Array:
    with files("knocklab_data").joinpath(WEIGHTS_FILE).open("rb") as file:
        networks: Array = np.load(file)
    return networks


def new_tables(networks: Array) -> Array:
    tables = np.zeros(1, TABLES)
    tables["networks"] = networks
    return tables


@inline
def features_in(tables: Record) -> Record:
    """The network's inputs by name."""
    return np.frombuffer(tables.inputs, FEATURES)[0]


@kernel
def think(tables: Record, players: int) -> None:
    """Run the features in the tables through the hidden layers."""
    # Both inner loops run over the wide layer: LLVM would unroll a shorter one, not vectorise it.
    network, wide = tables.networks[CROWD if players > 2 else DUEL], tables.wide
    for unit in range(WIDE):
        wide[unit] = network.first[INPUTS, unit]
    for source in range(INPUTS):
        signal = tables.inputs[source]
        for unit in range(WIDE):
            wide[unit] += signal * network.first[source, unit]
    for unit in range(WIDE):
        wide[unit] = max(wide[unit], 0) >> FIRST_PLACES - UNIT_PLACES
    for unit in range(NARROW):
        total = network.second[unit, WIDE]
        for source in range(WIDE):
            total = np.int32(total + wide[source] * network.second[unit, source])
        tables.narrow[unit] = max(total, 0) >> WEIGHT_PLACES


@kernel
def worth(tables: Record, players: int, output: int) -> int:
    """One estimate for the position that was last thought about, in units of 1 / POINT."""
    third = tables.networks[CROWD if players > 2 else DUEL].third
    total = np.int64(third[NARROW, output])
    for source in range(NARROW):
        total += tables.narrow[source] * third[source, output]
    return int(total)
