import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, strategies as st

from knocklab.games.ninecard.positions import read_position
from knocklab.games.ninecard.strategies.champion import network, strategy, training
from knocklab.games.ninecard.strategies.champion.features import NAMES
from knocklab.games.ninecard.strategies.champion.strategy import LEANINGS, weigh_turn
from knocklab.games.rummy.melds import DECK, in_melds, outs
from knocklab.kernel.records import DEFER, NOBODY, STREAM
from knocklab.kit.cards import members
from knocklab.model.parameters import packed
from tests.contract.harness import stepped
from tests.support import ROOT, experiment, played


def move(strategy, **position):
    simulation, _ = next(stepped(experiment(strategy, strategy), 1))
    read_position(position, simulation.table["state"])
    simulation.advance(DEFER)
    return simulation.game.history(simulation.table)[-1].action


def score(*strategies, rounds=6000, **keys):
    return played(*strategies, rounds=rounds, threads=1, **keys).matchups.iloc[0]


@given(st.sets(st.sampled_from(members(DECK.all)), max_size=11))
def test_outs_are_the_cards_that_would_meld(cards):
    hand = sum(1 << card for card in cards)
    others = members(DECK.all & ~hand)
    assert members(outs(hand)) == [c for c in others if in_melds(hand | 1 << c) >> c & 1]


THIRTY = "AS 2S 3S 2H 4D 5C 9H 4C 6D"  # its deadwood


@pytest.mark.parametrize(
    ("position", "expected"),
    [
        ({"hand": THIRTY, "turn": "2", "top": "KD"}, "knock"),
        ({"hand": THIRTY, "turn": "3", "top": "KD"}, "stock"),
        ({"hand": THIRTY, "turn": "3", "top": "3H"}, "pile"),
        ({"hand": THIRTY, "turn": "3", "top": "5D"}, "pile"),
        ({"hand": THIRTY, "turn": "3", "top": "5H"}, "stock"),
        ({"hand": "AS 2S 3S 2H 4D 5C AH 4C 6D", "turn": "5"}, "knock"),
        ({"hand": "AS 2S 3S 2H 4D 5C AH 4C 6D", "turn": "5", "taken": "KD"}, "stock"),
        ({"hand": "AS 2S 3S 2H 4D AC 8H KC KD 5S", "turn": "5"}, "8H"),
        ({"hand": "AS 2S 3S 2H 4D AC 8H KC KD 5S", "turn": "5", "seen": "KH KS"}, "KC"),
        ({"hand": "AS 2S 3S 2H 4D AC 8H KC KD 5S", "turn": "5", "knocked": "on"}, "KC"),
        ({"hand": "7C 7D 7H 9C 9D 9H AS 2S 3S 4S"}, "4S"),
    ],
)
def test_thumb_plays_as_its_page_says(position, expected):
    assert move("thumb", **position) == expected


def test_the_champion_makes_the_plain_moves():
    assert move("champion", hand="AS 2S 3S 7H 7D 7C AC 2D AH") == "knock"
    assert move("champion", hand="AS 5S 3D 9H 9D JC KC 6C 8S", turn="2", top="9C") == "pile"
    assert move("champion", hand="AS 2S 3S 7H 7D 7C AC 2D KH 9D", turn="5", knocked="on") == "KH"


def test_the_champion_gives_up_a_pair_whose_mates_are_gone():
    position = {"hand": "AS 2S 3S 2H 4D AC 8H 9C 9D 5C", "turn": "3"}
    assert move("champion", seen="KH QS", **position) == "8H"
    assert move("champion", seen="9H 9S", **position) in ("9C", "9D")


def test_the_champion_is_far_ahead_and_thumb_is_between():
    assert score("champion", "conservative", rounds=20_000)["low"] > 3
    assert score("thumb", "conservative", rounds=100_000)["low"] > 2
    assert score("champion", "thumb", rounds=10_000)["low"] > 0


@pytest.mark.parametrize(
    "keys",
    [
        {"players": 3},
        {"players": 5},
        {"rules": {"hand_size": 7, "upcard": True}},
        {"rules": {"hand_size": 10, "penalty": 25}},
        {"rules": {"knocking": False}},
    ],
    ids=str,
)
def test_the_champion_is_ahead_at_other_tables(keys):
    assert score("champion", "conservative", rounds=3000, **keys)["low"] > 0


def test_each_leaning_does_what_it_says():
    def against_conservative(text):
        return score(f"champion:{text}", "conservative", rounds=4000)

    plain = against_conservative("noise=0")
    assert against_conservative("boldness=5")["turns"] < plain["turns"] - 1
    for handicap in ("noise=20", "greed=-20"):
        assert against_conservative(handicap)["high"] < plain["low"]
    assert against_conservative("recall=off")["mean"] != plain["mean"]


@pytest.mark.parametrize("players", [2, 4])
def test_the_integer_network_equals_a_plain_one_and_is_far_from_overflow(players):
    weights = network.trained_networks()[int(players > 2)]
    first, second, third = weights["first"], weights["second"].T, weights["third"]
    sober = packed(LEANINGS, {})[0]
    for rules in ({}, {"penalty": 100, "hand_size": 10}, {"knocking": False, "hand_size": 7}):
        for simulation, seat in stepped(experiment(*["champion"] * players, rules=rules), 2):
            if seat == NOBODY or simulation.table["state"]["seen"]["has_drawn"]:
                continue
            tables = network.new_tables(network.trained_networks())[0]
            weigh_turn(simulation.table["state"]["seen"], sober, np.zeros(1, STREAM)[0], tables)
            wide = np.append(tables["inputs"], 1.0) @ first
            narrow = np.append(np.maximum(wide, 0) / 2**7, 1) @ second
            values = np.append(np.maximum(narrow, 0) / 2**11, 1) @ third
            network.think(tables, players)
            ours = [network.worth(tables, players, output) for output in network.OUTPUTS]
            assert np.allclose(ours, values, rtol=0, atol=0.25 * network.POINT)
            assert max(abs(wide).max(), abs(narrow).max()) < 2**28
    assert len(first) == len(NAMES) + 1


@pytest.mark.exhaustive
def test_a_few_steps_of_training_beat_conservative(monkeypatch):
    monkeypatch.setattr(training, "ROUNDS_A_STEP", 1000)
    networks = np.zeros(2, network.NETWORK)
    *_, done = training.train(networks, network.DUEL, 22, np.random.default_rng(1))
    assert done == 22
    monkeypatch.setattr(strategy, "trained_networks", lambda: networks)
    assert score("champion", "conservative")["low"] > 0


def test_training_refuses_a_missing_folder_before_it_starts(tmp_path):
    line = [sys.executable, "-m", training.__name__, tmp_path / "no/champion.npy"]
    ran = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 2
    assert "a folder that exists" in ran.stderr
