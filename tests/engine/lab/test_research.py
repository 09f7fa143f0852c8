import math

import pytest

import knocklab
from knocklab.model.study import Claim, Figure
from knocklab.questions.kinds import opened

# As the independent model's figures decide them.
VERDICTS = {
    "holds": "dealt marathoner too-early 25-is-best 20-v-0 aggressive knock-turn curve dynamic",
    "does not hold": "only-above-40 edge-gone plateau dynamic-own-clock",
    "too noisy to have told": "15-v-35 20-v-30",
}


@pytest.mark.exhaustive
def test_the_studys_verdicts(cli):
    claims = {claim["key"]: claim for claim in cli("study --json").json["claims"]}
    assert {key: claim["verdict"] for key, claim in claims.items()} == {
        key: verdict for verdict, keys in VERDICTS.items() for key in keys.split()
    }
    dynamic = claims["dynamic"]
    assert dynamic["published_high"] - dynamic["published"] == pytest.approx(1.58, abs=0.02)
    assert knocklab.show(dynamic["experiments"][0])["mean"][0] == pytest.approx(0.41, abs=0.04)
    assert "does not hold" in cli("study ninecard").out
    table = knocklab.study("ninecard")
    last = table.iloc[-1]
    drawn = [x for trace in knocklab.figure(table, last["key"]).data for x in trace.x]
    assert claims[last["key"]]["mean"] in drawn
    assert knocklab.figure(table).layout.title.text == "Published"


@pytest.mark.parametrize(
    ("published", "between", "ours", "verdict"),
    [
        (None, (0, math.inf), (1, 0.5, 1.5), "holds"),
        (None, (0, math.inf), (-1, -1.5, -0.5), "does not hold"),
        (None, (0, math.inf), (0.1, -0.1, 0.3), "too noisy to have told"),
        ((2, 1, 3), None, (2.5, 2.4, 2.6), "holds"),
        ((2, 1, 3), None, (3.5, 3.4, 3.6), "does not hold"),
        ((0.1, -1, 1.2), None, (0.7, 0.6, 0.8), "too noisy to have told"),
    ],
)
def test_a_verdict_follows_from_the_figures(published, between, ours, verdict):
    theirs = published and Figure(*published)
    claim = Claim(key="", text="", quantity="", published=theirs, ours=Figure, between=between)
    assert claim.verdict(Figure(*ours)) == verdict


def test_the_reported_score_is_from_fresh_deals_and_does_not_flatter():
    """No constant knock is worth more than about 0.02 against 25, whatever a small search says."""
    runs = [
        knocklab.tune(
            "ninecard",
            "conservative",
            against="conservative",
            free="knock=15:35",
            rounds=100,
            seed=seed,
        ).iloc[0]
        for seed in range(6)
    ]
    assert sum(run["search_mean"] for run in runs) / 6 > 0.5
    assert sum(run["mean"] for run in runs) / 6 < 0.2
    stored = knocklab.show(runs[0]["experiments"][0]).iloc[0]
    assert (stored["mean"], stored["rounds"]) == (runs[0]["mean"], 1000)
    assert 0 not in knocklab.sql("SELECT seed FROM experiments")["seed"].tolist()


def test_the_best_constant_reply_to_the_marathoner(cli):
    found = cli(
        "tune ninecard conservative --against marathoner --free knock=0:40:5 --rounds 20000 --json"
    ).json
    assert found["strategy"] in ("conservative:knock=10", "conservative:knock=15")
    assert found["low"] < 2.95 < found["high"] + 0.05
    assert found["gain_mean"] == pytest.approx(2.95 - 1.55, abs=0.15)


def test_a_whole_schedule_improves_against_a_field():
    found = knocklab.tune(
        "ninecard",
        "marathoner",
        free="schedule",
        against=["conservative", "dynamic"],
        trials=60,
        rounds=4000,
    ).iloc[0]
    assert (found["strategy"].count("/"), len(found["experiments"])) == (8, 2)
    assert found["gain_low"] > 0


def test_a_ladder_replies_to_each_reply_and_ends_in_a_mix(cli):
    line = "tune ninecard conservative --against marathoner --free knock=0:40:10 --ladder 2"
    found = cli(f"{line} --json").json
    assert [rung["strategy"] for rung in found["ladder"]] == [
        "conservative:knock=10",
        "conservative:knock=20",
    ]
    assert found["ladder"][1]["against"] == ["conservative:knock=10"]
    assert {row["strategy"]: row["nash"] for row in found["tournament"]["ranking"]}[
        "conservative:knock=20"
    ] == 1
    assert "Marathoner can be exploited for 2." in cli(line).out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--against dynamc", "Did you mean 'dynamic'?"),
        ("--against dynamic --free nock", "Did you mean 'knock'?"),
        ("--against dynamic --free knock --free schedule", "knock is free already"),
        ("--against dynamic --trials 0", "trials"),
        ("--against dynamic --against random --ladder 2", "starts from one opponent"),
    ],
)
def test_bad_tuning_stores_nothing(cli, db, flags, message):
    ran = cli(f"tune ninecard {flags}")
    assert (ran.code, message in ran.err, db.exists()) == (2, True, False)


def test_the_best_reply_to_thumb_is_no_worse_than_our_own_champion(cli):
    found = cli("tune ninecard --against thumb --trials 5 --rounds 20000 --json").json
    assert (found["strategy"], found["low"] > 0.5) == ("champion", True)
    assert cli("", *found["command"].split()[1:], "--json").json["id"] == found["id"]
    among = cli("tune ninecard dynamic --against thumb --trials 5 --rounds 20000 --json").json
    assert among["high"] < 0


def test_a_solved_knock_competes_for_the_best_reply_where_there_is_a_knock(lab):
    def tried(**keys):
        frame = knocklab.tune("ninecard", against="conservative", trials=2, rounds=300, **keys)
        trials = opened(lab, frame.attrs["id"]).search.rungs[0].trials
        return {label.partition(":")[0] for label, _ in trials}

    assert tried() == {"dynamic", "thumb", "watchful", "champion", "solved"}
    assert "solved" not in tried(rules={"knocking": False})
