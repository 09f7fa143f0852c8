import numba
import numpy as np
from hypothesis import given, strategies as st
from scipy.stats import chisquare

from knocklab.kernel.bits import highest, nth, quick_nth
from knocklab.kernel.records import STREAM
from knocklab.kernel.streams import below, fork
from knocklab.kit.cards import members
from knocklab.play.table.stepping import Table
from tests.support import experiment


@numba.njit
def picked(bits, skip):
    return quick_nth(bits, skip)


@given(st.integers(1, 2**63 - 1))
def test_bits(bits):
    found = [bit for bit in range(63) if bits >> bit & 1]
    assert [nth(bits, skip) for skip in range(len(found))] == found == members(bits)
    assert [picked(bits, skip) for skip in range(len(found))] == found
    assert highest(bits) == found[-1]


def test_streams_are_splitmix64():
    # Its first outputs from state 0, as Vigna's reference code prints them.
    outputs = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [fork(0, branch) % 2**64 for branch in range(3)] == outputs
    stream = np.zeros(1, STREAM)[0]
    assert [below(stream, 2**16) for _ in outputs] == [output >> 48 for output in outputs]


def test_every_card_is_dealt_equally_often_and_seeds_share_no_deals():
    hands = [
        Table(spec, deal=deal).view().hand
        for spec in (experiment("random", "random", seed=seed) for seed in range(4))
        for deal in range(300)
    ]
    assert len(set(hands)) == len(hands)
    _, counts = np.unique(hands, return_counts=True)
    assert len(counts) == 52
    assert chisquare(counts).pvalue > 0.001
