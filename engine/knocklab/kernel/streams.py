"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014), keyed so that any round can be redone.

uint64 stays inside this file: mixed with a plain integer, Numba makes it a float.
"""

import numpy as np

from knocklab.kernel.bits import count, nth
from knocklab.kernel.jit import inline
from knocklab.kernel.records import Record

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
CHANCE = 0  # the purpose of the stream that shuffles; seat n's strategy has purpose n + 1


@inline
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)


@inline
def fork(key: int, branch: int) -> int:
    """A new key. Chain it over seed, deal, round and purpose."""
    return int(np.int64(_mix(np.uint64(key) + GOLDEN * np.uint64(branch + 1))))


@inline
def restart(stream: Record, key: int) -> None:
    stream.state = np.uint64(key)


@inline
def below(stream: Record, bound: int) -> int:
    """A number from 0 to bound - 1. The bias is under bound / 2^32."""
    stream.state += GOLDEN
    return int(np.int64((_mix(stream.state) >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32)))


@inline
def any_of(stream: Record, bits: int) -> int:
    """One member of a bit set that is not empty."""
    return nth(bits, below(stream, count(bits)))
