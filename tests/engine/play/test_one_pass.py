"""One pass against the same cells played one by one. Every sum must be the same."""

import random
from contextlib import contextmanager
from math import inf

import pytest

import knocklab
from knocklab.lab import playing
from knocklab.lab.lab import Lab
from knocklab.play import passes
from knocklab.play.executors import executor
from knocklab.play.passes import passes_of
from knocklab.play.progress import Progress
from tests.support import experiment, sums

MIXED = (
    '{name="mixed", knock="deadwood < a - b * own_turn or own_turn % 5 == b", '
    'discard="points * loose + c * rank", parameters="a = 35 from 0 to 60\\nb = 2\\nc = 0"}'
)
GIN = '{name="late", knock="deadwood <= a - own_turn // b", parameters="a = 10\\nb = 3"}'
# By game: strategies, each with axes that reach only its knock.
VARIED = {
    "ninecard": {
        "conservative": ["knock=0,7,25,26,40,100", "knock=60,10,30", "schedule=45/30/20,50/10,15"],
        "aggressive:until=9": ["knock=0:60:15"],
        "dynamic:clock=own,draw=random,discard=best": ["schedule=45/30/20,10/50,25,0"],
        "conservative:draw=pile,discard=random": ["knock=20:80:20"],
        "random": ["knock=30,45,60"],
        "thumb": ["knock=10:40:10", "wariness=0,5,30"],
        "watchful": ["caution=0,3,9", "haste=0,2,8"],
        "solved": ["shift=-10:10:5"],
        "solved@aggressive": ["shift=-20,0,20"],
        "conservative[knock]:draw=random@thumb": ["knock=15,25,35"],
        "wary": ["limit=10:50:10", "caution=-5,0,10"],
        MIXED: ["a=20,35,50", "b=0:4:1"],
    },
    "gin": {
        "simple": ["knock=0:10:2", "knock=10,0,5"],
        "thumb:speculate=on": ["early=0,3,8", "knock=0,4,10"],
        "solved": ["shift=-9,-4,0"],
        "simple[knock]@thumb": ["knock=0,3,10"],
        GIN: ["a=2,6,10", "b=1,2,5"],
    },
}
RULES = {
    "ninecard": {
        "penalty": [10, 25],
        "hand_size": [7, 10],
        "upcard": [True],
        "aces": ["both"],
        "last_turn": [False],
        "bonus": [15],
        "limit": [20, 45],
    },
    "gin": {"oklahoma": [True], "layoffs": [False], "limit": [4, 25], "undercut_bonus": [10]},
}


def random_sweep(seed):
    """The keys of a request in which some matchups differ only in the knock."""
    rng = random.Random(seed)
    game = "gin" if seed % 4 == 3 else "ninecard"
    varied, pick = VARIED[game], rng.choice
    first = pick(list(varied))
    second = pick([first, pick(list(varied))])
    keys = {"game": game, "strategies": [first, second], "x": pick(varied[first])}
    keys["rules"] = {name: pick(it) for name, it in RULES[game].items() if rng.random() < 0.3}
    own = [f"first.{it}" for it in varied[first] if it[:4] not in ("knoc", "sche", keys["x"][:4])]
    others = ["rule.limit=5,30", *["players=2:5:1"] * (game == "ninecard")]
    keys["y"] = pick([pick(varied[second])] * 3 + [None, pick(others), *own[:1]])
    if keys["y"] is None:
        keys["strategies"][1] = pick([second, "random"])
    if game == "ninecard" and keys["y"] != others[-1]:
        keys["players"] = pick([2, 2, 3, 4, 5])
        keys["strategies"][1:1] = [pick([first, "thumb"])] * (keys["players"] == 4)
        if len(keys["strategies"]) > 2 and keys["y"] in varied[second]:
            keys["strategies"][1] = second
    keys["until"] = pick([None, None, None, 1.5, "decided"])
    rounds = rng.randint(1, 500) + 2500 * bool(keys["until"])
    return keys | {"rounds": rounds, "seed": seed, "keep": pick([0, 25, 1000])}


def planned(keys, **changes):
    keys = keys | changes
    return experiment(*keys.pop("strategies"), **keys)


@contextmanager
def cell_by_cell():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passes, "FEWEST", inf)
        yield


def everything(lab, result):
    whole = lab.whole(result)
    assert not whole.lacking
    return whole.id, sums(whole), sorted(whole.kept.to_numpy().tolist())


def assert_as_cell_by_cell(lab, result):
    assert result.lacking, "no pass has played it"
    with cell_by_cell():
        expected = lab.try_out(result.experiment)
    assert not expected.lacking
    assert result.matchups.equals(expected.matchups)
    assert (result.blocks == expected.blocks).all()
    assert everything(lab, result) == everything(lab, expected)


@pytest.mark.parametrize(
    "seed", [*range(24), *(pytest.param(it, marks=pytest.mark.exhaustive) for it in range(24, 120))]
)
def test_a_random_sweep_has_the_sums_of_its_cells(lab, seed):
    assert_as_cell_by_cell(lab, lab.try_out(planned(random_sweep(seed))))


@pytest.mark.parametrize("seed", range(200, 208))
def test_cancelled_resumed_and_extended_it_still_has(lab, seed, monkeypatch):
    keys, progress, real = random_sweep(seed), Progress(), executor.play_pass

    def cancelling(spec, matchups, deals, halt):
        if deals.start:
            progress.cancel()
        return real(spec, matchups, deals, halt)

    keys["rounds"] += 2000
    with monkeypatch.context() as patch:
        patch.setattr(playing, "WRITE_SECONDS", 0)
        patch.setattr(executor, "play_pass", cancelling)
        patch.setattr(executor, "CHUNK_SECONDS", 0)
        patch.setattr("knocklab.play.lanes.PASS_SETUPS", 0)
        broken = Lab(threads=1).run(planned(keys), progress=progress)
    assert broken.status == "interrupted"
    assert sum(broken.deals) > 0
    lab.result(broken.id, matchup=min(broken.lacking))  # some details of the first deals only
    resumed = lab.run(planned(keys))
    longer = lab.run(planned(keys, rounds=keys["rounds"] + 777, until=None))
    assert_as_cell_by_cell(lab, longer)
    assert_as_cell_by_cell(lab, resumed)


@pytest.mark.parametrize("players", [2, 3])
def test_a_tournament_of_knock_values_takes_one_pass(lab, players):
    field = "conservative", "marathoner", "dynamic", "conservative:knock=40"
    spec = experiment(*field, tournament=True, players=players, rounds=300)
    assert passes_of(spec) == [list(range(len(spec.matchups)))]
    mixed = experiment(*field, "thumb", "random", tournament=True, players=players, rounds=300)
    assert sum(map(len, passes_of(mixed))) < len(mixed.matchups)
    assert_as_cell_by_cell(lab, lab.run(mixed))


def test_axes_in_step_take_one_pass(lab):
    spec = experiment("conservative", "aggressive", x="knock=0:60:10", together=True, rounds=300)
    assert_as_cell_by_cell(lab, lab.try_out(spec))


@pytest.mark.parametrize(
    ("first", "keys"),
    [
        ("conservative", {"x": "knock=10,20,30", "games": 5}),
        ("aggressive", {"x": "until=4,8,12"}),
        ("conservative", {"x": "rule.penalty=0,5,10"}),
        ("random", {"x": "knock=random,20,30"}),
        ("champion", {"x": "greed=0,1,2"}),
        (MIXED, {"x": "c=0,1,2"}),
        (MIXED.replace("c * rank", "b * rank"), {"x": "b=0,1,2"}),
    ],
)
def test_what_reaches_beyond_the_knock_takes_no_pass(first, keys):
    assert passes_of(experiment(first, "conservative", **keys)) == []


def test_a_users_code_takes_no_pass():
    @knocklab.strategy("ninecard", decides="knock")
    def mine(view):
        return view.deadwood < 20

    assert passes_of(experiment("conservative", "mine", x="knock=10,20,30")) == []
