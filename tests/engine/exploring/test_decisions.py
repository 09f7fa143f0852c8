import re
import shlex
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest

from knocklab.analysis import intervals
from knocklab.exchange.decisions import decisions_of
from knocklab.exploring.decisions import Decisions
from tests.support import experiment

FIGURES = ["mean", "low", "high"]


def picked(lab, *strategies, decision="knock", rounds=400, **more):
    result = lab.run(experiment(*strategies, rounds=rounds, **more))
    table = decisions_of(lab, result, 0)
    matchup, names = result.experiment.matchup(0), lab.names("ninecard")
    return Decisions(table, (result.id, 0), matchup, names, strategies[0], decision)


def test_a_strategy_that_knocks_under_25_is_seen_to(lab):
    table = picked(lab, "conservative", "thumb").picture("yes", ["own_turn", "deadwood"]).table
    is_under = table.iloc[:, 1] < 25
    assert 0 < is_under.sum() < len(table)
    assert table["mean"].tolist() == is_under.astype(float).tolist()
    assert (table["low"] < table["high"]).all()


@pytest.mark.parametrize("measure", ["is:pile", "payoff"])
def test_a_deal_is_one_observation(lab, measure):
    decisions = picked(lab, "thumb", "conservative", decision="draw")
    rows = decisions.table.query("strategy == 'thumb' and decision == 'draw' and seat == 1")
    rows = rows.assign(value=rows["payoff"] if measure == "payoff" else rows["action"] == "pile")
    expected = {}
    for takes, own in rows.groupby("my_takes"):
        deals = own.groupby("deal")["value"].agg(["size", "sum"]).to_numpy(float)
        if (sums := intervals.Sums.of(*deals.T)).deals >= 5:
            mean, _, low, high = (intervals.mean if measure == "payoff" else intervals.rate)(sums)
            expected[takes] = [mean, low, high]
    picture = decisions.picture(measure, ["my_takes"], ["seat=1"])
    assert picture.table["My takes"].tolist() == list(expected) != []
    assert picture.table[FIGURES].to_numpy() == pytest.approx(np.array([*expected.values()]), 2e-3)


def test_repeating_every_decision_of_a_deal_makes_no_interval_narrower(lab):
    once = picked(lab, "thumb", "conservative")
    twice = replace(once, table=pd.concat([once.table] * 2))
    tables = (each.picture("yes", ["own_turn"]).table[FIGURES].to_numpy() for each in (once, twice))
    assert next(tables) == pytest.approx(next(tables))


def test_the_setting_names_the_game_the_opponent_and_the_rules(lab):
    decisions = picked(lab, "conservative", "thumb", rules={"penalty": 10})
    caption = decisions.picture("yes", ["own_turn"]).plot.caption
    assert "Nine Card · 2 players · against Thumb · penalty 10" in caption


def test_the_sentence_singles_out_a_point_only_if_one_differs(lab):
    always, some = (
        picked(lab, strategy, "thumb").picture("yes", ["deadwood"]).sentence
        for strategy in ("conservative:knock=99", "conservative")
    )
    assert always.endswith("of the time when it may, and no point surely differs from another.")
    assert "of the time when it may, and most surely with deadwood" in some


def test_the_commands_give_the_pictures_figures(lab, cli, tmp_path, monkeypatch):
    picture = picked(lab, "thumb", "conservative").picture("yes", ["own_turn", "deadwood"])
    write, remark, query = picture.command.split("\n", 2)
    monkeypatch.chdir(tmp_path)
    assert cli("", *shlex.split(write)[1:]).code == 0
    assert re.match("# .* with DuckDB", remark)
    rows = duckdb.sql(shlex.split(query)[-1]).df()
    assert f"{rows['low'].isna().sum()} of {len(rows)} points" in picture.plot.note
    assert rows.dropna(subset="low")[FIGURES].to_numpy() == pytest.approx(
        picture.table[FIGURES].to_numpy()
    )
