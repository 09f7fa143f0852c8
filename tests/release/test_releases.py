"""What users wrote and stored with a release still works. record.py says how one is pinned."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import knocklab
from knocklab.lab.lab import Lab
from tests.support import KNOCKLAB, read_only, unprivileged

FIRST = Path(__file__).parent / "first"
ANSWERS = json.loads((FIRST / "answers.json").read_text())


def assert_kept(then, now, where=""):
    """Later releases may add keys, and nothing else."""
    if isinstance(then, dict):
        for key, value in then.items():
            # A command names a user's file where it lies, and the time is the reader's own.
            if key != "created" and not (key == "command" and "--strategies" in str(now[key])):
                assert_kept(value, now[key], f"{where}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, pair in enumerate(zip(then, now, strict=True)):
            assert_kept(*pair, f"{where}/{index}")
    else:
        assert now == (pytest.approx(then, rel=1e-7, abs=1e-9) if type(then) is float else then), (
            where
        )


def output(*command):
    return json.loads(subprocess.check_output(command))


@pytest.fixture
def old_store(db):
    with ZipFile(FIRST / "store.zip") as packed:
        db.write_bytes(packed.read("store.duckdb"))
    return db


def test_a_program_gives_the_same_answers_on_a_new_store_and_on_its_old_one(db, request):
    assert_kept(ANSWERS["program"], output(sys.executable, FIRST / "program.py"))
    request.getfixturevalue("old_store")
    again = output(sys.executable, FIRST / "program.py")
    del again["sql"]  # the old store holds more
    assert_kept({key: ANSWERS["program"][key] for key in again}, again)
    assert len(Lab(db).listing()) == len(ANSWERS["list"])


def test_the_store_opens_whole_and_its_interrupted_run_finishes(old_store, cli):
    assert_kept(ANSWERS["list"], cli("list --json").json)
    for shown in ANSWERS["show"]:
        now = cli(f"show {shown['id']} --json").json
        assert_kept(shown, now)
    assert ANSWERS["list"][0]["status"] == "interrupted"
    assert_kept(ANSWERS["resumed"], cli(f"resume {ANSWERS['resumed']['id']} --json").json)


def test_the_store_opens_where_it_may_not_be_upgraded(old_store):
    before = old_store.read_bytes()
    assert len(Lab(old_store, read_only=True).listing()) == len(ANSWERS["list"])
    with read_only(old_store.parent):
        assert_kept(ANSWERS["list"], output(*unprivileged(*KNOCKLAB, "list", "--json")))
        query = "SELECT count(DISTINCT experiment) AS n FROM measures"
        assert output(*unprivileged(*KNOCKLAB, "sql", query, "--json")) == [
            {"n": len(ANSWERS["list"])}
        ]
    assert old_store.read_bytes() == before


def test_the_bundle_opens_whole():
    stored = knocklab.import_file(FIRST / "bundle.zip")
    assert_kept(ANSWERS["program"]["match"], json.loads(stored.to_json(orient="records")))
    assert knocklab.list_experiments()["notes"].tolist() == ["=1+1, and a note"]
    assert_kept(ANSWERS["program"]["rounds"], knocklab.rounds(stored).head(6).to_dict("records"))


@pytest.mark.parametrize("line", ANSWERS["commands"])
def test_a_command_gives_the_same_answer(cli, line):
    then, now = ANSWERS["commands"][line], cli(f"{line} --json").json
    if line.startswith("strategies"):  # there may be more of them
        now = [each for each in now if each["name"] in {old["name"] for old in then}]
    assert_kept(then, now)
