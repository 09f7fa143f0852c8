from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, strategies as st

import knocklab
from knocklab.games.gin.showdown import SHOWDOWN, lay_down
from knocklab.games.rummy.melds import DECK
from knocklab.kernel.records import STREAM
from knocklab.play.table.stepping import Table
from tests.engine.games.gin import plain
from tests.engine.games.ninecard.plain import CARDS, deadwood, is_meld, value
from tests.support import check_cases, experiment, played, shared


def referee(spec, deal):
    """Follows one round by the rules, and holds the table and `simple` to them at every step."""
    table = Table(spec, deal=deal)
    rules, top = table.view().rules, table.view().top
    hands, pairs = [set(table.view(seat).hand) for seat in range(2)], ([], [])
    assert [len(hand) for hand in hands] == [rules["hand_size"]] * 2
    stock, seen = 51 - 2 * rules["hand_size"], {*hands[0], *hands[1], top}
    limit = rules["limit"] if not rules["oklahoma"] else 0 if top[0] == "A" else value(top)

    def act(seat, legal):
        view = table.view()
        assert (table.seat, set(view.hand), view.stock_left) == (seat, hands[seat], stock)
        assert sorted(table.legal()) == sorted(legal)
        action = table.play().action
        assert action in legal
        if spec.sides[seat].strategy == "simple" and "pile" in legal:
            assert (action == "pile") == plain.simple_takes(hands[seat], top)
        return action

    seat = next((seat for seat in range(2) if act(seat, {"pile", "pass"}) == "pile"), None)
    seat, draw = (0, act(0, {"stock"})) if seat is None else (seat, "pile")
    for turn in range(1, 201):
        hand, view = hands[seat], table.view()
        [drawn] = set(view.hand) - hand
        assert drawn == top if draw == "pile" else drawn not in seen
        stock -= draw == "stock"
        seen.add(drawn)
        hand.add(drawn)
        left = {card: deadwood(hand - {card}) for card in hand if card != top}
        assert (view.table_turn, view.own_turn) == (turn, (turn + 1) // 2)
        assert view.deadwood == left[view.knock_discard] == min(left.values())
        knocks = {
            "knock" if card == view.knock_discard else f"knock {card}": card
            for card in left
            if left[card] <= limit and rules["knocking"]
        }
        action = act(seat, {*left, *knocks})
        top = knocks.get(action, action)
        if spec.sides[seat].strategy == "simple":
            assert top in plain.simple_discards(hand, drawn, draw == "pile", pairs[seat])
            knock = min(spec.sides[seat].parameters["knock"], limit)
            assert (action in knocks) == (left[top] <= knock and rules["knocking"])
        pairs[seat].append({drawn, top})
        hand.remove(top)
        if action in knocks:
            assert table.payoffs[seat] == -table.payoffs[1 - seat]
            assert table.payoffs[seat] in plain.scores(hand, hands[1 - seat], rules)
            return table.view(0).showdown.outcome
        if stock == 2:
            break
        seat = 1 - seat
        draw = act(seat, {"stock", "pile"}) if turn < 200 else None
    assert table.payoffs == (0, 0)
    return "dead"


@pytest.mark.parametrize(
    ("strategies", "rules", "endings"),
    [
        ("simple simple:knock=0", {}, {"knock", "gin", "undercut"}),
        ("simple simple:knock=0", {"gin_bonus": 20, "undercut_bonus": 10}, {"gin", "undercut"}),
        ("simple:knock=5 simple", {"oklahoma": True, "layoffs": False}, {"knock"}),
        ("random simple:knock=30", {"limit": 30, "hand_size": 7}, {"knock"}),
        ("simple simple", {"limit": 0, "hand_size": 8}, {"gin"}),
        ("simple random", {"knocking": False, "hand_size": 9}, {"dead"}),
    ],
)
def test_rounds_follow_the_rules(strategies, rules, endings):
    spec = experiment(*strategies.split(), game="gin", rules=rules)
    assert endings <= {referee(spec, deal) for deal in range(4 if "dead" in endings else 20)}


def test_simple_repeats_no_pair_of_draw_and_discard():
    """The opponent hands back whatever it can, which tempts `simple` to go round in circles."""
    spec, held_back = experiment("simple:knock=0", "simple", game="gin"), 0
    for deal in range(150):
        table, pairs, thrown = Table(spec, deal=deal), [], []
        while table.seat is not None and len(table.moves) < 70:
            view, legal = table.view(), table.legal()
            if table.seat == 1:
                table.play(next(each for each in ("pile", *thrown, legal[0]) if each in legal))
            elif view.must_discard:
                [drawn] = set(view.hand) - set(table.earlier_view(0).hand)
                table.play()
                [card] = set(view.hand) - set(table.view(0).hand)
                if view.barred:
                    assert card in plain.simple_discards(set(view.hand), drawn, True, pairs)
                    held_back += view.knock_discard in view.swapped
                pairs.append({drawn, card})
                thrown.append(card)
            else:
                table.play()
    assert held_back


def test_showdown_cases(cli):
    check_cases(cli, "gin", "gin/showdowns.jsonl")


@given(st.permutations([card for card in CARDS if card[0] in "A234567"]))
def test_a_showdown_equals_the_plain_twin_and_accounts_for_every_card(cards):
    mine, defender = knocklab.analyze("gin", {"hand": cards[:10]}).iloc[0], cards[10:20]
    assume(mine["deadwood"] <= 30)
    position = {"melds": mine["melds"], "loose": mine["loose"], "defender": defender}
    answer = knocklab.analyze("gin", position | {"rules": {"limit": 30}}).iloc[0]
    rules = {"gin_bonus": 25, "undercut_bonus": 25, "layoffs": True}
    assert answer["score"] == plain.score(mine["melds"], mine["loose"], defender, rules)
    assert all(is_meld(a + b) for a, b in zip(answer["melds"], answer["laid_off"], strict=True))
    parts = [*answer["laid_off"], *answer["defender_melds"], answer["defender_loose"]]
    assert sorted(card for part in parts for card in part) == sorted(defender)
    assert sum(map(value, answer["defender_loose"])) == answer["defender_deadwood"]


def test_equal_arrangements_are_drawn_by_lot():
    shown, chance, sets = np.zeros(1, SHOWDOWN)[0], np.zeros(1, STREAM)[0], Counter()
    for _ in range(2000):
        lay_down(shown, DECK.cards("2C 3C 4C 3D 3H 9S TS JS QS KS"), chance)
        sets[DECK.names(int(shown["sets"]))] += 1
    assert set(sets) == {(), ("3C", "3D", "3H")}
    assert 900 < sets[()] < 1100


def test_matchups_of_the_contests_arbiter():
    for case in pd.read_csv(shared("cases/gin/matchups.csv")).itertuples():
        result = played(case.first, case.second, game="gin", games=case.games)
        ours = result.matchups.iloc[0]
        assert abs(ours["mean"] - case.mean) < 4 * np.hypot(ours["stderr"], case.stderr)
        for share, theirs, count in [
            (ours["game_win_rate"], case.game_win_rate, case.games),
            (ours["win_rate"], case.win_rate, ours["rounds"]),
            (result.measure("dead")["mean"][0], case.dead, ours["rounds"]),
        ]:
            assert abs(share - theirs) < 4 * np.sqrt(2 * theirs * (1 - theirs) / count)


def test_only_winners_score_and_a_dead_round_keeps_its_starter():
    dead = 0
    for deal in range(12):
        table = knocklab.table("gin", "simple:knock=0", "random", deal=deal, whole_game=True)
        totals, starter = [0, 0], 0
        while True:
            assert (table.seat, table.view().totals) == (starter, tuple(totals))
            while table.seat is not None:
                wants_none = table.round == 1 and table.view().must_discard
                table.play(table.view().knock_discard if wants_none else None)
            totals = [old + max(gain, 0) for old, gain in zip(totals, table.payoffs, strict=True)]
            dead += not any(table.payoffs)
            starter ^= any(table.payoffs)
            assert table.game_over == (max(totals) >= 100)
            if table.game_over:
                break
            table.next_round()
    assert dead


def test_a_game_in_which_nobody_knocks_is_abandoned():
    result = played("simple", "simple", game="gin", games=2, rules={"knocking": False})
    assert result.matchups[["rounds", "game_win_rate"]].values.tolist() == [[400, 0]]
    assert result.measure("abandoned")["count"].tolist() == [2]


def test_refusals_say_why():
    table = knocklab.table("gin", "simple", "simple")
    upcard = table.view().top
    for action, cause in [("stock", "take it or pass"), ("knock", "begins with a draw")]:
        with pytest.raises(knocklab.InputError, match=cause):
            table.play(action)
    table.play("pile")
    for action, cause in [(upcard, "may not go back"), ("knock", "the limit is 10")]:
        with pytest.raises(knocklab.InputError, match=cause):
            table.play(action)
