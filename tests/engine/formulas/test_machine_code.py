"""A formula's machine code lives for as long as something may call it, and no longer."""

import gc
import weakref
from functools import lru_cache

import psutil
import pytest

from knocklab.kernel import machine_code
from knocklab.play.simulation import Simulation
from tests.support import experiment

MOST_BYTES = 100_000  # for each formula. Passes that are not freed take over twice as much


@pytest.fixture
def engines(monkeypatch):
    """Those that are alive, while only the last formula is remembered."""
    alive, compile_anew = weakref.WeakValueDictionary(), machine_code.compiled.__wrapped__

    def compiled(*arguments):
        address, engine = compile_anew(*arguments)
        alive[id(engine)] = engine
        return address, engine

    monkeypatch.setattr(machine_code, "compiled", lru_cache(1)(compiled))
    return alive


def seated(first):
    match = experiment(first, "dynamic", rounds=200)
    return Simulation(match, match.sides, range(100), 100)


def play_formulas(limits):
    for limit in limits:
        seated(f'{{knock="deadwood < {limit}"}}').advance()
    gc.collect()


def test_a_forgotten_formula_plays_on_and_is_freed_with_its_match(engines):
    waiting, preset = seated('{knock="deadwood < 25"}'), seated("conservative")
    play_formulas(range(3))
    assert len(engines) == 2
    waiting.advance()
    preset.advance()
    assert waiting.kept.tolist() == preset.kept.tolist()
    del waiting
    gc.collect()
    assert len(engines) == 1


def test_memory_does_not_grow_with_new_formulas(engines):
    play_formulas(range(10))
    before, limits = psutil.Process().memory_info().rss, range(10, 70)
    play_formulas(limits)
    assert psutil.Process().memory_info().rss - before < MOST_BYTES * len(limits)
