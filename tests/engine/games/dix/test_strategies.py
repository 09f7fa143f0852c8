import numpy as np
import pytest

from knocklab.games.dix.notation import analyze, beliefs, read_position
from knocklab.games.dix.positions import HARD_EVIDENCE, new_state
from knocklab.games.dix.rules import DECK
from knocklab.games.dix.sampling import imagine
from knocklab.games.dix.solver.values import card_values, ending_of
from knocklab.kernel.records import STREAM
from knocklab.kit.cards import members
from knocklab.play.table.advice import think
from knocklab.play.table.rehearsals import assumed_at
from knocklab.play.table.stepping import Table, whole_state
from knocklab_dashboard.games.dix.calibration import Calibration
from tests.engine.games.dix import plain
from tests.support import experiment, played

HAND = "5C 6C 7C 5D 6D 7D 5H 6H 5S 6S"


@pytest.mark.parametrize(("name", "best"), [("highest", max), ("lowest", min)])
def test_the_simple_strategies_pass_and_play_by_rank(name, best):
    table = Table(experiment(name, name, game="dix"))
    assert [table.play().action for _ in range(3)] == ["pass"] * 3
    while table.seat is not None:
        ranks = [plain.RANKS.index(card[0]) for card in table.legal()]
        assert plain.RANKS.index(table.play().action[0]) == best(ranks)


@pytest.mark.parametrize(
    ("better", "worse", "rounds"),
    [("rules", "highest", 2000), ("rules", "lowest", 2000), ("champion:depth=2", "rules", 600)],
)
def test_the_better_strategy_wins(better, worse, rounds):
    assert played(better, worse, game="dix", rounds=rounds).matchups["low"][0] > 0


def test_the_oracle_plays_a_best_card():
    table = Table(experiment("oracle", "oracle", game="dix"), deal=1)
    while table.seat is not None:
        state = whole_state(table)
        seat, action = table.play()
        if state["seen"]["played"] >= 4:
            values = card_values(ending_of(state))
            assert values[DECK.card(action)] == (min if seat % 2 else max)(values.values())


def test_each_unseen_card_starts_at_a_third():
    answer = analyze({"hand": HAND})
    assert answer["worlds"] == 5_550_996_791_340  # 30! / 10!^3
    assert list(answer["beliefs"].values()) == [pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])] * 30


@pytest.mark.parametrize(
    ("evidence", "position", "card", "seat", "direction"),
    [
        ("bid_strength", {"bids": "0 70"}, "AS", 1, 1),
        ("bid_strength", {"bids": "0 0"}, "AS", 1, -1),
        ("trump_length", {"bids": "0 50 0 0", "cards": "8H"}, "9H", 1, 1),
        ("low_play", {"bids": "0 50 0 0", "cards": "KH JH"}, "7H", 2, -1),
        ("low_play", {"bids": "0 50 0 0", "cards": "KH JH"}, "AH", 2, -1),
    ],
)
def test_soft_evidence_shifts_a_belief_by_its_weight(evidence, position, card, seat, direction):
    asked = {"hand": HAND, "seat": 0, **position, **HARD_EVIDENCE}
    none, some, more = (analyze({**asked, evidence: w})["beliefs"][card][seat] for w in (0, 1, 3))
    assert direction * none < direction * some < direction * more
    assert 0 < more < 1


def test_the_true_deal_is_never_ruled_out_and_imagined_worlds_fit_the_view():
    table = Table(experiment("random", "random", game="dix"))
    assumed = assumed_at(experiment("rules", "random", game="dix"), 0, lambda _: None)
    while table.seat is not None:
        state = whole_state(table)
        for card, chances in beliefs(state, table.seat, {}).items():
            assert chances[np.argmax(state["hands"] >> DECK.card(card) & 1)] > 0
        worlds = np.array([state] * 5)
        imagine(worlds, table.seat, assumed, np.zeros(1, STREAM)[0])
        for hands in worlds["hands"]:
            assert hands[table.seat] == state["hands"][table.seat]
            assert hands.sum() == state["hands"].sum()
            assert not (hands & state["seen"]["lacks"]).any()
            assert np.array_equal(np.bitwise_count(hands), np.bitwise_count(state["hands"]))
        table.play()


def test_a_position_is_set_up_for_advice():
    state = new_state()
    read_position({"hand": HAND, "bids": "pass 55 pass pass", "cards": "8H 9H AS"}, state)
    assert state["seat"] == 0
    assert [len(members(hand)) for hand in state["hands"].tolist()] == [10, 9, 9, 9]
    assert not any(card[1] == "H" for card in DECK.names(int(state["hands"][3])))


def test_beliefs_about_club_players_are_near_the_truth():
    think(calibration := Calibration(["rules", "rules"], 20))
    rows = calibration.rows(20)
    assert np.average(abs(rows["belief"] - rows["mean"]), weights=rows["count"]) < 0.05
