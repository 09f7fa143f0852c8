"""`knocklab.vector_env`."""

import subprocess
import sys

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import vector as wrappers

import knocklab
from knocklab.games import find_game
from tests.contract.harness import TABLES
from tests.learning import any_legal, loaded, with_templates
from tests.support import ROOT


def check_against_tables(game, sides, steps, size=3, rules=None, **keys):
    """Each of its tables beside a `Table`, in which the same actions are taken."""
    partner = {"partner": sides[0]} if find_game(game).seats_per_side > 1 else {}
    env = knocklab.vector_env(game, opponent=sides[1:], size=size, rules=rules, **partner, **keys)
    seen, infos = env.reset(seed=11)
    rng, tables, ended = np.random.default_rng(1), [None] * size, []
    rewards, over = np.zeros(size), np.zeros(size, bool)
    for _ in range(steps):
        assert seen in env.observation_space
        actions = any_legal(seen["action_mask"], rng)
        for row, seat in enumerate(infos["seat"].tolist()):
            where = {"seed": 11 + row, "deal": int(infos["deal"][row]), "rules": rules}
            table = tables[row] or knocklab.table(game, *sides, rotation=seat % len(sides), **where)
            while table.seat not in (seat, None):
                table.play()
            assert np.array_equal(seen["observation"][row], table.view(seat).observation)
            assert np.array_equal(seen["action_mask"][row], env.layout.mask(table.legal()))
            assert over[row] == (table.seat is None)
            assert rewards[row] == (table.payoffs[seat] if over[row] else 0)
            tables[row] = None if over[row] else table
            if over[row]:
                ended.append(seat)
            else:
                table.play(env.layout.actions[actions[row]])
        seen, rewards, over, cut_short, infos = env.step(actions)
        assert not cut_short.any()
    return ended


@with_templates
def test_its_tables_play_the_rounds_of_matches(game):
    found = find_game(loaded(game))
    sides = ["random", *[found.showcase.assumed_strategy] * (found.sides[-1] - 1)]
    seats = check_against_tables(game, sides, 100)
    assert set(seats) == set(range(len(sides) * found.seats_per_side))


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("game", "table"), TABLES, ids=[f"{game}-{'-'.join(t['strategies'])}" for game, t in TABLES]
)
def test_every_strategy_is_the_same_opponent_as_in_a_match(game, table):
    for sides in (table["strategies"], table["strategies"][::-1]):
        check_against_tables(game, sides, 14, rules=table.get("rules"))


def test_formulas_hybrids_and_compiled_python_are_opponents():
    @knocklab.strategy("ninecard", decides="knock", compiled=True)
    def hasty(view):
        return view.deadwood < 45

    formula = knocklab.formula("ninecard", knock="deadwood < 60 - 5 * own_turn")
    sides = ["random", formula, "thumb[knock]@aggressive", "hasty"]
    assert set(check_against_tables("ninecard", sides, 20, seat=2)) == {2}


def test_the_fault_of_an_opponent_names_its_deal():
    @knocklab.strategy("ninecard", compiled=True)
    def broken(view):
        return 999

    env = knocklab.vector_env("ninecard", opponent="broken", size=2, seat=1)
    with pytest.raises(knocklab.StrategyError, match="seed 5, deal 0, rotation 1"):
        env.reset(seed=5)


def test_seeds_follow_gymnasium():
    def first(seed, size=3):
        return knocklab.vector_env("ninecard", size=size).reset(seed=seed)[0]["observation"]

    assert np.array_equal(first(5), first([5, 6, 7]))
    assert np.array_equal(first(5)[2:], first(7, size=1))
    assert not np.array_equal(first(None), first(None))
    env = knocklab.vector_env("ninecard", size=3, seat=0)
    env.reset(seed=5)
    infos = env.reset(seed=[None, 9, None])[1]
    assert (infos["seed"].tolist(), infos["deal"].tolist()) == ([5, 9, 7], [1, 0, 1])
    assert env.np_random_seed == 5


def test_a_reset_mask_leaves_the_other_tables_alone():
    env = knocklab.vector_env("ninecard", size=3, seat=0)
    env.reset(seed=5)
    before = env.step([52] * 3)[0]["observation"]
    after, infos = env.reset(options={"reset_mask": np.array([False, True, False])})
    assert (after["observation"] == before).all(1).tolist() == [True, False, True]
    assert infos["deal"].tolist() == [0, 1, 0]


def test_gymnasiums_wrappers_count_the_episodes():
    env = wrappers.RecordEpisodeStatistics(knocklab.vector_env("klaverjas", size=4, seat=1))
    env = wrappers.DictInfoToList(env)
    (seen, _), rng = env.reset(seed=1), np.random.default_rng(1)
    for step in range(1, 27):  # a round has eight cards, and then a step deals the next
        seen, rewards, over, _, infos = env.step(any_legal(seen["action_mask"], rng))
        assert over.tolist() == [step % 9 == 8] * 4
        if over[0]:
            assert [(it["episode"]["l"], it["episode"]["r"]) for it in infos] == [
                (8, reward) for reward in rewards
            ]


def test_a_round_that_ends_before_the_first_move_is_skipped():
    keys = {"seat": 1, "size": 50, "rules": {"last_turn": False}}
    seen, infos = knocklab.vector_env("ninecard", opponent="conservative:knock=55", **keys).reset(
        seed=1
    )
    assert seen["action_mask"].any(1).all()
    assert infos["deal"].max() > 0
    for seed, deal in enumerate(infos["deal"].tolist(), 1):
        dealt = (
            knocklab.table("ninecard", "random", "random", seed=seed, deal=n) for n in range(99)
        )
        assert deal == next(n for n, table in enumerate(dealt) if table.view().deadwood >= 55)
    with pytest.raises(knocklab.InputError, match="before the agent's first move"):
        knocklab.vector_env("ninecard", opponent="conservative:knock=100", **keys).reset()


def test_an_illegal_action_changes_no_table_and_returned_arrays_are_the_callers():
    env, twin = (knocklab.vector_env("ninecard", size=3, seat=0) for _ in range(2))
    first, same = env.reset(seed=1), twin.reset(seed=1)
    with pytest.raises(knocklab.InputError, match=r"Action 53 \(pile\) is not legal at table 2"):
        env.step([52, 52, 53])
    same[0]["action_mask"][:] = 0
    assert data_equivalence(env.step([52] * 3), twin.step([52] * 3))
    assert data_equivalence(first, twin.reset(seed=1))
    env.reset()
    assert data_equivalence(first, twin.reset(seed=1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda make: make(size=0), "size takes a whole number from 1"),
        (lambda make: make(seat=2), "seat takes a whole number from 0 to 1"),
        (lambda make: make(partner="thumb"), "no partners"),
        (lambda make: make(players=3, opponent=["thumb"]), "needs 2 strategies"),
        (lambda make: make(opponent="plain"), "plain Python cannot play"),
        (lambda make: make(size=2).step([52, 52]), r"reset\(\) first"),
        (lambda make: make(size=2).step([52.0, 52.0]), "a whole number for each"),
        (lambda make: make(size=2).reset(seed=[1]), "one for each of the 2"),
        (lambda make: make(size=2).reset(seed=-1), "seed takes a whole number"),
        (lambda make: make(size=2).reset(options={"reset_mask": [1, 0]}), "2 booleans"),
    ],
)
def test_refusals(call, message):
    knocklab.strategy("ninecard", name="plain")(lambda view: None)
    with pytest.raises(knocklab.InputError, match=message):
        call(lambda **keys: knocklab.vector_env("ninecard", **keys))


@pytest.mark.exhaustive
def test_the_short_form_of_the_example_beats_conservative(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # so that loading it leaves nothing behind
    script = ROOT / "docs/train_ninecard.py"
    said = subprocess.check_output([sys.executable, script, "300", "2000"], text=True)
    low = float(said.rpartition("(")[2].split()[0])
    assert low > 0
    knocklab.load_strategies(script)
    shares = knocklab.explain("ninecard", "trained", "conservative", rounds=20)
    assert {"knock", "draw", "discard"} <= set(shares["decision"])
