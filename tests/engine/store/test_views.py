from zipfile import ZipFile

import pytest

import knocklab
from tests.support import ROOT

FIGURES = ["mean", "low", "high", "win_rate", "win_rate_low", "win_rate_high"]


def test_one_where_finds_a_strategy_under_any_spelling_and_on_either_side(tmp_path):
    knocklab.match("ninecard", "conservative:knock=25", "dynamic", rounds=200)
    knocklab.match("ninecard", "random", "conservative", rounds=200, rules={"penalty": 10})
    knocklab.sweep("ninecard", "conservative", "aggressive", "knock=25,30", rounds=200)
    rows = knocklab.sql("FROM pairings WHERE strategy = 'conservative' ORDER BY opponent")
    assert rows[["opponent", "rules", "side"]].to_numpy().tolist() == [
        ["aggressive", "", 0],
        ["dynamic", "", 0],
        ["random", "penalty=10", 1],
    ]
    turned = knocklab.match(
        "ninecard", "conservative", "random", rounds=200, rules={"penalty": 10}, db=tmp_path / "b"
    )
    assert rows[FIGURES].iloc[2].tolist() == pytest.approx(turned[FIGURES].iloc[0].tolist())

    names = "SELECT DISTINCT first, first_name FROM matchups WHERE first LIKE 'con%' ORDER BY ALL"
    assert knocklab.sql(names).to_numpy().tolist() == [
        ["conservative:knock=25", "conservative"],
        ["conservative:knock=30", "conservative:knock=30"],
    ]
    names = "SELECT DISTINCT strategy FROM measures WHERE strategy_name = 'conservative'"
    assert set(knocklab.sql(names)["strategy"]) == {"conservative", "conservative:knock=25"}


def test_a_grid_has_each_direction_once():
    grid = knocklab.sweep("ninecard", *["conservative"] * 2, *["knock=10,20"] * 2, rounds=100)
    rows = knocklab.sql("FROM pairings ORDER BY matchup")
    assert rows["mean"].tolist() == pytest.approx(grid["mean"].tolist())


def test_each_of_three_players_has_its_own_figures():
    match = knocklab.match("ninecard", "dynamic", "random", "aggressive", rounds=300)
    rows = knocklab.sql("FROM pairings ORDER BY side")
    assert rows["opponent"].tolist() == [
        "random v aggressive",
        "aggressive v dynamic",
        "dynamic v random",
    ]
    assert rows["mean"].tolist() == pytest.approx(knocklab.measure(match, "payoff")["mean"])


def test_imported_results_appear_in_both_directions(tmp_path):
    (path := tmp_path / "league.csv").write_text("first,second,score\nA,B,3\nA,B,-2\nB,A,-5\n")
    knocklab.import_file(path)
    rows = knocklab.sql("SELECT strategy, opponent, mean FROM pairings ORDER BY strategy")
    assert rows.to_numpy().tolist() == [["A", "B", 2], ["B", "A", -2]]


def test_a_sweep_over_rules_and_players_has_them_by_matchup():
    first, axes = "thumb[knock]@conservative:knock=25", ("players=2,3", "rule.penalty=0,9")
    for rounds in (60, 42):  # the shorter must not pass for a continuation of the longer
        sweep = knocklab.sweep("ninecard", first, "random", *axes, rounds=rounds)
        assert sweep["rounds"].tolist() == [rounds] * 4
    rows = knocklab.sql("SELECT DISTINCT first_name, players, rules FROM matchups ORDER BY ALL")
    assert rows.to_numpy().tolist() == [
        ["thumb[knock]@conservative", players, rules]
        for players in (2, 3)
        for rules in ("", "penalty=9")
    ]


def test_the_first_releases_store_gains_every_pair_in_both_directions(db):
    with ZipFile(ROOT / "tests/release/first/store.zip") as packed:
        db.write_bytes(packed.read("store.duckdb"))
    rows = knocklab.sql(
        """SELECT m.game, max(abs(CASE side WHEN 0 THEN m.low - p.low ELSE m.low + p.high END)),
                  count(*) - count(p.low)
           FROM matchups m JOIN pairings p USING (experiment, matchup)
           WHERE m.players = 2 GROUP BY ALL"""
    )
    assert "imported" in rows["game"].tolist()
    assert rows.iloc[:, 1:].to_numpy().max() < 1e-9
