import io
import shlex
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from knocklab.analysis import intervals
from knocklab.exchange.decisions import decisions_of
from knocklab.exploring.decisions import Decisions
from tests.support import experiment

FIGURES = ["mean", "low", "high"]


def picked(lab, *strategies, decision="knock", rounds=400):
    result = lab.run(experiment(*strategies, rounds=rounds))
    table = decisions_of(lab, result, 0)
    return Decisions(table, (result.id, 0), lab.names("ninecard"), strategies[0], decision)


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
    twice = Decisions(pd.concat([once.table] * 2), once.source, once.names, "thumb", "knock")
    tables = (each.picture("yes", ["own_turn"]).table[FIGURES].to_numpy() for each in (once, twice))
    assert next(tables) == pytest.approx(next(tables))


def test_the_commands_give_the_pictures_figures(lab, cli, tmp_path, monkeypatch):
    picture = picked(lab, "thumb", "conservative").picture("yes", ["own_turn", "deadwood"])
    words = shlex.split(picture.command)
    end = words.index("&&")
    monkeypatch.chdir(tmp_path)
    assert cli("", *words[1:end]).code == 0
    printed = subprocess.check_output([sys.executable, *words[end + 2 :]])
    rows = pd.read_csv(io.BytesIO(printed))
    assert f"{rows['low'].isna().sum()} of {len(rows)} points" in picture.plot.note
    assert rows.dropna(subset="low")[FIGURES].to_numpy() == pytest.approx(
        picture.table[FIGURES].to_numpy()
    )
