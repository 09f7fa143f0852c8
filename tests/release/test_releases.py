"""What users wrote and stored with a release still works. record.py says how one is pinned."""

import json
import subprocess
import sys

import pytest

import knocklab
from knocklab.lab.lab import Lab
from knocklab.play.result import records
from tests.release import pinned
from tests.release.pinned import HERE, RELEASES, assert_kept, put_store, read
from tests.support import KNOCKLAB, read_only, unprivileged

ANSWERS = {release: read(release, "answers") for release in RELEASES}
every_release = pytest.mark.parametrize("release", RELEASES)


def output(*command):
    return json.loads(subprocess.check_output(command))


def assert_listed(release, rows):
    """In the same order. The only new rows are of kinds that the release did not list."""
    experiments = [row for row in rows if row["kind"] in ("match", "sweep", "tournament")]
    assert_kept(ANSWERS[release]["list"], experiments, f"{release}/list")


@pytest.mark.exhaustive
@every_release
def test_a_program_gives_the_same_answers_on_a_new_store_and_on_its_old_one(db, cli, release):
    then, program = ANSWERS[release]["program"], HERE / release / "program.py"
    assert_kept(then, output(sys.executable, program), f"{release}/program")
    put_store(release, db)
    again = output(sys.executable, program)
    del again["sql"]  # the old store holds more
    assert_kept({key: then[key] for key in again}, again, f"{release}/program")
    # A corrected answer is stored beside the old one.
    keys = [key for key in again if f"{release}/program/{key}/*" in pinned.CORRECTED]
    corrected = [again[key][0]["id"] for key in keys if "id" in again[key][0]]
    rows = cli("list --json").json
    assert [row["id"] for row in rows[: len(corrected)]] == corrected
    assert_listed(release, rows[len(corrected) :])


@pytest.mark.exhaustive
@every_release
def test_the_store_opens_whole_and_its_interrupted_run_finishes(db, cli, release):
    then = ANSWERS[release]
    put_store(release, db)
    assert_listed(release, cli("list --json").json)
    for shown in then["show"]:
        assert_kept(shown, cli(f"show {shown['id']} --json").json, f"{release}/show/{shown['id']}")
    assert then["list"][0]["status"] == "interrupted"
    resumed = cli(f"resume {then['resumed']['id']} --json").json
    assert_kept(then["resumed"], resumed, f"{release}/resumed")


@every_release
def test_the_store_opens_where_it_may_not_be_upgraded(db, release):
    before, count = put_store(release, db).read_bytes(), len(ANSWERS[release]["list"])
    assert_listed(release, Lab(db, read_only=True).listing().pipe(records))
    with read_only(db.parent):
        assert_listed(release, output(*unprivileged(*KNOCKLAB, "list", "--json")))
        query = "SELECT count(DISTINCT experiment) AS n FROM measures"
        hidden = 7 if release == "second" else 0  # all the saved curves but the first
        assert output(*unprivileged(*KNOCKLAB, "sql", query, "--json")) == [{"n": count + hidden}]
    assert db.read_bytes() == before


@every_release
def test_its_tournaments_have_standings_in_sql(db, release):
    put_store(release, db)
    ranked = [each for each in ANSWERS[release]["show"] if each.get("ranking")]
    assert ranked
    for shown in ranked:
        rows = records(knocklab.sql(f"FROM standings WHERE experiment = '{shown['id']}'"))
        by_name = {row["strategy"]: row for row in rows}
        for then in shown["ranking"]:
            now = by_name.pop(then["strategy"])
            assert_kept({key: then[key] for key in then.keys() & now.keys()}, now, release)
        assert not by_name


@every_release
def test_the_bundle_opens_whole(release):
    then, stored = ANSWERS[release]["program"], knocklab.import_file(HERE / release / "bundle.zip")
    assert_kept(then["match"], records(stored), f"{release}/program/match")
    assert knocklab.list_experiments()["notes"].tolist() == ["=1+1, and a note"]
    rounds = records(knocklab.rounds(stored).head(6))
    assert_kept(then["rounds"], rounds, f"{release}/program/rounds")


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("release", "line"), [(each, line) for each in RELEASES for line in read(each, "commands")]
)
def test_a_command_gives_the_same_answer(db, cli, release, line):
    if " kept " in line:  # a formula of that store's
        put_store(release, db)
    then, now = ANSWERS[release]["commands"][line], cli(f"{line} --json").json
    if line.startswith("strategies"):  # there may be more of them
        now = [each for each in now if each["name"] in {old["name"] for old in then}]
    assert_kept(then, now, f"{release}/commands/{line}")


def test_an_answer_may_differ_only_by_a_correction_that_the_changelog_lists(tmp_path, monkeypatch):
    then, now = [{"mean": 1.0, "low": 0.0}], [{"mean": 1.0, "low": 0.5}]
    monkeypatch.setattr(pinned, "ROOT", tmp_path)
    (changelog := tmp_path / "CHANGELOG.md").write_text("# Log\n\n## Changed\n\n- Too wide.\n")
    with pytest.raises(AssertionError, match="a/0/low"):
        assert_kept(then, now, "a")
    monkeypatch.setitem(pinned.CORRECTED, "a/*/low", "Too wide")
    with pytest.raises(AssertionError, match="does not list"):
        assert_kept(then, now, "a")
    changelog.write_text("# Log\n\n## Corrected results\n\n- Too\n  wide.\n")
    assert_kept(then, now, "a")
    with pytest.raises(AssertionError, match="a/0/mean"):
        assert_kept(then, [{"mean": 2.0, "low": 0.5}], "a")
