"""What a pass leaves out is played on demand. Its twin is a store that was played cell by cell."""

import io
import zipfile
from concurrent.futures import CancelledError
from dataclasses import replace

import duckdb
import pytest
from pandas.testing import assert_frame_equal

import knocklab
from knocklab.exchange import bundles
from knocklab.games import GAMES
from knocklab.lab import details
from knocklab.lab.lab import Lab
from knocklab.model.errors import InputError
from knocklab.play.progress import Progress
from knocklab.questions.kinds import opened
from tests.engine.play.test_one_pass import cell_by_cell
from tests.engine.store.test_database import FORMATS
from tests.support import experiment, sums

AXIS = "knock=10,25,40"


def grid(**keys):
    keys = {"x": AXIS, "y": AXIS, "rounds": 300, "keep": 50} | keys
    return experiment("conservative", "aggressive", **keys)


@pytest.fixture
def id(lab):
    return lab.run(grid()).id


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    path = tmp_path_factory.mktemp("twin") / "twin.duckdb"
    with cell_by_cell():
        Lab(path).run(grid())
    return path


def lacking(lab, id):
    return set(lab.result(id, brief=True).lacking)


@pytest.mark.parametrize(
    "ask",
    [
        lambda id, db: knocklab.measure(id, "payoff_spread", db=db),
        lambda id, db: knocklab.measure(id, "failed_knock", matchup=5, db=db),
        lambda id, db: knocklab.measure(id, "won", db=db),
        lambda id, db: knocklab.curve(id, matchup=2, db=db),
        lambda id, db: knocklab.rounds(id, db=db),
        lambda id, db: knocklab.rounds(id, matchup=7, db=db),
        lambda id, db: knocklab.decisions(id, matchup=1, db=db),
        lambda id, db: opened(Lab(db), id).result_of(3).measure("seat_payoff", 3),
    ],
    ids=range(8),
)
def test_the_functions_give_what_they_give_cell_by_cell(id, db, twin, ask):
    for _ in range(2):  # played, and then stored
        assert_frame_equal(ask(id, db), ask(id, twin))


@pytest.mark.parametrize(
    "query",
    [
        "FROM measures ORDER BY ALL",
        "FROM rounds ORDER BY ALL",
        "FROM pairings ORDER BY ALL",
        "SELECT count(*) FROM rounds",
        "SELECT count(*) FROM measures WHERE measure = 'knocked' AND side = 1",
        "SELECT DISTINCT matchup FROM measures ORDER BY ALL",
        "SELECT max(payoff) FROM rounds WHERE deal > 3 AND matchup > 6",
        "SELECT EXISTS (FROM rounds WHERE matchup = 8)",
        "SELECT x, count(turns_) FROM matchups LEFT JOIN (SELECT matchup, turns AS turns_ "
        "FROM rounds) USING (matchup) GROUP BY x ORDER BY x",
    ],
)
def test_sql_gives_what_it_gives_cell_by_cell(id, twin, query):
    assert_frame_equal(knocklab.sql(query), knocklab.sql(query, db=twin))


def test_only_what_is_asked_for_is_played_and_it_is_stored(lab, id):
    every = set(range(9))
    knocklab.sql("FROM matchups JOIN pairings USING (experiment, matchup)")
    knocklab.measure(id, "payoff")
    assert lacking(lab, id) == every
    knocklab.measure(id, "knocked", matchup=4)
    knocklab.sql("FROM measures WHERE matchup = 2")
    assert lacking(lab, id) == every - {2, 4}
    other = knocklab.match("ninecard", "dynamic", "random", rounds=10)["id"][0]
    assert len(knocklab.sql(f"FROM rounds WHERE experiment = '{other}'")) == 10
    assert lacking(lab, id) == every - {2, 4}


def test_a_connection_of_ones_own_is_told_and_never_given_less(id, db):
    with duckdb.connect(db, read_only=True) as connection:
        for view in ("measures", "rounds"):
            with pytest.raises(duckdb.Error, match="Ask this once with knocklab sql"):
                connection.execute(f"SELECT count(*) FROM {view}").fetchall()
    knocklab.sql("SELECT count(*) FROM rounds")
    with duckdb.connect(db, read_only=True) as connection:
        assert connection.execute("SELECT count(*) FROM rounds").fetchall() == [(9 * 50,)]


def test_a_query_that_only_quotes_the_message_fails_as_itself(id):
    text = f"The details of experiment {id}, matchup 0, are played on demand."
    with pytest.raises(InputError, match="played on demand"):
        knocklab.sql(f"SELECT error('{text}')")


def test_a_read_only_store_gives_them_and_stays_as_it_is(id, db, twin):
    before, lab = db.read_bytes(), Lab(db, read_only=True)
    query = "FROM measures ORDER BY ALL"
    assert_frame_equal(lab.query(query).frame, knocklab.sql(query, db=twin))
    assert sums(lab.result(id)) == sums(Lab(twin).result(id))
    assert db.read_bytes() == before


def test_sql_reads_an_experiment_that_is_still_running(lab, id, monkeypatch):
    monkeypatch.setattr(details.DetailedAnswers, "status", lambda *_: "running")
    assert lab.query("SELECT count(*) AS n FROM rounds").frame["n"][0] == 9 * 50
    assert len(lacking(lab, id)) == 9, "the run goes on from what it stored itself"


def test_a_query_can_be_cancelled_while_it_plays(lab, id):
    (progress := Progress()).cancel()
    with pytest.raises(CancelledError):
        lab.query("FROM rounds", progress)


def test_details_that_can_no_longer_be_played_say_why(id):
    game = GAMES["ninecard"]
    later = tuple(replace(it, version="99") for it in game.strategies)
    GAMES["ninecard"] = replace(game, strategies=later)
    assert len(knocklab.show(id)) == 9
    for ask in (knocklab.rounds, knocklab.curve, lambda _: knocklab.sql("FROM measures")):
        with pytest.raises(InputError, match="can no longer be played"):
            ask(id)
    assert knocklab.sql(f"FROM measures WHERE experiment <> '{id}'").empty


def test_a_longer_run_keeps_its_rounds_when_the_shorter_is_deleted(lab, twin):
    shorter = lab.run(grid(rounds=20)).id
    lab.store_details(shorter)
    longer = lab.run(grid()).id
    lab.result(longer, matchup=3)
    lab.delete(shorter)
    for query in ("FROM rounds ORDER BY ALL", "FROM measures ORDER BY ALL"):
        assert_frame_equal(knocklab.sql(query), knocklab.sql(query, db=twin))


def test_a_grid_that_is_saved_from_memory_has_them_too(lab, twin):
    unsaved = lab.try_out(grid())
    lab.adopt(lab.detailed(unsaved, 6))
    assert lacking(lab, unsaved.id) == set(range(9)) - {6}
    for query in ("FROM rounds ORDER BY ALL", "FROM measures ORDER BY ALL"):
        assert_frame_equal(knocklab.sql(query), knocklab.sql(query, db=twin))


def tables(db, id):
    with zipfile.ZipFile(io.BytesIO(bundles.pack(opened(Lab(db), id)))) as bundle:
        return [sorted(bundle.read(name).splitlines()) for name in bundles.TABLES]


def test_a_bundle_holds_them_all(id, db, twin):
    assert tables(db, id) == tables(twin, id)


def test_the_bundle_of_a_large_grid_leaves_them_to_its_reader(id, twin, tmp_path, monkeypatch):
    monkeypatch.setattr(bundles, "MOST_WHOLE_CELLS", 8)
    knocklab.export(id, file := tmp_path / "grid.zip")
    assert len(lacking(Lab(), id)) == 9
    for path in (file, FORMATS / "bundle-3.zip"):
        other = tmp_path / f"{path.stem}.duckdb"
        assert knocklab.import_file(path, db=other)["id"][0] == id
        assert Lab(other).run(grid()).reused
        for query in ("FROM rounds ORDER BY ALL", "FROM measures ORDER BY ALL"):
            assert_frame_equal(knocklab.sql(query, db=other), knocklab.sql(query, db=twin))
    knocklab.import_file(file, db=twin)
    assert not lacking(Lab(twin), id)


def test_a_brief_bundle_with_false_sums_is_refused(lab, id, monkeypatch):
    monkeypatch.setattr(bundles, "MOST_WHOLE_CELLS", 8)
    answer = opened(lab, id)
    tallies = answer.results[id].tallies.copy()
    tallies.loc[tallies["measure"] == "payoff", "total"] += 1
    answer.results[id] = replace(answer.results[id], tallies=tallies)
    with pytest.raises(InputError, match="contradict"):
        bundles.unpack(bundles.pack(answer))


def test_the_largest_grid_plays_and_one_more_value_is_refused(lab):
    axis = "knock=0:100:1"
    result = lab.try_out(grid(x=axis, y=axis, rounds=40))
    corner = lab.try_out(result.experiment.cell(101 * 30 + 55))
    assert (len(result.matchups), result.matchups["mean"][101 * 30 + 55]) == (
        10_201,
        corner.matchups["mean"][0],
    )
    with pytest.raises(InputError, match="10,201"):
        grid(x=axis, y="schedule=" + ",".join(f"{it % 60}/{it // 60}" for it in range(102)))
