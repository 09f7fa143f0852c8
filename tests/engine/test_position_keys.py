"""`analyze` and `advise` use every key of a position, or refuse it."""

import json

import pytest

import knocklab
from knocklab import InputError
from knocklab.games import GAMES
from tests.contract.harness import CONTRACTS
from tests.engine.games.dix.test_rules import DEAL, ENDING

MELDS = ["4C 5C 6C", "KS KC KD", "6S 6D 6H"]
# Nothing melds or lays off: 2 + 2 + 4 + 7 + 8 + 9 + 9 + 10 + 10 + 10 = 71.
DEFENDER = "2D 2H 4S 7D 8H 9S 9C TD JH QS"
KNOCK = {"melds": MELDS, "loose": "8D", "defender": DEFENDER}
GIN = {"melds": ["3C 4C 5C 6C", *MELDS[1:]], "defender": DEFENDER}
OKLAHOMA = {"rules": {"oklahoma": True}}
OWN = {"hand": "JH 8H AS TS 7S KD 9C AC", "trump": "H"}


def answer(game, position):
    return knocklab.analyze(game, position).iloc[0]


@pytest.mark.parametrize(
    ("position", "score"),
    [
        (KNOCK | OKLAHOMA | {"upcard": "8S"}, 71 - 8),
        (KNOCK | {"oklahoma": "on", "upcard": "8D"}, 71 - 8),  # the knocker took the upcard
        (KNOCK | OKLAHOMA | {"loose": "QD", "upcard": "JS"}, 71 - 10),
        (GIN | OKLAHOMA | {"upcard": "AS"}, 71 + 25),
        (GIN | {"gin_bonus": 20}, 71 + 20),
        (GIN | {"rules": {"Gin_Bonus": 20, "hand_size": 10}}, 71 + 20),
    ],
)
def test_a_showdown_is_scored_under_its_house_rules(position, score):
    assert answer("gin", position)["score"] == score


@pytest.mark.parametrize(
    ("more", "fault"),
    [
        (
            OKLAHOMA | {"upcard": "7S"},
            "7 deadwood or less under Oklahoma with the upcard 7S, not 8",
        ),
        (OKLAHOMA | {"upcard": "AS", "loose": "AH"}, "0 deadwood or less"),
        (OKLAHOMA, "as `upcard`"),
        (OKLAHOMA | {"upcard": "8S TS"}, "one card"),
        (OKLAHOMA | {"upcard": "8S", "limit": 10}, "Leave `limit` out"),
        ({"upcard": "7S"}, "'upcard' only under Oklahoma"),
        ({"limit": 7}, "7 deadwood or less, not 8"),
        ({"rules": {"knocking": False}}, "knocking off"),
        ({"rules": {"hand_size": 7}}, "is 7, but the hands hold 10"),
        ({"limit": 9, "rules": {"limit": 7}}, "limit is given twice"),
        ({"rules": "oklahoma"}, "house rules by name"),
    ],
)
def test_a_showdown_that_may_break_the_rules_is_refused(more, fault):
    with pytest.raises(InputError, match=fault):
        answer("gin", KNOCK | more)


@pytest.mark.parametrize(
    ("game", "position", "named"),
    [
        ("gin", KNOCK | {"hand": "AS"}, "key 'hand'"),
        ("gin", KNOCK | {"rules": {"target": 50}}, "house rule 'target'"),
        ("gin", {"hand": "AS", "melds": MELDS}, "key 'melds'"),
        ("gin", {"hand": "AS"} | OKLAHOMA, "house rule 'oklahoma'"),
        ("ninecard", {"hand": "AS", "top": "2S"}, "key 'top'"),
        ("ninecard", {"hand": "AS", "rules": {"limit": 5}}, "house rule 'limit'"),
        ("dix", DEAL | {"trump": "H"}, "key 'trump'"),
        ("dix", ENDING | {"totals_before": [0, 0]}, "key 'totals_before'"),
        ("dix", {"hand": DEAL["hands"][0], "trick": "5D"}, "key 'trick'"),
        ("klaverjas", OWN | {"trick": "7C", "leader": 1}, "key 'leader'"),
        ("klaverjas", OWN | {"ask": "West has AH", "signallers": []}, "key 'signallers'"),
        ("klaverjas", OWN | {"rules": {"trump": "random"}}, "house rule 'trump'"),
        ("klaverjas", {"hands": ["7C", "8C", "9C", "TC"], "trump": "H", "seat": 1}, "key 'seat'"),
        ("morris", {"turns": [], "rules": {"opening": 2}}, "house rule 'opening'"),
    ],
)
def test_what_another_question_uses_is_refused(game, position, named):
    with pytest.raises(InputError, match=f"does not use the {named}.* It takes "):
        answer(game, position)


@pytest.mark.parametrize("game", GAMES)
def test_every_game_refuses_a_strange_key(game):
    for position in CONTRACTS[game].POSITIONS:
        for more in ({"weather": 1}, {"rules": {"weather": 1}}):
            with pytest.raises(InputError, match="'weather'"):
                knocklab.analyze(game, position | more)
    for position in CONTRACTS[game].OWN_POSITIONS:
        with pytest.raises(InputError, match="Advice does not use the key 'weather'"):
            knocklab.advise(game, position | {"weather": 1})


def test_a_key_beside_a_wrapped_position_is_refused():
    assert answer("gin", {"position": KNOCK, "expect": {}})["score"] == 71 - 8
    with pytest.raises(InputError, match="'rules' is not read beside `position`"):
        answer("gin", {"position": KNOCK} | OKLAHOMA)


def test_a_refusal_says_what_the_question_takes(cli):
    ran = cli("analyze ninecard", stdin=json.dumps({"hand": "AS", "ace": "both"}).encode())
    assert (ran.code, ran.out) == (2, "")
    assert "'ace'. Did you mean 'aces'? It takes hand, and the house rule aces." in ran.err


def test_the_target_of_dix_says_when_defenders_stop_scoring():
    """Clubs are trumps. West takes the first trick, with the ace and three fives: 25 points."""
    tricks = [
        "5C AC 5H 5S",
        "5D 6H 6S AD",
        "6C 6D 7H 7S",
        "7C 7D 8H 8S",
        "8C 8D 9H 9S",
        "9C 9D TH TS",
    ]
    tricks += ["TC TD JH JS", "JC JD QH QS", "QC QD KH KS", "KC KD AH AS"]
    hands = ["5C 6C 7C 8C 9C TC JC QC KC AD", "AC 5D 6D 7D 8D 9D TD JD QD KD", *DEAL["hands"][2:]]
    deal = DEAL | {"hands": hands, "cards": " ".join(tricks), "totals_before": [0, 400]}
    assert answer("dix", deal)["totals"] == [75, 400]
    assert answer("dix", deal | {"rules": {"target": 1000}})["totals"] == [75, 425]


def test_morris_takes_its_house_rules_under_rules():
    three = {"white": "a1 a7 g1", "black": "d1 a4 d7 g4", "perft": 0}
    assert len(answer("morris", three)["legal"]) == 3 * (24 - 7)
    assert answer("morris", three | {"rules": {"flying": False}})["legal"] == []
