"""Pictures of stored results, against twins that work from single rounds and plain matches."""

import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import knocklab
from knocklab.exploring import gaps
from knocklab.exploring.fields import Fields
from knocklab.exploring.results import Results
from knocklab.exploring.series import Series
from knocklab.exploring.starters import freed, starters
from knocklab.model.errors import InputError
from knocklab.play.estimates import estimates
from knocklab.play.progress import Progress
from tests.support import experiment, played

FIGURES = ["mean", "low", "high"]
OWN = "conservative"


@pytest.fixture
def picked(lab):
    def pick(across="first.knock", colour="", name=OWN, game="ninecard", **more):
        return Results(Fields(lab, game, name), across, colour, **more)

    return pick


def by_deal(*strategies, **keys):
    """The first strategy's payoff a round in each deal."""
    return played(*strategies, **keys).kept.groupby("deal")["payoff"].mean().to_numpy()


def student(deals):
    return deals.mean(), *stats.t.interval(0.95, len(deals) - 1, deals.mean(), stats.sem(deals))


def test_one_seed_counts_once_wherever_the_matchup_was_met(lab, picked):
    lab.run(experiment(OWN, "thumb", rounds=100))
    lab.run(experiment(OWN, "thumb", x="knock=20,25,30", rounds=200))
    lab.run(experiment("thumb", "dynamic", f"{OWN}:knock=25", tournament=True, rounds=300))
    longest = lab.run(experiment("thumb", OWN, rounds=400))
    point = picked(keep=["opponent=thumb"]).table.set_index("across").loc[25]
    assert point[FIGURES].tolist() == pytest.approx(student(by_deal(OWN, "thumb", rounds=400)))
    assert point[["rounds", "seeds", "experiment", "side"]].tolist() == [400, 1, longest.id, 1]


def test_other_seeds_are_pooled_by_their_length(lab, picked):
    lengths = {1: 1000, 2: 400, 3: 700}
    for seed, rounds in [*lengths.items(), (2, 100)]:
        lab.run(experiment(OWN, "thumb", rounds=rounds, seed=seed))
    runs = [by_deal(OWN, "thumb", rounds=rounds, seed=seed) for seed, rounds in lengths.items()]
    mean, low, high = student(np.concatenate(runs))
    [point] = picked().table.to_dict("records")
    assert (point["mean"], point["rounds"]) == (pytest.approx(mean), 2100)
    assert (point["low"], point["high"]) == pytest.approx((low, high), abs=0.01 * (high - low))

    rounds = (played(OWN, "thumb", rounds=n, seed=seed).kept for seed, n in lengths.items())
    won = np.concatenate([(it["payoff"] > 0).groupby(it["deal"]).mean() for it in rounds])
    mean, low, high = student(won)
    [rate] = picked(measure="won").table[FIGURES].to_numpy().tolist()
    assert rate == pytest.approx([mean, low, high], abs=0.03 * (high - low))


def test_nothing_is_averaged_unasked(lab, picked):
    others = [{"rules": {"penalty": 10}}, {"players": 3}, {"rounds": None, "games": 6}]
    for seed, keys in enumerate([{}, *others]):
        lab.run(experiment(OWN, "thumb", **{"rounds": 60, "seed": seed} | keys))
    lab.run(experiment(OWN, "dynamic", rounds=60, seed=5))
    lab.run(experiment(f"{OWN}:until=3", "thumb", rounds=60, seed=6))
    for seed, old in enumerate([OWN, "thumb"], 7):
        result = played(OWN, "thumb", rounds=60, seed=seed)
        aged = result.experiment.revised(
            lambda it, old=old: it.version + "x" * (it.strategy == old)
        )
        lab.adopt(replace(result, experiment=aged))
    result = played(OWN, "thumb", rounds=60, seed=9)
    lab.adopt(replace(result, experiment=result.experiment.but(game_version="0")))
    series = Series(picked())
    assert series.results.table["seeds"].tolist() == [1] * 9
    assert series.picture.table["played"].nunique() == 9
    everything = ["opponents", "parameters", "rules", "players", "versions"]
    assert sorted(picked(average=everything).table["setups"]) == [1, 8]  # whole games stay apart


def test_an_average_weighs_opponents_alike_and_allows_for_their_shared_deals(lab, picked):
    lab.run(experiment(OWN, "thumb", rounds=600))
    lab.run(experiment(OWN, "watchful", rounds=200))
    each = [student(by_deal(OWN, it, rounds=n)) for it, n in [("thumb", 600), ("watchful", 200)]]
    [point] = picked(average=["opponents"]).table[FIGURES].to_numpy()
    assert point == pytest.approx(np.mean(each, axis=0))


def test_every_measure_is_that_of_its_match_from_each_side(lab, picked):
    result = lab.run(experiment("thumb", f"{OWN}:knock=0", games=4))
    for name, measure in Fields(lab, "ninecard").measures.items():
        table = picked("strategy", name="", measure=name).table.set_index("side")
        known = estimates(lab.result(result.id).tallies, measure).set_index("side")[FIGURES]
        for side in table.index:
            if (own := side if measure.per_side else 5) in known.index:
                assert table.loc[side, FIGURES].tolist() == pytest.approx(known.loc[own].tolist())
            else:  # it never happened
                assert table.loc[side, "mean"] == 0 < table.loc[side, "high"], name
        assert 0 in table.index, name


def test_defaults_are_fields_and_the_command_gives_the_pictures_figures(lab, picked, cli):
    lab.run(experiment(OWN, "dynamic", rounds=100))
    lab.run(experiment("dynamic", f"{OWN}:knock=30", rounds=100, rules={"penalty": 10}))
    picture = Series(picked(colour="rule.penalty")).picture
    assert picture.table.iloc[:, :2].to_numpy().tolist() == [[25, 0], [30, 10]]
    rows = cli("", *shlex.split(picture.command)[1:], "--json").json
    assert [[row[it] for it in FIGURES] for row in rows] == picture.table[
        FIGURES
    ].to_numpy().tolist()


def test_what_cannot_be_pooled_is_left_out_and_counted(lab, picked):
    lab.run(experiment(OWN, "random", until="decided"))
    lab.run(experiment(OWN, "dynamic", rounds=2))
    lab.run(experiment(f"{OWN}:schedule=30/20", "dynamic", rounds=20))
    grid = lab.run(experiment(OWN, "thumb", x="knock=10,20,30", rounds=40))
    assert (len(picked().table), picked().left_out) == (3, (1, 1, 1, 0, (), 0))
    knocks = picked(measure="knocked")
    assert knocks.left_out[3:5] == (3, [grid.id])
    assert grid.id not in knocks.table["experiment"].tolist()
    gaps.add_details(lab, [grid.id], Progress())
    assert picked(measure="knocked").table["experiment"].tolist().count(grid.id) == 3


def test_imported_files_stay_apart_and_their_names_stay_text(lab, picked, tmp_path):
    name = "O'Hara'); DROP TABLE stored_sides; --"
    scores = [3, -1, 4, 0.5]
    for count in (3, 4):
        rows = "".join(f'"{name}",b@c:d,{score}\n' for score in scores[:count])
        (path := tmp_path / f"week{count}.csv").write_text(f"first,second,score\n{rows}")
        knocklab.import_file(path)
    series = Series(picked("opponent", name=name, game="imported"))
    table = series.picture.table.sort_values("rounds")
    expected = [student(np.array(scores[:count])) for count in (3, 4)]
    assert table[FIGURES].to_numpy() == pytest.approx(np.array(expected))
    assert (series.differences, set(table["Opponent"])) == (["the file"], {"b@c:d"})
    assert gaps.gaps_in(series).empty
    with pytest.raises(InputError, match="no field"):
        picked(keep=["1) OR (1=1"]).table  # noqa: B018


@pytest.mark.parametrize(
    ("across", "one", "other"),
    [
        ("first.knock", [f"{OWN}:knock=10", "marathoner"], {}),
        ("second.knock", [OWN, "marathoner:knock=10"], {}),
        ("rule.bonus", [OWN, "marathoner"], {"rules": {"bonus": 20}}),
        ("players", [OWN, "marathoner"], {"players": 3}),
        ("opponent", [OWN, "dynamic"], {}),
        ("strategy", [f"{OWN}:until=2", "marathoner"], {}),
    ],
)
def test_a_gap_is_played_like_the_rest_of_its_series(lab, picked, across, one, other):
    lab.run(experiment(OWN, "marathoner", rounds=60))
    lab.run(experiment(*one, rounds=60, **other))
    lab.run(experiment("marathoner", OWN, rounds=120, seed=7, rules={"penalty": 10}))
    before = Series(picked(across, "rule.penalty"))
    assert len(gaps.gaps_in(before)) == 1
    gaps.fill(lab, gaps.filling(before), False, Progress())
    after = Series(picked(across, "rule.penalty"))
    keys = other | {"rules": other.get("rules", {}) | {"penalty": 10}}
    expected = by_deal(*one, rounds=120, seed=7, **keys).mean()
    assert (len(after.points), len(gaps.gaps_in(after))) == (4, 0)
    assert pytest.approx(expected) in after.points.query("colour == '10'")["mean"].tolist()


def test_strategies_that_play_themselves_make_one_line(lab, picked):
    lab.run(experiment(OWN, OWN, x="knock=10,20,30", together=True, rounds=60))
    lab.run(experiment(OWN, OWN, rounds=60, rules={"penalty": 10}))
    series = Series(picked(colour="rule.penalty", measure="turns"))
    assert (series.differences, "against itself" in series.picture.setting) == ([], True)
    gaps.fill(lab, gaps.filling(series), False, Progress())
    assert len(Series(picked(colour="rule.penalty", measure="turns")).points) == 8


def test_the_sentence_names_the_highest_point_and_those_too_close_to_call(lab, picked):
    result = lab.run(experiment(OWN, "thumb", x="knock=20,21,90", rounds=2000))
    best = result.matchups.loc[result.matchups["mean"].idxmax()]
    sentence = Series(picked()).picture.sentence
    assert sentence.startswith(f"The payoff is highest with knock under {best['x']}: ")
    assert sentence.endswith("and 1 other point is too close to call.")


def test_each_question_to_start_from_compares_like_with_like(lab, picked):
    assert starters(lab, "ninecard") == {}
    lab.run(experiment(OWN, "thumb", x="knock=10,20,30", y="rule.penalty=0,10,20", rounds=20))
    for others in [{"players": 3}, {"rules": {"knocking": False}}, {"rounds": None, "games": 6}]:
        lab.run(experiment(OWN, "thumb", **{"rounds": 60} | others))
    lab.run(experiment(f"{OWN}:until=3", "dynamic", rounds=20))
    *asked, decisions = starters(lab, "ninecard").values()
    assert (len(asked), decisions["of"]) == (5, "decisions")
    for keys in asked:
        more = {"measure": keys.get("measure", "payoff"), "keep": keys["keep"]}
        series = Series(picked(keys["across"], keys["by"] or "", keys["name"] or "", **more))
        assert (len(series.points) > 2, series.differences) == (True, []), keys
        assert "no knocking" not in series.picture.setting + series.picture.sentence


def test_the_length_of_rounds_in_self_play_is_one_line(lab, picked):
    lab.run(experiment(OWN, OWN, x="knock=10,20,30", together=True, rounds=60))
    lab.run(experiment(OWN, "thumb", rounds=60))
    keys = starters(lab, "ninecard")["How long do the rounds of Conservative last?"]
    picture = Series(picked(measure="turns", keep=keys["keep"])).picture
    assert picture.table["Knock under"].tolist() == [10, 20, 30]
    assert picture.sentence.startswith("“Turns a round” is highest with knock under 10")


def test_picking_a_field_frees_what_held_it_to_one_value():
    keep = ["rules=", "second.knock=25", "players=2", "players=3"]
    assert freed(keep, "rule.penalty") == keep[1:]
    assert freed(keep, "opponent") == [keep[0], *keep[2:]]
    assert freed(keep, "players") == freed(keep, "") == keep


def test_the_caption_carries_the_warnings(lab, picked):
    lab.run(experiment(OWN, "thumb", x="knock=10,20", rounds=60))
    lab.run(experiment(f"{OWN}:knock=10", "dynamic", rounds=60))
    lab.run(experiment(OWN, "thumb", rounds=60, players=3))
    lab.run(experiment(OWN, "random", rounds=2))
    caption = Series(picked(average=["opponents"])).picture.plot.caption
    for said in ("differ in the number of players", "averages 1 to 2 matchups", "Left out: 1 res"):
        assert said in caption


@pytest.mark.parametrize(
    ("penalties", "start", "end"),
    [("0,100", "matters: ", "with penalty 100."), ("0,1", "may not matter: ", "close to call.")],
)
def test_the_sentence_says_whether_a_rule_matters(lab, picked, penalties, start, end):
    lab.run(experiment(f"{OWN}:knock=60", "thumb", x=f"rule.penalty={penalties}", rounds=600))
    sentence = Series(picked("rule.penalty")).picture.sentence
    assert sentence.startswith(f"“Penalty for a failed knock” {start}the payoff goes from")
    assert (sentence.endswith(end), sentence.count("±")) == (True, 2)


def test_an_opponent_is_named_once_and_usual_rules_go_without_saying(lab, picked):
    for opponent, rules in [("aggressive:knock=90", {}), ("marathoner", {"bonus": 5})]:
        lab.run(experiment(OWN, opponent, rounds=200, rules=rules))
    assert "against Aggressive (knock under 90)" in Series(picked("second.knock")).picture.sentence
    lab.run(experiment(OWN, "thumb", rounds=200))
    picture = Series(picked(colour="rule.penalty")).picture
    assert "Against Thumb" in picture.table["played"].tolist()
    assert "no other house rule, unless a series says otherwise" in picture.plot.caption


def test_a_deleted_experiment_leaves_no_result(lab):
    lab.delete(lab.run(experiment(OWN, "thumb", rounds=20)).id)
    lab.run(experiment("dynamic", "random", rounds=20))
    found = knocklab.sql("SELECT name FROM results WHERE measure = 'turns' ORDER BY side")
    assert found["name"].tolist() == ["dynamic", "random"]
