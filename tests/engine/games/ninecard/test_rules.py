from collections import Counter

import pytest
from scipy.stats import chisquare

import knocklab
from knocklab.games.ninecard.positions import read_position
from knocklab.kernel.records import DEFER
from knocklab.play.table.advice import advise
from knocklab.play.table.stepping import Table
from tests.contract.harness import stepped
from tests.engine.games.ninecard import plain
from tests.support import experiment, played


def referee(spec, deal, rotation):
    """Follows one round by the rules, and holds the table to them at every step."""
    table, players = Table(spec, 0, deal, rotation), len(spec.sides)
    rules = table.view().rules
    hands = [set(table.view(seat).hand) for seat in range(players)]
    top = table.view().top
    stock = dealt = 52 - players * rules["hand_size"] - rules["upcard"]
    assert [len(hand) for hand in hands] == [rules["hand_size"]] * players
    assert (top is not None) == rules["upcard"]
    knocker, seen = None, set().union(*hands) | {top}

    def act(seat, legal):
        view = table.view()
        assert (table.seat, set(table.legal()), set(view.hand)) == (seat, legal, hands[seat])
        assert (view.stock_left, view.knocker) == (stock, knocker)
        assert (view.table_turn, view.own_turn) == (turn, (turn - 1) // players + 1)
        side, action = spec.sides[(seat - rotation) % players], table.play().action
        assert action in legal
        if side.strategy not in ("random", "thumb", "champion") and rules["knocking"]:
            assert action in plain.choices(view, side.parameters, dealt)
        return action

    for turn in range(1, 201):
        seat = (turn - 1) % players
        held = plain.deadwood(hands[seat], rules["aces"])
        assert table.view().deadwood == held
        may_knock = knocker is None and rules["knocking"] and held <= rules["limit"]
        action = act(seat, {"stock", *["pile"] * bool(top), *["knock"] * may_knock})
        if action == "knock":
            knocker = seat
        else:
            [card] = set(table.view(seat).hand) - hands[seat]
            assert card == top if action == "pile" else card not in seen
            stock -= action == "stock"
            seen.add(card)
            hands[seat].add(card)
            top = act(seat, set(hands[seat]))
            hands[seat].remove(top)
        if stock == 0 or (seat + 1) % players == knocker:
            break
        if knocker is not None and not rules["last_turn"]:
            break
    assert table.seat is None
    settler, bonus = (seat, 0) if knocker is None else (knocker, rules["bonus"])
    assert table.payoffs == plain.payoffs(hands, settler, rules["penalty"], bonus, rules["aces"])
    return "knock" if knocker is not None else "stock" if stock == 0 else "limit"


@pytest.mark.parametrize(
    ("strategies", "rules", "ending"),
    [
        ("conservative aggressive", {}, "knock"),
        ("dynamic dynamic:clock=own aggressive:until=5", {"penalty": 10}, "knock"),
        (
            "marathoner:discard=best conservative:draw=stock",
            {"upcard": True, "hand_size": 7},
            "knock",
        ),
        ("aggressive:knock=0 marathoner random dynamic:knock=5", {"penalty": 7}, "stock"),
        ("conservative " * 5, {"hand_size": 10, "upcard": True}, "stock"),
        ("random random", {"knocking": False}, "stock"),
        ("marathoner:draw=pile marathoner:draw=pile", {}, "limit"),
        ("marathoner:discard=best aggressive:knock=5 marathoner", {"aces": "both"}, "knock"),
        ("conservative dynamic random", {"last_turn": False, "penalty": 5}, "knock"),
        ("marathoner marathoner:discard=best", {"bonus": 25, "hand_size": 7}, "knock"),
        ("conservative:knock=60 random dynamic", {"limit": 15}, "knock"),
        ("champion thumb", {"aces": "both", "last_turn": False, "bonus": 9, "limit": 3}, "knock"),
    ],
)
def test_rounds_follow_the_rules_and_the_decisions(strategies, rules, ending):
    spec = experiment(*strategies.split(), rules=rules)
    deals = range(3 if ending == "limit" else 30)
    assert ending in {referee(spec, deal, deal % spec.rotations) for deal in deals}


def test_the_scoring_example_of_the_rules():
    hands = [["3C", "TD"], ["8C", "KD"], ["TC", "JD"]]
    assert plain.payoffs(hands, knocker=0, penalty=0) == (12, -5, -7)


@pytest.mark.parametrize("strategy", ["conservative", "thumb", "champion"])
def test_strategies_and_advice_see_a_run_above_the_king(strategy):
    position = {"hand": "QS KS 2H 3H 4H 7C 7D 7H JD", "top": "AS", "turn": 9}
    spec = experiment(strategy, strategy, rules={"aces": "both", "limit": 5})
    simulation, _ = next(stepped(spec, 1))
    read_position(position, simulation.table["state"])
    advice = advise(spec, simulation.table["state"].copy(), samples=50)
    assert advice["action"].tolist() == ["pile", "stock"]  # a knock with 30 is over the limit
    for _ in range(2):
        simulation.advance(DEFER)
    assert [move.action for move in simulation.game.history(simulation.table)] == ["pile", "JD"]


def test_a_game_ends_when_one_player_leads_at_the_target():
    ties = 0
    for deal in range(150):
        table = knocklab.table(
            "ninecard",
            *["conservative:knock=60"] * 4,
            deal=deal,
            rules={"target": 5},
            whole_game=True,
        )
        totals = [0] * 4
        while True:
            assert (table.seat, table.view().totals) == (table.round % 4, tuple(totals))
            while table.seat is not None:
                table.play()
            totals = [total + gain for total, gain in zip(totals, table.payoffs, strict=True)]
            tied = totals.count(max(totals)) > 1
            ties += tied and max(totals) >= 5
            assert table.game_over == (max(totals) >= 5 and not tied)
            if table.game_over:
                break
            table.next_round()
    assert ties


def test_rounds_cut_off_at_the_turn_limit_are_reported():
    result = played("conservative:draw=pile", "conservative:draw=pile", rules={"knocking": False})
    assert result.measure("turn_limit")["mean"].tolist() == [1]
    assert result.matchups["turns"].tolist() == [200]


def test_knock_figures_equal_a_count_by_hand():
    spec = experiment("conservative:knock=45", "dynamic", rounds=200)
    turns, failed = Counter(), 0
    for deal in range(spec.deals):
        for rotation in range(2):
            table = Table(spec, 0, deal, rotation)
            while table.seat is not None:
                turn = table.view().table_turn
                if table.play() == (rotation, "knock"):
                    turns[turn] += 1
            failed += table.view(0).knocker == rotation and table.payoffs[rotation] < 0
    result = played("conservative:knock=45", "dynamic", rounds=200)
    spread = result.measure("knock_spread").query("side == 0")
    assert dict(zip(spread["bucket"], spread["count"], strict=True)) == turns
    assert result.measure("knocked")["mean"][0] == turns.total() / 200
    assert result.measure("failed_knock")["mean"][0] == failed / turns.total()


def test_random_takes_each_legal_action_equally_often():
    spec = experiment("random", "random", rules={"upcard": True})
    first, discards = Counter(), Counter()
    for deal in range(1500):
        table = Table(spec, deal=deal)
        first[table.play().action] += 1
        if table.view().must_discard:
            discards[table.legal().index(table.play().action)] += 1
    assert (len(first), len(discards)) == (3, 10)
    assert chisquare(list(first.values())).pvalue > 0.001
    assert chisquare(list(discards.values())).pvalue > 0.001


def test_an_illegal_action_is_refused_and_changes_nothing():
    table = knocklab.table("ninecard", "conservative", "dynamic")
    before = table.view()
    with pytest.raises(
        knocklab.InputError, match=r"'pile' is not legal here\. Legal: stock, knock"
    ):
        table.play("pile")
    assert table.view() == before
