"""What was committed is never lost or counted twice, whatever goes wrong."""

import json
import subprocess

import pytest

from knocklab.play.executors import executor as executor
from knocklab.play.executors.cores import Cores
from knocklab.play.forecast import forecast
from tests.contract.harness import SLOW
from tests.kills import survive_kills
from tests.support import (
    KNOCKLAB,
    ROOT,
    experiment,
    playing_threads,
    read_only,
    started,
    sums,
    unprivileged,
    wait_until,
)


@pytest.mark.exhaustive
def test_kills_at_random_moments_change_no_number(db):
    survive_kills(db, count=3, rounds=2_000_000)


@pytest.mark.parametrize("game", SLOW)
def test_cancel_breaks_off_a_deal_and_a_quick_run_does_not_wait_for_one(lab, game, monkeypatch):
    simulations, watch = [], executor.Halt.watch
    monkeypatch.setattr(
        executor.Halt, "watch", lambda *pair: (simulations.append(pair[1]), watch(*pair))
    )
    job = started(lab, experiment(SLOW[game], SLOW[game], game=game, rounds=10_000))
    wait_until(lambda: simulations or not job.running, seconds=300)
    assert started(lab, experiment("dynamic", "random", rounds=100)).result().status == "done"
    job.cancel()
    assert (job.result().status, job.result().result.deals) == ("interrupted", [0])
    wait_until(lambda: not playing_threads())
    assert simulations[0].table["deal"] == 0


def test_the_forecast_does_not_sit_through_an_endless_deal(monkeypatch):
    monkeypatch.setattr("knocklab.play.forecast.PATIENCE_SECONDS", 0.2)
    expected = forecast(experiment(SLOW["dix"], "rules", game="dix", rounds=10**6), Cores())
    assert str(expected).endswith("or more")
    assert not expected.is_within(10**9)


def test_a_read_only_folder_can_be_read_and_says_why_nothing_is_stored(lab, db):
    id = lab.run(experiment("dynamic", "random", rounds=100)).id
    before = {path: path.is_file() and path.read_bytes() for path in db.parent.rglob("*")}
    with read_only(db.parent):
        shown, played = (
            subprocess.run(unprivileged(*KNOCKLAB, *line), cwd=ROOT, capture_output=True, text=True)
            for line in (["show", id, "--json"], ["match", "ninecard", "dynamic", "aggressive"])
        )
    assert json.loads(shown.stdout)["matchups"][0]["rounds"] == 100
    assert (played.returncode, "its folder is read-only" in played.stderr) == (2, True)
    assert {path: path.is_file() and path.read_bytes() for path in db.parent.rglob("*")} == before


def test_a_full_disk_says_so_and_loses_nothing(lab, db, cli):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    small = experiment("dynamic", "random", rounds=100)
    large = "match ninecard dynamic conservative --rounds 400000 --keep 400000 --json"
    unbroken = lab.try_out(small)

    def with_room(size, line):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
        try:
            ran = cli(line)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (ran.code, "The disk has no room" in ran.err) == (2, True)

    with_room(20_000, large)
    assert [path.name for path in db.parent.iterdir() if path.is_file()] == []
    lab.run(small)
    with_room(db.stat().st_size, large)
    assert sums(lab.result(small.id)) == sums(unbroken)
    assert cli(large).json == cli(large, "--db", db.with_name("roomy.duckdb")).json


def test_a_finished_experiment_leaves_no_lock_file(lab, db):
    lab.run(experiment("dynamic", "random", rounds=10))
    assert {path.name for path in db.parent.glob("*.locks/*")} <= {"gate", "main"}
