import json
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import duckdb
import pytest

import knocklab
from knocklab.lab.lab import Lab
from knocklab.model.errors import StoreError
from knocklab.play.result import records
from knocklab.store import database, format
from tests.support import KNOCKLAB, ROOT, experiment

FORMATS = Path(__file__).parent / "formats"
SMALL = experiment("dynamic", "conservative", rounds=100)


def contents(db):
    """All that a user can get out of a store."""
    return {
        row["id"]: {
            "listed": row,
            "matchups": records(knocklab.show(row["id"], db=db)),
            "curve": records(knocklab.curve(row["id"], matchup=0, db=db).head(4)),
            "rounds": records(knocklab.rounds(row["id"], db=db).head(4)),
        }
        for row in records(knocklab.list_experiments(db=db))
        if row["matchups"] and not row["parts"]
    }


def holds(now, then):
    """Later releases may add keys."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == pytest.approx(then)


@pytest.mark.parametrize("version", range(1, len(format.migrations()) + 1))
def test_a_store_of_each_format_opens_whole(version, tmp_path, db):
    shutil.unpack_archive(FORMATS / f"{version}.zip", tmp_path)
    (tmp_path / "old.duckdb").rename(db)
    assert holds(contents(db), json.loads((tmp_path / "contents.json").read_text()))
    assert Lab().listing().query("kind == 'tuning'")["status"].tolist() == ["done"] * (version > 1)
    firsts = "SELECT experiment, matchup, round(low, 9), round(win_rate, 9) FROM {} ORDER BY ALL"
    pairings = knocklab.sql(firsts.format("pairings WHERE side = 0"))
    assert len(pairings)
    assert pairings.equals(knocklab.sql(firsts.format("matchups WHERE rounds > 0")))
    # `bonus` came after the first release, whose results were played without one.
    for measure in ("payoff", "turns"):
        found = f"FROM results WHERE measure = '{measure}' AND (house_rules ->> 'bonus') = '0'"
        assert len(knocklab.sql(found)) == len(knocklab.sql("FROM pairings"))


@pytest.fixture
def next_format(monkeypatch):
    def add(script):
        scripts = (*format.migrations(), script)
        for module in (database, format):
            monkeypatch.setattr(module, "migrations", lambda: scripts)

    return add


def test_a_migration_runs_after_a_backup(db, next_format):
    Lab().run(SMALL)
    before, version = contents(db), len(format.migrations())
    next_format("ALTER TABLE stored_rounds ADD COLUMN more INTEGER")
    assert contents(db) == before
    for path, expected in [(db, version + 1), (f"{db}.v{version}.backup", version)]:
        with duckdb.connect(path, read_only=True) as connection:
            assert format.version_of(connection) == expected


def test_a_migration_that_fails_changes_nothing(db, next_format, monkeypatch):
    Lab().run(SMALL)
    before = contents(db)
    next_format("DELETE FROM stored_rounds; SELECT error('broken step')")
    with pytest.raises(StoreError, match=r"stays as it was.*broken step"):
        Lab().listing()
    monkeypatch.undo()
    assert contents(db) == before


def _foreign_database(db):
    with duckdb.connect(db) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 1")


def _newer_store(db):
    Lab(db).run(SMALL)
    with duckdb.connect(db) as connection:
        connection.execute("UPDATE knocklab_format SET version = 999")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda db: db.write_text("my notes"), "is not a Knocklab store"),
        (_foreign_database, "is not a Knocklab store"),
        (_newer_store, "format 999, from a newer Knocklab"),
    ],
)
def test_a_file_that_is_not_ours_to_write_stays_as_it_is(db, cli, make, message):
    make(db)
    before = db.read_bytes()
    for line in ("list", "match ninecard dynamic random --rounds 10"):
        ran = cli(line)
        assert (ran.code, message in ran.err) == (2, True)
    assert db.read_bytes() == before


@pytest.mark.parametrize("share", [0.001, 0.3, 0.6, 0.9999])
@pytest.mark.parametrize("version", [1, len(format.migrations())])
def test_a_store_that_is_cut_short_says_so_and_stays_as_it_is(db, cli, version, share):
    with ZipFile(FORMATS / f"{version}.zip") as packed:
        whole = packed.read("old.duckdb")
    db.write_bytes(cut := whole[: int(share * len(whole))])
    for line in (["list"], ["sql", "FROM rounds"], ["match ninecard dynamic random --rounds 10"]):
        ran = cli(*line)
        assert (ran.code, f"{db} is damaged or cut short" in ran.err) == (2, True), ran.err
    assert db.read_bytes() == cut


def test_a_store_that_shrank_is_not_taken_for_one_cut_short(db):
    Lab().run(SMALL)
    large = Lab().run(experiment("dynamic", "random", rounds=200_000, keep=200_000))
    Lab().delete(large.id)
    for seed in (5, 6):
        Lab().run(SMALL.but(seed=seed))
    assert len(Lab().listing()) == 3


def test_a_store_that_another_knocklab_keeps_busy_says_so(db, monkeypatch):
    Lab().run(SMALL)
    monkeypatch.setattr(database, "TURN_TIMEOUT", 0.05)
    with Lab().database.turn(), pytest.raises(StoreError, match=r"Another Knocklab has kept"):
        Lab().listing()


def test_a_store_held_by_an_outside_connection_says_so(db, monkeypatch):
    Lab().run(SMALL)
    monkeypatch.setattr(database, "OUTSIDER_TIMEOUT", 0)
    with duckdb.connect(db):
        with pytest.raises(StoreError, match="held by a DuckDB connection outside Knocklab"):
            Lab().listing()
        other = subprocess.run([*KNOCKLAB, "list"], capture_output=True, text=True, cwd=ROOT)
    assert (other.returncode, "outside Knocklab" in other.stderr) == (2, True)


def test_reading_makes_no_store_and_an_empty_file_becomes_one(db):
    assert Lab().listing().empty
    assert list(db.parent.iterdir()) == []
    db.touch()
    assert Lab().run(SMALL).status == "done"


def test_a_store_that_is_yet_to_be_made_is_not_read_for_each_id(lab, monkeypatch):
    assert lab.find("0" * 12) is None
    monkeypatch.delattr(duckdb, "connect")
    assert lab.find("1" * 12) is None


def test_an_older_duckdb_can_open_the_file(db):
    Lab().run(SMALL)
    with duckdb.connect(db, read_only=True) as connection:
        [(tags,)] = connection.sql(
            "SELECT tags FROM duckdb_databases() WHERE NOT internal"
        ).fetchall()
    assert tags["storage_version"].startswith("v1.4.0")
