"""The store keeps no more than it must, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import tempfile
from itertools import permutations

import psutil
import pytest

import knocklab
from knocklab.lab import lab as lab_module
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, StoreError
from knocklab.store import writing
from knocklab.store.copies import TemporaryCopy
from knocklab.store.entries import Entry
from tests.support import KNOCKLAB, experiment, played, wait_until

ENDLESS = "SELECT sum(hash(i)) FROM range(1e14::BIGINT) t(i)"


def rows_stored(lab):
    with lab.database.transaction() as connection:
        return connection.sql("SELECT count(*) FROM stored_rounds").fetchall()[0][0]


@pytest.mark.parametrize("deleted", list(permutations([20, 80, 40]))[::2])
def test_added_rounds_share_the_kept_ones_whichever_is_deleted_first(lab, deleted):
    keys = {"x": "knock=10,30", "keep": 60}
    runs = {n: experiment("conservative", "random", rounds=n, **keys) for n in (20, 80, 40)}
    alone = {n: played("conservative", "random", rounds=n, **keys).kept for n in runs}
    for each in runs.values():
        lab.run(each)
    for gone in deleted:
        assert rows_stored(lab) == 2 * min(max(runs), 60)
        for rounds, each in runs.items():
            expected = alone[rounds].sort_values(["matchup", "deal", "rotation"])
            assert lab.rounds(each.id).to_numpy().tolist() == expected.to_numpy().tolist()
        with lab.database.transaction() as connection:
            counts = connection.sql("SELECT experiment, count(*) FROM rounds GROUP BY 1").fetchall()
        assert dict(counts) == {each.id: len(alone[n]) for n, each in runs.items()}
        lab.delete(runs.pop(gone).id)
    assert rows_stored(lab) == 0


def test_a_longer_result_that_is_saved_whole_shares_rounds_only_if_they_are_the_same(lab):
    lab.run(experiment("dynamic", "random", rounds=20))
    longer, edited = (played("dynamic", "random", rounds=rounds) for rounds in (40, 60))
    edited.kept.loc[0, "payoff"] += 1
    for result, rows in [(longer, 40), (edited, 100)]:
        lab.adopt(result)
        assert rows_stored(lab) == rows
        assert lab.rounds(result.id).to_numpy().tolist() == result.kept.to_numpy().tolist()


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.skipif(psutil.WINDOWS, reason="needs process groups")
@pytest.mark.parametrize("moment", ["starting", "querying"])
def test_a_killed_query_leaves_no_copy_and_no_process(lab, temporary, moment):
    lab.run(experiment("dynamic", "random", rounds=10))
    with psutil.Popen([*KNOCKLAB, "sql", ENDLESS], start_new_session=True) as asker:
        [worker] = wait_until(asker.children)
        busy = 0.02 if moment == "starting" else 1.0
        wait_until(lambda: worker.cpu_times().user >= busy)
        os.killpg(asker.pid, signal.SIGKILL)
    wait_until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, 15)
    assert list(temporary.iterdir()) == []


def test_a_copy_whose_owner_died_goes_with_the_next_and_one_in_use_stays(temporary):
    dying = "import os; from knocklab.store.copies import *; (c := TemporaryCopy()).path.touch()"
    (in_use := TemporaryCopy()).path.touch()
    subprocess.run([sys.executable, "-c", f"{dying}; os._exit(0)"], check=True)
    assert len(list(temporary.iterdir())) == 2
    knocklab.sql("SELECT 1")
    assert list(temporary.iterdir()) == [in_use.path.parent]


def test_a_full_temporary_folder_is_named_as_the_cause(lab, cli, temporary):
    resource = pytest.importorskip("resource")
    lab.run(experiment("dynamic", "random", rounds=10))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        ran = cli("sql", "SELECT 1")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (ran.code, f"The temporary folder {temporary} has no room" in ran.err) == (2, True)
    assert list(temporary.iterdir()) == []


def before_play(monkeypatch, act):
    play = lab_module.play_stored
    monkeypatch.setattr(
        lab_module, "play_stored", lambda *given, **more: (act(given[1]), play(*given, **more))[1]
    )


def test_a_running_experiment_is_not_deleted_but_the_one_that_it_continues_can_be(lab, monkeypatch):
    first = lab.run(experiment("dynamic", "random", rounds=20))

    def delete(entry):
        with pytest.raises(InputError, match="is running, so it was not deleted"):
            Lab().delete(entry.experiment.id)
        Lab().delete(first.id)

    before_play(monkeypatch, delete)
    longer = lab.run(experiment("dynamic", "random", rounds=40))
    assert (longer.status, len(lab.rounds(longer.id)), len(lab.listing())) == ("done", 40, 1)


def test_a_run_whose_experiment_is_deleted_says_so_and_adds_to_no_other(lab, monkeypatch):
    other = experiment("aggressive", "random", rounds=20)

    def replace_it(entry):  # as a Knocklab that cannot see the lock would
        with lab.database.transaction(write=True) as connection:
            writing.delete(connection, entry.number)
            assert writing.add_answer(connection, Entry.of_experiment(other)).number == entry.number

    before_play(monkeypatch, replace_it)
    with pytest.raises(StoreError, match="was deleted from the store while this run was adding"):
        lab.run(experiment("dynamic", "random", rounds=20))
    assert lab.result(other.id).deals == [0]
