import json

import pytest

from knocklab.games.dix.notation import analyze
from knocklab.games.dix.rules import MAX_DEALS
from knocklab.model.errors import InputError
from knocklab.play.table.stepping import Table
from tests.engine.games.dix import plain
from tests.support import check_cases, experiment, played

SUITS = [plain.DECK[first : first + 10] for first in range(0, 40, 10)]  # a suit a seat
IN_TURN = [card for trick in zip(*SUITS, strict=True) for card in trick]
DEAL = {"hands": SUITS, "bids": [50, 0, 0, 0], "cards": IN_TURN}
ENDING = {"hands": [["5C"], ["6C"], ["7C"], ["8C"]], "trump": "H", "leader": 0}
OWN = {"hand": SUITS[0]}


def test_the_shared_deals(cli):
    check_cases(cli, "dix", "dix/deals.jsonl")


@pytest.mark.parametrize(
    ("bid", "before", "after"), [(50, [0, 0], [100, 0]), (105, [-50, 450], [450, 450])]
)
def test_a_hand_of_ten_trumps_takes_everything(bid, before, after):
    answer = analyze({**DEAL, "bids": [bid, 0, 0, 0], "totals_before": before})
    assert answer == {"declarer": 0, "contract": bid, "points": [100, 0], "totals": after}


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ({}, "needs hands"),
        ({**ENDING, "hands": [["5C"], ["5C"], ["7C"], ["8C"]]}, "5C appears twice"),
        ({**ENDING, "trick": ["6C"]}, "6C appears twice"),
        ({**ENDING, "hands": [["5C", "5D"], ["6C"], ["7C"], ["8C"]]}, "Uneven hands"),
        ({**ENDING, "hands": [["5C"], ["6C"]]}, "four hands"),
        ({**ENDING, "hands": [1, 2, 3, 4]}, "must be a list"),
        ({**ENDING, "hands": [["2C"], ["6C"], ["7C"], ["8C"]]}, "not a card"),
        ({**ENDING, "trump": "X"}, "Unknown trump"),
        ({**ENDING, "leader": 4}, "Unknown seat '4'"),
        ({**ENDING, "model": "simple"}, "has no trump"),
        (
            {**ENDING, "hands": ["5C", "6H", "7C 7D", "8C 8D"], "trick": ["5H", "6D"]},
            "Revoke: West plays 6D but holds 6H",
        ),
        ({**DEAL, "bids": [50, 50]}, "West cannot bid 50"),
        ({**DEAL, "bids": [[1, 50]]}, "out of turn"),
        ({**DEAL, "bids": [0, 0, 0, 50]}, "after the third pass"),
        ({**DEAL, "bids": [50]}, "before the bidding is over"),
        ({**DEAL, "cards": IN_TURN[1:]}, "does not hold 5D"),
        ({**DEAL, "cards": IN_TURN[:8]}, "40 cards, not 8"),
        ({**DEAL, "totals_before": [0]}, "two numbers"),
        ({"hand": SUITS[0][1:]}, "must hold 10 cards by now, not 9"),
        (
            {"hand": "AC KC QC JC TC 9C 8C 7C 5S", "bids": "50 0 0 0", "cards": "6C 5D 6D 7D"},
            "no deal",
        ),
        (
            {**OWN, "bids": "0 50 0 0", "cards": "5D 5H 6D 5S 7D 8D"},
            "Revoke: South did not follow diamonds",
        ),
    ],
)
def test_an_impossible_position_is_refused_by_name(position, fault):
    with pytest.raises(InputError, match=fault):
        analyze(position)


def test_a_refusal_reaches_the_command_line(cli):
    ran = cli("analyze dix", stdin=json.dumps({**ENDING, "leader": "nord"}).encode())
    assert (ran.code, ran.out) == (2, "")
    assert "Unknown seat 'nord'. Did you mean 'north'?" in ran.err


def test_random_games_follow_the_plain_rules():
    for game in range(6):
        table = Table(experiment("random", "random", game="dix", games=12), deal=game)
        while True:
            assert table.seat == table.round % 4
            while table.seat is not None:
                view = table.view()
                if not view.bidding:
                    assert list(table.legal()) == plain.legal(view.hand, view.trick)
                table.play()
            view, taken = table.view(0), [(0, 0)]
            for first in range(0, 40, 4):
                seats, trick = zip(*view.played[first : first + 4], strict=True)
                team = seats[plain.winning_place(trick, view.played[0][1][1])] % 2
                taken.append(
                    tuple(taken[-1][t] + plain.points(trick) * (t == team) for t in (0, 1))
                )
            assert view.points_by_trick == taken
            if table.game_over:
                break
            table.next_round()


def test_cards_are_dealt_evenly():
    spec, held = experiment("lowest", "lowest", game="dix"), dict.fromkeys(plain.DECK, 0)
    for deal in range(200):
        hand = Table(spec, deal=deal).view(deal % 4).hand
        assert len(hand) == 10
        for card in hand:
            held[card] += 1
    assert 25 < min(held.values()) <= max(held.values()) < 75  # 50 ± 4 standard deviations


def test_a_game_between_overbidders_ends():
    row = played("rules:daring=50", "rules:daring=50", game="dix", games=20).matchups.iloc[0]
    assert 20 * MAX_DEALS / 2 < row["rounds"] <= 20 * MAX_DEALS


def test_the_measures_add_up():
    result = played("rules", "highest", game="dix", rounds=2000)
    curve = result.curve()
    assert curve[curve["turn"] == 10]["mean"].sum() == pytest.approx(100)
    assert result.measure("declared")["mean"].sum() == pytest.approx(1)
    assert result.measure("made_by_bid")["count"].sum() == 2000
