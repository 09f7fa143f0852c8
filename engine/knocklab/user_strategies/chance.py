"""Python's and NumPy's shared random generators, seeded for a bot that may draw from them."""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

# By what a source that uses it says: how to read, seed and restore a generator.
_GENERATORS: dict[bytes, tuple[Callable[..., Any], ...]] = {
    rb"\brandom\.|from random|import.*\brandom\b": (random.getstate, random.seed, random.setstate),
    rb"(np|numpy)\.random|numpy import.*random|scipy|\.sample\(": (
        np.random.get_state,
        np.random.seed,
        np.random.set_state,
    ),
}


def generators_in(source: bytes) -> frozenset[bytes]:
    """Seeding takes as long as a simple decision, so other bots go without."""
    return frozenset(pattern for pattern in _GENERATORS if re.search(pattern, source))


@contextmanager
def seeded(generators: frozenset[bytes], seed: int) -> Iterator[None]:
    """Afterwards they go on for the user's own script as if nothing had been drawn."""
    before = {each: _GENERATORS[each][0]() for each in generators}
    for each in generators:
        _GENERATORS[each][1](seed % 2**32)
    try:
        yield
    finally:
        for each, state in before.items():
            _GENERATORS[each][2](state)
