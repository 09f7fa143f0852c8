import json
import signal
import subprocess

import pytest

import knocklab
from knocklab.lab import asking, playing
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError, StoreError
from knocklab.play.executors import executor as executor
from knocklab.play.progress import Progress
from knocklab.store import entries, writing
from knocklab.store.entries import Entry
from tests.support import KNOCKLAB, ROOT, experiment, started, sums, wait_until

PAIR = "aggressive", "aggressive"
AXES = {"x": "until=2,5,9", "y": "until=2,5,9"}  # cell by cell: test_one_pass.py has the passes


@pytest.fixture
def deals_played(monkeypatch):
    spans, real = [], executor.play_chunk
    monkeypatch.setattr(executor, "play_chunk", lambda *a: spans.append(a[2]) or real(*a))
    return spans


def rounds_stored(lab, spec):
    return lab.result(spec.id, brief=True).matchups["rounds"].sum() if lab.find(spec.id) else 0


def test_what_is_stored_is_what_was_played(lab, monkeypatch):
    monkeypatch.setattr(playing, "WRITE_SECONDS", 0)
    spec = experiment(*PAIR, rounds=100_000, **AXES)
    assert sums(lab.result(lab.run(spec).id)) == sums(lab.try_out(spec))
    assert lab.rounds(spec.id).groupby("matchup").size().tolist() == [1000] * 9


def test_asking_again_plays_nothing_and_keeps_the_askers_spelling(deals_played):
    first = knocklab.match("ninecard", "conservative", "dynamic", rounds=500, title="Mine")
    deals_played.clear()
    again = knocklab.match("ninecard", "conservative:knock=25", "dynamic", rounds=500, tags=["a"])
    assert (deals_played, again["id"][0], again["mean"][0]) == (
        [],
        first["id"][0],
        first["mean"][0],
    )
    assert again["strategies"][0] == ["conservative:knock=25", "dynamic"]
    [listed] = knocklab.list_experiments().to_dict("records")
    assert (listed["title"], list(listed["tags"])) == ("Mine", ["a"])


def test_more_rounds_continue_from_the_stored_deals(lab, deals_played, tmp_path):
    lab.run(experiment(*PAIR, rounds=600, **AXES))
    deals_played.clear()
    longer = experiment(*PAIR, rounds=4000, **AXES)
    lab.run(longer)
    assert min(span.start for span in deals_played) == 300
    fresh = Lab(tmp_path / "fresh.duckdb")
    fresh.run(longer)
    assert sums(lab.result(longer.id)) == sums(fresh.result(longer.id))
    assert lab.rounds(longer.id).equals(fresh.rounds(longer.id))


def test_cancel_keeps_what_was_played_and_resume_gives_the_unbroken_numbers(lab, monkeypatch):
    spec, real = experiment(*PAIR, rounds=400_000, **AXES), executor.play_chunk

    def cancelling(spec, matchup, deals, *more):
        if deals.start > 50_000:
            asking.job_for(lab, spec.id).cancel()
        return real(spec, matchup, deals, *more)

    with monkeypatch.context() as patch:
        patch.setattr(executor, "play_chunk", cancelling)
        partial = started(lab, spec).result().result
    assert partial.status == lab.listing()["status"][0] == "interrupted"
    assert 0 < partial.matchups["rounds"].sum() < 9 * 400_000
    assert knocklab.resume(spec.id[:6])["status"][0] == "done"
    assert sums(lab.result(spec.id)) == sums(lab.try_out(spec))


def test_a_run_cancelled_before_it_began_can_be_resumed(lab):
    spec, progress = experiment("dynamic", "random", rounds=100), Progress()
    progress.cancel()
    assert lab.run(spec, progress=progress).status == "interrupted"
    assert knocklab.resume(spec.id)["rounds"][0] == 100


def test_ctrl_c_loses_nothing_and_counts_nothing_twice(lab):
    spec = experiment("dynamic", "marathoner", rounds=10**10)
    line = "match ninecard dynamic marathoner --rounds 10000000000 --threads 1"
    # A suite that a shell started in the background hands on an ignored Ctrl-C.
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command = [*KNOCKLAB, *line.split()]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, **heeding) as process:
        try:
            seen = wait_until(lambda: rounds_stored(lab, spec))
            assert lab.result(spec.id).status == "running"
            with pytest.raises(InputError, match="is running"):
                lab.delete(spec.id)
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    result = lab.result(spec.id)
    kept = int(result.matchups["rounds"][0])
    assert (result.status, kept >= seen) == ("interrupted", True)
    assert sums(result) == sums(lab.try_out(experiment("dynamic", "marathoner", rounds=kept)))


def test_processes_share_one_store(lab):
    """Two ask for the same experiment, a third for another, and this one reads and writes."""
    line = "match ninecard dynamic conservative --rounds 2000000 --json --seed"
    processes = [
        subprocess.Popen([*KNOCKLAB, *line.split(), seed], cwd=ROOT, stdout=subprocess.PIPE)
        for seed in "112"
    ]
    ours = 0
    while any(process.poll() is None for process in processes):
        ours += 1
        assert lab.run(experiment("dynamic", "random", rounds=10, seed=ours)).status == "done"
    outputs = [json.loads(process.communicate()[0]) for process in processes]
    assert outputs[0] == outputs[1] != outputs[2]
    assert [output["matchups"][0]["rounds"] for output in outputs] == [2_000_000] * 3
    assert lab.listing()["status"].tolist() == ["done"] * (ours + 2)


def test_the_same_deals_cannot_be_stored_twice(lab):
    spec = lab.run(experiment("dynamic", "random", rounds=10)).experiment
    before = lab.result(spec.id)

    def store_again():
        with lab.database.transaction(write=True) as connection:
            entry = entries.get(connection, spec.id)
            writing.extend(connection, entry, {0: range(5)}, before.tallies, before.tallies[:0], {})

    with pytest.raises(StoreError, match="changed in the store"):
        store_again()
    assert sums(lab.result(spec.id)) == sums(before)


def test_delete_leaves_nothing_behind(lab):
    kept, gone = (lab.run(experiment("dynamic", "random", rounds=10, seed=s)) for s in (1, 2))
    knocklab.delete(gone.id)
    later = lab.run(experiment("dynamic", "random", rounds=20, seed=3))
    assert lab.listing()["id"].tolist() == [later.id, kept.id]
    assert (later.matchups["rounds"][0], len(lab.rounds(later.id))) == (20, 20)


def test_an_experiment_of_another_version_opens_but_does_not_go_on(lab):
    spec = experiment("dynamic", "random")
    old = spec.model_validate({**spec.model_dump(), "game_version": "0"})
    with lab.database.transaction(write=True) as connection:
        writing.add_answer(connection, Entry.of_experiment(old))
    assert knocklab.show(old.id)["status"][0] == "interrupted"
    with pytest.raises(InputError, match="version 0 of Nine Card"):
        knocklab.resume(old.id)
