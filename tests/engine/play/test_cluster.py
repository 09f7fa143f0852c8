import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.lab.lab import Lab
from knocklab.play import runner
from knocklab.play.executors import cluster
from tests.cluster import farm
from tests.engine.play.test_one_pass import cell_by_cell
from tests.engine.user_strategies.bots import bot, means, presets
from tests.support import ROOT, experiment, free_port, played, started, sums, wait_until

OWN = """import functools
import knocklab

@functools.cache
def limit():
    return 31

@knocklab.strategy("ninecard", decides="knock")
def sent(view):
    return view.deadwood < limit()

@knocklab.strategy("ninecard", decides="knock")
def faulty(view):
    return 1 / ({"AS", "AH", "AD"} - set(view.hand) != set()) and view.deadwood < 20
"""


@pytest.fixture(scope="module")
def pair():
    with farm("one", "two") as started:
        yield started


@pytest.fixture(autouse=True)
def only_built_in_strategies():
    before = dict(GAMES)
    yield
    GAMES.update(before)


@pytest.mark.parametrize("axis", ["knock=15,25,35", "rule.penalty=0,5,10"], ids=["pass", "cells"])
def test_a_killed_worker_changes_no_number(pair, db, monkeypatch, axis):
    spec = experiment("conservative", "dynamic", x=axis, rounds=2_000_000)
    flying, most, real = set(), [0], cluster.DaskExecutor.send

    def send(*chunk):
        flying.add(future := real(*chunk))
        most[0] = max(most[0], sum(not each.done() for each in flying))
        return future

    monkeypatch.setattr(cluster.DaskExecutor, "send", send)
    lab = Lab(db, scheduler=pair.address)
    job = started(lab, spec)
    wait_until(lambda: job.progress.share > 0.02 or not job.running)
    for worker in pair.workers.values():
        assert not any(db.name in file.path for file in psutil.Process(worker.pid).open_files())
    assert job.progress.share < 0.9
    pair.kill("two")
    assert job.result().status == "done"
    pair.hire("two")
    assert bool(lab.result(spec.id, brief=True).lacking) == axis.startswith("knock")
    with cell_by_cell():
        local = played(*(side.label for side in spec.sides), x=axis, rounds=2_000_000)
    assert sums(lab.result(spec.id)) == sums(local)
    assert (
        lab.rounds(spec.id).to_numpy().tolist()
        == local.kept.sort_values(["matchup", "deal", "rotation"]).to_numpy().tolist()
    )
    assert 2 <= most[0] <= 2 * runner.IN_FLIGHT


def test_a_run_until_decided_stops_at_the_same_deal(pair, cli, tmp_path):
    line = "match ninecard dynamic conservative --until decided --json --db"
    there = cli(line, tmp_path / "there.duckdb", "--scheduler", pair.address).json
    assert there == cli(line, tmp_path / "here.duckdb").json


def test_strategies_in_python_travel_from_a_file_or_a_notebook(pair, tmp_path):
    (file := tmp_path / "mine.py").write_text(OWN)
    knocklab.load_strategies(file)
    file.unlink()  # a worker has no such file

    @knocklab.strategy("ninecard", decides="knock")
    def typed(view):
        return view.deadwood < 18

    options = {"rounds": 200, "scheduler": pair.address}
    figures = ["mean", "stderr", "turns"]
    built_in = played("conservative:knock=31", "conservative:knock=18", rounds=200).matchups
    assert knocklab.match("ninecard", "sent", "typed", **options)[figures].equals(built_in[figures])

    with pytest.raises(knocklab.StrategyError, match=r"ZeroDivisionError.*line 14") as fault:
        knocklab.match("ninecard", "faulty", "random", **options | {"rounds": 10**6})
    deal = int(re.search(r"deal (\d+)", str(fault.value))[1])
    assert knocklab.list_experiments()["rounds"][0] == 2 * deal


def test_bots_keep_their_own_helpers_and_files_on_the_workers(pair, tmp_path):
    body = "import helper; return view.deadwood < helper.LIMIT + int(open('more.txt').read())"
    for name, limit in [("ann", 5), ("bob", 40)]:
        bot(tmp_path / "class" / name / "bot.py", body)
        (tmp_path / "class" / name / "helper.py").write_text(f"LIMIT = {limit - 2}")
        (tmp_path / "class" / name / "more.txt").write_text("2")
    bot(tmp_path / "class" / "cy.py", "raise Own", top="class Own(Exception): pass")
    keys = {"rounds": 200, "scheduler": pair.address}
    league = knocklab.tournament("ninecard", folder=tmp_path / "class", **keys)
    assert means(league) == means(presets(5, 40, rounds=200))
    assert "Own:  (cy.py, line 5)" in league.attrs["forfeits"][0]["cause"]


def test_a_formula_plays_as_the_preset_that_it_restates(pair):
    formula = knocklab.formula("ninecard", base="conservative", knock="deadwood < 31")
    there = knocklab.match("ninecard", formula, "dynamic", rounds=2000, scheduler=pair.address)
    built_in = played("conservative:knock=31", "dynamic", rounds=2000).matchups
    figures = ["mean", "stderr", "turns"]
    assert there[figures].equals(built_in[figures])


def test_cancel_frees_the_workers(pair, db):
    job = started(Lab(db, scheduler=pair.address), experiment("dynamic", "random", rounds=10**10))
    wait_until(lambda: job.progress.done or not job.running)
    job.cancel()
    assert job.result().status == "interrupted"
    wait_until(lambda: not any(pair.client.processing().values()))


def test_a_worker_with_another_engine_is_refused_by_name(cli, db, tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine")
    with (tmp_path / "engine/knocklab/games/ninecard/rules.py").open("a") as rules:
        rules.write("EDITED = True\n")
    with farm() as started:
        started.hire("stale-laptop", folder=tmp_path / "engine")
        ran = cli("match ninecard dynamic random --scheduler", started.address)
    assert (ran.code, "Worker stale-laptop has engine" in ran.err, db.exists()) == (2, True, False)


def test_a_worker_on_another_python_is_refused_by_name(cli, pair, monkeypatch):
    monkeypatch.setattr(cluster, "sys", SimpleNamespace(version_info=(3, 99)))
    ran = cli("match ninecard dynamic random --scheduler", pair.address)
    assert (ran.code, "runs Python 3.99. Start the worker with" in ran.err) == (2, True)


@pytest.mark.parametrize("form", ["127.0.0.1:{}", "http://127.0.0.1:{}", "127.0.0.1:{}x"])
def test_no_scheduler_is_an_error_that_stores_nothing(cli, db, monkeypatch, form):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.1)
    ran = cli("match ninecard dynamic random --scheduler", form.format(free_port()))
    assert (ran.code, "No Dask scheduler answers" in ran.err, db.exists()) == (2, True, False)


def test_without_dask_only_the_flag_fails():
    script = """import sys
sys.modules["dask"] = sys.modules["distributed"] = sys.modules["cloudpickle"] = None
import knocklab
print(knocklab.match("ninecard", "dynamic", "random", rounds=10)["status"][0])
knocklab.match("ninecard", "dynamic", "random", rounds=20, scheduler="127.0.0.1:1")"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (ran.stdout, "InputError: A scheduler needs Dask" in ran.stderr) == ("done\n", True)
