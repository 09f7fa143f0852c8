import os
import shutil
import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from engine.games.cards import members
from engine.kernel.bits import highest, nth
from engine.kernel.records import STREAM
from engine.kernel.streams import below, fork
from engine.play.table import Table
from tests.support import ROOT, experiment


@given(st.integers(1, 2**63 - 1))
def test_bits(bits):
    found = [bit for bit in range(63) if bits >> bit & 1]
    assert [nth(bits, skip) for skip in range(len(found))] == found == members(bits)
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


PLAY = """
from engine.games import ninecard
from engine.kernel.loop import bind
from engine.lab.lab import Lab, planned
from engine.model.request import Request
request = Request.of(game="ninecard", strategies=["random", "dynamic"], rounds=100)
result = Lab().try_out(planned(request))
print(result.matchups["mean"][0], bind(ninecard.GAME.compiled).stats.cache_hits.total())
"""


def test_the_compile_cache_is_used_until_a_rule_is_edited(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("__py*"))
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def play():
        out = subprocess.check_output([sys.executable, "-c", PLAY], cwd=tmp_path, env=environment)
        return tuple(map(float, out.split()))

    mean, hits = play()
    assert (mean < 0, hits) == (True, 0)
    assert play() == (mean, 1)
    # A callee in another file than the cached loop: Numba alone would keep the old code.
    rules = tmp_path / "engine/games/ninecard/rules.py"
    gain = "state.deadwood[seat] - state.deadwood[knocker]"
    rules.write_text(rules.read_text().replace(gain, f"2 * ({gain})"))
    assert play() == (2 * mean, 0)
