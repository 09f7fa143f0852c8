import json
from itertools import combinations

import pytest

from knocklab.games.klaverjas.deck import DECK, promoted, roem_of, worth
from knocklab.games.klaverjas.notation import analyze, read_action, why_illegal
from knocklab.games.klaverjas.positions import read_turn
from knocklab.games.tricks.reading import SUIT_SETS
from knocklab.model.errors import InputError
from knocklab.play.table.stepping import Table
from tests.engine.games.klaverjas import plain
from tests.engine.games.klaverjas.deals import VARIANTS, random_deal
from tests.engine.games.klaverjas.plain import BY_SUIT
from tests.support import check_cases, experiment, played

TURN = {"trump": "H", "trick": "7S 9H", "hand": "JH 8H AC"}
OWN = {"trump": "H", "hand": "JH 8H AS TS 7S KD 9C", "cards": "AC 7C QC 8C"}


@pytest.mark.parametrize("name", ["legal", "tricks"])
def test_the_shared_cases(cli, name):
    check_cases(cli, "klaverjas", f"klaverjas/{name}.jsonl")


def test_the_points_and_roem_of_every_trick_with_a_chance_of_roem():
    trump = SUIT_SETS["diamonds"]
    tricks = [*combinations(BY_SUIT[1] + BY_SUIT[3] + ["AC", "7H"], 4), *zip(*BY_SUIT, strict=True)]
    for trick in tricks:
        cards = promoted(DECK.cards(trick), trump)
        assert roem_of(cards, trump) == plain.roem(trick, "D"), trick
        assert worth(cards) == plain.points(trick, "D"), trick


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("trump", ["choose", "random"])
def test_matches_follow_the_plain_rules(variant, trump):
    rules, endings = {"variant": variant, "trump": trump}, set()
    table = Table(experiment("rules", "random", game="klaverjas", games=2, rules=rules), deal=3)
    totals = [0, 0]
    for deal in range(16):
        assert (table.seat, table.game_over) == (deal % 4, False)
        assert (table.legal() == tuple(SUIT_SETS)) == (trump == "choose")
        while table.seat is not None:
            view = table.view()
            if view.trump:
                assert set(table.legal()) == plain.legal(view.hand, view.trick, view.trump, variant)
            table.play()
        view = table.view(0)
        players, cards = zip(*view.played, strict=True)
        plain_players, winner, _, tally = plain.played_through(cards, deal % 4, view.trump)
        scores = plain.scores(tally, winner, deal % 4)
        assert (list(players), list(view.totals)) == (plain_players, totals)
        assert table.payoffs[0] == scores[0] - scores[1]
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        endings.add(scores[deal % 2] == 0)
        if deal < 15:
            table.next_round()
    assert table.game_over
    assert endings == {True, False}


def test_played_deals_score_as_the_plain_rules_say():
    ties = 0
    for seed in range(500):
        deal = random_deal(seed, 32)
        _, winner, _, tally = plain.played_through(deal["cards"], deal["leader"], deal["trump"])
        answer = analyze(deal)
        assert answer["scores"] == plain.scores(tally, winner, deal["leader"])
        if len({sum(pair) for pair in zip(answer["points"], answer["roem"], strict=True)}) == 1:
            ties += 1
            assert answer["nat"]
    assert ties


@pytest.mark.parametrize(("trump", "scores"), [("C", [162 + 900 + 100, 0]), ("D", [0, 162 + 900])])
def test_pit_is_for_the_makers_alone(trump, scores):
    """Each holds one suit, and every trick is four of a kind."""
    tricks = [list(trick) for trick in zip(*BY_SUIT, strict=True)]
    if trump == "D":
        tricks[1:] = [trick[1:] + trick[:1] for trick in tricks[1:]]
    cards = [card for trick in tricks for card in trick]
    answer = analyze({"hands": BY_SUIT, "trump": trump, "cards": cards})
    assert (answer["scores"], answer["pit"], answer["nat"]) == (scores, trump == "C", trump == "D")


def test_input_as_people_type_it():
    typed = {"variant": "Amsterdam", "trump": "♥", "trick": "10s, 9♥", "hand": ["jh", "10H", "a♣"]}
    assert sorted(analyze(typed)["legal"]) == ["JH"]
    table = Table(experiment("rules", "rules", game="klaverjas"))
    assert {table.copy().play(text).action for text in ("h", "♥", " Hearts")} == {"hearts"}


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ({}, "needs a trick"),
        ({**TURN, "varient": "amsterdam"}, "Did you mean 'variant'"),
        ({**TURN, "variant": "utrecht"}, "Unknown variant"),
        ({**TURN, "trump": None}, "needs a trump"),
        ({**TURN, "trump": "X"}, "Unknown trump"),
        ({**TURN, "hand": "JH 6H"}, "'6H' is not a card"),
        ({**TURN, "hand": "9H"}, "9H appears twice"),
        ({**TURN, "hand": []}, "1 to 8 cards"),
        ({**TURN, "hand": 7}, "must be a list"),
        ({**TURN, "trick": "7S 8S 9S TS"}, "at most three"),
        ({"trump": "H", "trick": "7S"}, "four cards, not 1"),
        ({"trump": "H", "hands": ["7C", "8C", "9C", "TC JC"]}, "Uneven hands"),
        ({"trump": "H", "hands": ["7C", "8C 7H", "9C", "TC"], "trick": "7S"}, "Uneven hands"),
        (
            {"trump": "D", "hands": BY_SUIT, "cards": "7D"},
            "South's turn, but South does not hold 7D",
        ),
        (
            {"trump": "H", "hands": ["7C", "JH", "8C 9C", "TC QC"], "trick": "9H 8H"},
            "Revoke: West plays 8H but holds JH",
        ),
        ({**OWN, "hand": "JH 8H"}, "South must hold 7 cards by now, not 2"),
        ({**OWN, "cards": "AC 7D QC 8C AD 7H"}, "Revoke: West plays 7D but holds 7H"),
        ({**OWN, "cards": "AC 7H", "seat": "west"}, "Revoke: West plays 7H but holds 9C"),
        ({**OWN, "cards": "AC 7D 8D 9D"}, "no deal of the unseen cards"),
        ({**OWN, "seat": 4}, "Unknown seat"),
        ({**OWN, "ask": "does West know that North has no hearts"}, "Does South know that"),
        ({**OWN, "ask": "who wins?"}, "Cannot read 'who wins'"),
        ({**OWN, "ask": "South knows " * 7 + "West has AH"}, "6 levels deep"),
    ],
)
def test_an_impossible_position_is_refused_by_name(position, fault):
    with pytest.raises(InputError, match=fault):
        analyze(position)


@pytest.mark.parametrize(
    ("trick", "hand", "action", "cause"),
    [
        ("7S", "8S JH", "JH", "must follow suit"),
        ("7H", "8S JH", "8S", "must follow suit"),
        ("7S", "8C JH", "8C", "must trump"),
        ("7S 9H", "8H JH", "8H", "under-trump"),
        ("7S", "8S JH", "AC", "is not in the hand"),
        ("7S", "8S JH", "clubs", "known already"),
    ],
)
def test_an_illegal_card_has_its_cause(trick, hand, action, cause):
    state, state["seen"]["hand"] = read_turn({"trump": "H", "trick": trick, "hand": hand})
    assert cause in why_illegal(state["seen"], read_action(action))


def test_a_whole_answer_reaches_the_command_line(cli):
    position = {**OWN, "cards": "TC 7C QC 8C"}
    answer = cli("analyze klaverjas", stdin=json.dumps(position).encode()).json
    assert (answer["worlds"], answer["hints"][0]["top"]) == (399_072_960, "AC")  # 21! / 7!^3


def test_the_measures_add_up():
    result = played("rules", "random", game="klaverjas", rounds=2000)
    curve, roem = result.curve(), result.measure("roem")["mean"].sum()
    assert curve[curve["turn"] == 8]["mean"].sum() == pytest.approx(162 + roem)
    assert result.measure("nat")["count"].sum() == 2000
