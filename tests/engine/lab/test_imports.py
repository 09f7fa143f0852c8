"""Numbers from a bundle never answer a question in silence unless they are true."""

import io
import json
import zipfile
from dataclasses import replace

import pytest

import knocklab
from knocklab.lab import rechecking
from tests.dashboard.test_pages import click, text, visit
from tests.engine.store.test_database import FORMATS
from tests.support import experiment, packed, played, sums

PAIR = "dynamic", "conservative"
LINE = "match ninecard dynamic conservative --json --rounds"


def forged(rounds, **keys):
    """Consistent in itself, and the numbers of another pair."""
    other = played("aggressive", "conservative", rounds=rounds, **keys)
    return replace(other, experiment=experiment(*PAIR, rounds=rounds, **keys))


@pytest.fixture
def bundle(tmp_path):
    def write(result):
        (path := tmp_path / "sent.zip").write_bytes(packed(result))
        return path

    return write


def rewritten(path, name, edit):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, edit(old.read(member)) if member == name else old.read(member))


@pytest.mark.parametrize(
    ("keys", "table", "rows", "column"),
    [
        ({}, "tallies", "measure == 'payoff'", "total"),
        ({}, "tallies", "measure == 'payoff'", "squares"),
        ({}, "tallies", "measure == 'payoff'", "total_total"),
        ({}, "tallies", "measure == 'won'", "total"),
        ({}, "tallies", "measure == 'turns'", "total"),
        ({}, "kept", "deal == 3", "payoff"),
        ({}, "kept", "deal == 3", "turns"),
        ({"keep": 0}, "tallies", "measure == 'payoff'", "total"),
        ({"keep": 20}, "kept", "deal < 5", "payoff"),
        ({"games": 10, "rounds": None}, "kept", "deal == 3", "payoff"),
    ],
)
def test_sums_that_contradict_its_rounds_are_refused(cli, db, bundle, keys, table, rows, column):
    result = played(*PAIR, **{"rounds": 200} | keys)
    frame = getattr(result, table)
    frame.loc[frame.eval(rows), column] += 90
    ran = cli("import", bundle(result))
    assert (ran.code, "contradict" in ran.err, db.exists()) == (2, True, False), ran.err


def test_an_id_that_the_store_has_with_other_numbers_is_refused_whole(cli, bundle):
    ours = cli(f"{LINE} 200 --title Ours").json
    ran = cli("import", bundle(forged(200)))
    assert (ran.code, f"has {ours['id']} with other numbers" in ran.err) == (2, True)
    assert cli(f"show {ours['id']} --json").json == ours


@pytest.mark.parametrize(
    ("asked", "keep", "is_long"),
    [(600, 10, False), (900, 10, False), (600, 10, True), (600, 0, True)],
)
def test_false_numbers_are_found_by_replay_and_played_anew(
    cli, lab, bundle, monkeypatch, asked, keep, is_long
):
    monkeypatch.setattr(rechecking, "ENOUGH_SECONDS", -1 if is_long else 60)
    id = cli("import --json", bundle(forged(600, keep=keep))).json["id"]
    knocklab.annotate(id, notes="Theirs")
    ran = cli(f"{LINE} {asked} --keep {keep}")
    assert (f"imported result {id} does not have" in ran.err, "reused" in ran.err) == (True, False)
    true = played(*PAIR, rounds=asked, keep=keep)
    assert sums(lab.result(ran.json["id"])) == sums(true)
    assert lab.rounds(true.id).to_numpy().tolist() == true.kept.to_numpy().tolist()
    assert lab.entry(id).notes.notes == "Theirs"


@pytest.mark.parametrize("seconds", [-1, 60])
def test_true_numbers_are_replayed_once_and_then_reused(cli, bundle, monkeypatch, seconds):
    monkeypatch.setattr(rechecking, "ENOUGH_SECONDS", seconds)
    sent = cli("import --json", bundle(played(*PAIR, rounds=600))).json
    for _ in range(2):
        ran = cli(f"{LINE} 600")
        assert (ran.json, "reused" in ran.err) == (sent, True)
        monkeypatch.setattr(rechecking, "_plays_as_stored", None)


def test_a_page_does_not_keep_showing_false_numbers(lab, bundle):
    id = knocklab.import_file(bundle(forged(600)))["id"][0]
    assert "does not have the numbers" in text(visit("compare", id=id))
    assert sums(lab.result(id)) == sums(played(*PAIR, rounds=600))


def test_an_imported_solving_is_shown_as_imported_and_never_reused(cli, tmp_path, lab):
    line = "solve ninecard conservative --against dynamic --rounds 1000 --json"
    true = cli(line, "--db", sender := tmp_path / "sender.duckdb").json
    knocklab.export(true["id"], path := tmp_path / "sent.zip", db=sender)

    def flatter(manifest):
        (keys := json.loads(manifest))["body"]["score"] = [9.0, 8.0, 10.0]
        return json.dumps(keys)

    rewritten(path, "knocklab.json", flatter)
    assert "with other numbers" in cli("import", path, "--db", sender).err
    assert cli("import --json", path).json["mean"] == 9
    assert cli(line).json == true

    lab.delete(true["id"])
    knocklab.import_file(path)
    assert "came in a bundle" in text(app := visit("knock", id=true["id"]))
    assert "came in a bundle" not in text(click(app, "Work it out here"))
    assert cli(f"show {true['id']} --json").json == true


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("body", {"score": 1}, "its solving cannot be read"),
        ("kind", "prophecy", "that this Knocklab lacks"),
        ("kind", "study", "Unknown key"),
        ("id", "../../etc", "damaged"),
    ],
)
def test_a_bad_bundle_of_several_experiments_stores_nothing(cli, db, tmp_path, key, value, message):
    (path := tmp_path / "b.zip").write_bytes((FORMATS / "bundle-2.zip").read_bytes())
    rewritten(path, "knocklab.json", lambda old: json.dumps(json.loads(old) | {key: value}))
    ran = cli("import", path)
    assert (ran.code, message in ran.err, db.exists()) == (2, True, False), ran.err


def test_notes_on_a_part_stay_out_of_the_answers_bundle(tmp_path):
    curves = knocklab.curves("ninecard", "dynamic", rounds=40)
    knocklab.annotate(curves["experiment"][0], notes="Private")
    knocklab.export(curves, tmp_path / "sent.zip")
    knocklab.import_file(tmp_path / "sent.zip", db=(other := tmp_path / "other.duckdb"))
    assert set(knocklab.sql("SELECT notes FROM experiments", db=other)["notes"]) == {""}
