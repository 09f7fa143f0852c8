import tomllib
from importlib.resources import files

import pytest

import knocklab
from knocklab.model import limits


@pytest.fixture
def sweep():
    return knocklab.sweep("ninecard", "conservative", "marathoner", "knock=25,60", rounds=400)


def test_the_views_agree_with_the_result(sweep, cli):
    rows = cli(
        "sql --json",
        """SELECT x, m.mean, low,
                  (SELECT avg(payoff) FROM rounds r WHERE r.matchup = m.matchup) AS kept,
                  (SELECT sum(bucket * share) FROM measures s WHERE s.matchup = m.matchup
                   AND side = 0 AND measure = 'payoff_spread') AS spread, created
           FROM matchups m JOIN experiments ON id = experiment ORDER BY x""",
    ).json
    for key, column in {
        "x": "x",
        "mean": "mean",
        "low": "low",
        "kept": "mean",
        "spread": "mean",
    }.items():
        assert [row[key] for row in rows] == pytest.approx(sweep[column].tolist())


def test_every_example_answers(sweep):
    for query in tomllib.loads((files("knocklab_data") / "queries.toml").read_text()).values():
        assert len(knocklab.sql(query))


def test_any_value_becomes_json_and_an_empty_store_has_its_views(cli, db):
    query = (
        "SELECT count(*) AS a, 'nan'::DOUBLE AS a, [1.5] AS b, DATE '2026-01-02' AS c FROM rounds"
    )
    assert cli("sql --json", query).json == [{"a": 0, "a_1": None, "b": [1.5], "c": "2026-01-02"}]
    assert not db.exists()


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM stored_rounds",
        "WITH x AS (COPY (SELECT 1) TO '{folder}/out.csv') SELECT * FROM x",
        "FROM read_text('{folder}/secret.txt')",
        "FROM glob('{folder}/*')",
        # The word that lets a statement past the friendly check, to the real guards.
        "COPY rounds TO '{folder}/out.csv' -- pivot",
        "ATTACH '{folder}/out.csv' AS other -- pivot",
        "SET enable_external_access = true -- pivot",
        "DROP VIEW rounds -- pivot",
    ],
)
def test_a_query_cannot_write_or_touch_files(sweep, cli, db, tmp_path, query):
    (tmp_path / "secret.txt").write_text("hush")
    before = db.read_bytes()
    ran = cli("sql", query.format(folder=tmp_path))
    assert (ran.code, ran.out) == (2, "")
    assert db.read_bytes() == before
    assert not (tmp_path / "out.csv").exists()


def test_a_query_has_no_way_out_to_the_network():
    names = "'enable_external_access', 'autoload_known_extensions', 'autoinstall_known_extensions'"
    settings = knocklab.sql(f"SELECT value FROM duckdb_settings() WHERE name IN ({names})")
    assert settings["value"].tolist() == ["false"] * 3


@pytest.mark.parametrize(
    ("limit", "value", "query", "message"),
    [
        (
            "MAX_QUERY_SECONDS",
            2,
            "SELECT sum(hash(i)) FROM range(1e14::BIGINT) t(i)",
            "limit of 2 s",
        ),
        ("MAX_QUERY_BYTES", 300 * 10**6, "SELECT length(repeat('x', 900000000))", "(?i)memory"),
        ("MAX_QUERY_LENGTH", 5, "SELECT 1", "longer than the limit"),
    ],
)
def test_limits(monkeypatch, limit, value, query, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(knocklab.InputError, match=message):
        knocklab.sql(query)


def test_too_many_rows_are_cut_and_it_says_so(cli, monkeypatch):
    monkeypatch.setattr(limits, "MAX_QUERY_ROWS", 3)
    ran = cli("sql --json", "FROM range(10)")
    assert (len(ran.json), "first 3 rows" in ran.err) == (3, True)
