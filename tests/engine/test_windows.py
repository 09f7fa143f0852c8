"""What differs on Windows, by simulation."""

import sys
import time

import duckdb
import mslex
import pytest

import knocklab
from knocklab.lab.links import command_of
from knocklab.model.request import Request
from knocklab.play import clock
from knocklab.user_strategies.worker import Worker


def test_a_printed_command_is_quoted_for_cmd(monkeypatch):
    formula = '{name="mine", summary="100%PATH% & more", knock="deadwood < 20"}'
    strategies = [formula, "thumb[knock]@dynamic"]
    request = Request.of(game="ninecard", strategies=strategies, rules={"penalty": 5})
    monkeypatch.setattr(sys, "platform", "win32")
    line = command_of(request)
    assert ("'" in line, "%PATH%" in line) == (False, False)
    words = ["knocklab", "match", "ninecard", *strategies, "--rule", "penalty=5"]
    assert mslex.split(line, like_cmd=True) == words


def test_a_quick_bots_time_is_measured_where_the_threads_clock_ticks_coarsely(monkeypatch, request):
    @knocklab.strategy("ninecard", decides="knock")
    def quick(view):
        return view.deadwood < 25

    played, fine = knocklab.match("ninecard", "quick", "dynamic", rounds=10), time.thread_time
    monkeypatch.setattr(time, "thread_time", lambda: fine() // 0.015625 * 0.015625)
    clock._clock.cache_clear()
    request.addfinalizer(clock._clock.cache_clear)
    times = knocklab.decision_times(played)
    assert ((times["mean"] > 0) & (times["high"] > times["mean"])).all()


@pytest.mark.parametrize("words", ["Access is denied.", "Zugriff verweigert"])
def test_a_store_that_may_not_be_opened_is_not_called_damaged(cli, db, monkeypatch, words):
    knocklab.match("ninecard", "dynamic", "random", rounds=10)

    def refuse(*_, **__):
        raise duckdb.IOException(f'IO Error: Cannot open file "{db}": {words}')

    monkeypatch.setattr(duckdb, "connect", refuse)
    ran = cli("list")
    assert (ran.code, words in ran.err, "damaged" in ran.err) == (2, True, False)


def test_a_stopped_worker_closes_its_memory_map_and_keeps_what_it_held():
    worker = Worker(guarded=True)
    (memory := worker.shared)[100] = 7
    worker.stop()
    assert (memory.closed, worker.shared[100]) == (True, 7)
