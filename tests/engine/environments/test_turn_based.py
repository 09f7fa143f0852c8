"""`knocklab.env`."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import knocklab
from knocklab.games import find_game
from tests.learning import any_legal, loaded, with_templates

# Advice of PettingZoo's that its own card games are exempt from by name.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:Environment has not defined a render",
    "ignore:Observation is not a NumPy array",
)


@with_templates
def test_pettingzoos_own_tests(game):
    found = find_game(loaded(game))
    for players in {found.sides[end] * found.seats_per_side for end in (0, -1)}:
        api_test(knocklab.env(game, players=players))
        seed_test(lambda players=players: knocklab.env(game, players=players))


@with_templates
def test_it_plays_the_rounds_of_a_match_with_that_seed(game):
    env, rng = knocklab.env(loaded(game)), np.random.default_rng(1)
    sides = ["random"] * find_game(game).sides[0]
    for deal, seed in enumerate([7, None, None]):
        env.reset(seed=seed)
        assert env.infos["player_0"] == {"seed": 7, "deal": deal}
        table = knocklab.table(game, *sides, seed=7, deal=deal)
        while True:
            for seat, agent in enumerate(env.possible_agents):
                seen = env.observe(agent)
                assert np.array_equal(seen["observation"], table.view(seat).observation)
                legal = {env.layout.actions[it] for it in seen["action_mask"].nonzero()[0]}
                assert legal == set(table.legal() if seat == table.seat else ())
            if table.seat is None:
                break
            assert env.agent_selection == f"player_{table.seat}"
            action = any_legal(env.last()[0]["action_mask"], rng)
            env.step(action)
            table.play(env.layout.actions[action])
        rewards = {}
        for agent in env.agent_iter():
            _, rewards[agent], terminated, _, _ = env.last()
            assert terminated
            env.step(None)
        assert tuple(rewards[agent] for agent in env.possible_agents) == table.payoffs


def test_house_rules_and_players_reach_the_table():
    env = knocklab.env("ninecard", players=3, rules={"hand_size": 7})
    env.reset()
    parts = env.layout.split(env.last()[0]["observation"])
    assert (parts["hand"].sum(), parts["stock_left"], env.num_agents) == (7, 52 - 21, 3)
    with pytest.raises(knocklab.InputError, match="Dix is for 4 players, not 2"):
        knocklab.env("dix", players=2)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (0, r"Action 0 \(AC\) is not legal here.*Legal: 52 \(stock\), 54 \(knock\)"),
        (55, "Action 55 is not legal"),
        (-1, "Action -1 is not legal"),
        ("stock", "An action is a whole number"),
        (None, "An action is a whole number"),
    ],
)
def test_an_illegal_action_changes_nothing(action, message):
    env = knocklab.env("ninecard")
    with pytest.raises(knocklab.InputError, match=r"reset\(\)"):
        env.step(52)
    env.reset(seed=1)
    before = env.last()[0]["observation"]
    with pytest.raises(knocklab.InputError, match=message):
        env.step(action)
    assert np.array_equal(env.last()[0]["observation"], before)
    env.step(52)
    assert env.layout.split(env.last()[0]["observation"])["hand"].sum() == 10


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_plays_on_by_itself(copied):
    env = knocklab.env("ninecard")
    env.reset(seed=1)
    before, twin = env.last()[0]["observation"], copied(env)
    twin.step(52)
    assert np.array_equal(env.last()[0]["observation"], before)
    env.step(52)
    assert np.array_equal(env.last()[0]["observation"], twin.last()[0]["observation"])


def test_without_the_extra_only_the_environments_are_refused():
    program = """
import sys
sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
import knocklab
print(knocklab.table("ninecard", "random", "random").view().observation.ndim)
for make in (knocklab.env, knocklab.vector_env):
    try:
        make("ninecard")
    except knocklab.InputError as error:
        print(error)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout.startswith("1\n"), ran.stderr
    assert ran.stdout.count('pip install ".[env]"') == 2
