import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import knocklab
from knocklab.games import GAMES
from knocklab.games.rummy.melds import ALL_CARDS, deadwood
from knocklab.kernel.records import STREAM
from knocklab.kit.cards import members
from knocklab.play.table.advice import state_at
from knocklab.play.table.rehearsals import assumed_at
from knocklab.play.table.stepping import whole_state
from tests.contract.harness import CONTRACTS
from tests.contract.ninecard import material
from tests.engine.games.ninecard.plain import CARDS
from tests.engine.play.calibration import moments, typed
from tests.support import experiment

TABLES = {
    "gin": experiment("thumb", "thumb", game="gin"),
    "oklahoma": experiment(
        "random", "random", game="gin", rules={"oklahoma": True, "hand_size": 7}
    ),
    "ninecard": experiment("conservative", "thumb"),
    "four": experiment("thumb", *["random"] * 3, rules={"upcard": True, "aces": "both"}),
    "no knock": experiment("random", "marathoner:draw=pile", rules={"knocking": False}),
}
HAND = "AS 2S 3S 7H 7D 9C TC KH 4D"
GIN_HAND = "3C 4C 5C 6C 7H 7D 7S AH 2D 2S KD"


def imagined(spec, state, count):
    worlds, seat = np.repeat(np.array([state]), count), int(state["seat"])
    assumed = assumed_at(spec, seat, lambda _: None)
    GAMES[spec.game].imagine(worlds, seat, assumed, np.ones(1, STREAM)[0])
    return worlds


def assert_whole(world, state):
    seen, players = world["seen"], state["seen"]["players"]
    assert material(world) == members(ALL_CARDS)
    assert (np.bitwise_count(world["hands"]) == np.bitwise_count(state["hands"])).all()
    assert world["hands"][state["seat"]] == state["hands"][state["seat"]]
    assert not (seen["taken"] & ~world["hands"]).any()
    for field in ("pile", "taken", "discarded"):
        assert not np.any(state["seen"][field] & ~seen[field])
    for other in set(range(players)) - {state["seat"]}:
        assert world["deadwood"][other] == deadwood(world["hands"][other], seen["high_aces"])


@pytest.mark.parametrize("name", ["gin", "ninecard", "four"])
def test_worlds_keep_what_the_seat_knows_and_use_nothing_else(name):
    spec, lots = TABLES[name], random.Random(1)
    rules = GAMES[spec.game].rules
    for table in moments(spec, 3):
        states, seat = np.array([whole_state(table)] * 2), table.seat
        CONTRACTS[spec.game].shuffle_hidden(states[1], seat, lots)
        states[1]["dealt_deadwood"][(seat + 1) % spec.rotations] = 99
        worlds, twins = (imagined(spec, state, 2) for state in states)
        assert (worlds == twins).all()
        assert worlds[0]["chance"] != worlds[1]["chance"]
        assert_whole(worlds[0], states[0])
        assert rules.observe(worlds[0], seat) == rules.observe(states[0], seat)


@pytest.mark.parametrize("name", TABLES)
def test_every_position_that_play_reaches_is_accepted_however_it_is_typed(name):
    spec = TABLES[name]
    game = GAMES[spec.game]
    for deal in range(12):
        for table in moments(spec, deal):
            for position in typed(table).values():
                for turn in ({}, {"turn": None}) if table.view().table_turn > 1 else ({},):
                    state = state_at(spec, position | turn)
                    view = game.notation.readable_view(game.rules.observe(state, 0))
                    assert (view.hand, view.deadwood) == (table.view().hand, table.view().deadwood)


@settings(max_examples=40)
@given(
    st.sampled_from(["gin", "ninecard"]),
    st.permutations(CARDS),
    st.tuples(st.integers(0, 25), st.integers(0, 8), st.integers(0, 9)),
    st.sampled_from([None, 1, 2, 5, 40, 200]),
    st.sampled_from(["draw", "drew", "took"]),
)
def test_a_typed_position_is_a_whole_deck_or_is_refused(name, cards, sizes, turn, moment):
    deck, spec = iter(cards), TABLES[name]
    counts = (spec.rules["hand_size"] + (moment != "draw"), 1, *sizes)
    keys = ("hand", "top", "seen", "discarded", "taken")
    position = {
        key: [card for _, card in zip(range(count), deck, strict=False)]
        for key, count in zip(keys, counts, strict=True)
    }
    if moment == "took":
        position |= {"took": cards[0]} if name == "gin" else {"knocked": True}
    try:
        state = state_at(spec, position | {"turn": turn})
    except knocklab.InputError as error:
        if "too early" in str(error) or "used up" in str(error):
            return
        raise
    for world in imagined(spec, state, 3):
        assert_whole(world, state)
        assert world["seen"]["stock_left"] >= (moment == "draw") + 2 * (name == "gin")
        assert turn in (None, world["seen"]["table_turn"])


def test_what_is_left_out_differs_from_guess_to_guess():
    spec = TABLES["gin"]
    seen = imagined(spec, state_at(spec, {"hand": GIN_HAND, "turn": 15}), 100)["seen"]
    assert len(set(seen["pile"])) == 100
    assert len(set(seen["stock_left"])) > 2
    assert len(set(seen["taken"][:, 0])) > 5
    assert (
        len(set(imagined(spec, state_at(spec, {"hand": GIN_HAND}), 100)["seen"]["table_turn"])) > 9
    )


def test_a_knocker_is_imagined_with_a_hand_that_its_strategy_knocks_with():
    for opponent, below in (("conservative", 25), ("conservative:knock=11", 11)):
        spec = experiment("thumb", opponent)
        state = state_at(spec, {"hand": f"{HAND} 8C", "turn": 12, "knocked": "on"})
        assert (imagined(spec, state, 200)["deadwood"][:, 1] < below).mean() > 0.95


def test_a_late_knock_is_not_valued_as_if_the_opponent_held_rubbish():
    position = {"hand": "3C 4C 5C 6C 7H 7D 7S 4H 4D 2S KD", "taken": ["9H", "JD"], "turn": 27}
    knock = knocklab.advise("gin", position, samples=200).set_index("action").loc["knock"]
    assert (knock["high"] < -10, knock["close"]) == (True, False)
    assert "a knock is undercut" in knock["reason"]


def test_a_pile_that_was_copied_without_naming_its_top_is_accepted():
    position = {"hand": "AC 6C 7C 6D 7D 8D 9D 3H 4H 5S 6S", "discarded": "JC KD TH KH 8S 9S"}
    position |= {"seen": "2D TD 9H JH QS KS", "turn": 12}
    assert len(knocklab.advise("gin", position, samples=10)) == 11


def test_advice_takes_the_card_that_makes_gin_and_then_knocks():
    hand = "AS 2S 3S 4S 7C 7D 7H 9C 9D KH"
    first = knocklab.advise("gin", {"hand": hand, "top": "9H", "turn": 9}, samples=100)
    assert first["action"].tolist() == ["pile", "stock"]
    assert first["reason"][0] == "the 9♥\ufe0e makes a meld; it cuts your deadwood from 28 to 0"
    then = knocklab.advise("gin", {"hand": f"{hand} 9H", "took": "9H", "turn": 9}, samples=100)
    assert then["action"][0] == "knock"
    assert "9H" not in then["action"].tolist()


def test_a_discard_is_explained_by_live_outs_and_by_what_they_took():
    position = {"hand": "AS 2S 3S 4C 4D 4H KC KD TH QS", "seen": "KH", "taken": "9H", "turn": 5}
    reasons = knocklab.advise("ninecard", position, samples=2000).set_index("action")["reason"]
    assert reasons.index[0] == "QS"
    assert reasons["KC"].startswith("it keeps 1 live out, not 0")
    assert reasons["TH"] == "they took the 9♥\ufe0e, so the 10♥\ufe0e may suit them"


def test_one_point_from_the_target_a_sure_knock_beats_waiting_for_more():
    def advice(**totals):
        position = {"hand": "3C 4C 5C 8D 9D TD 4H 5H 6H 5S KS", "turn": 7, **totals}
        return knocklab.advise("gin", position, opponent="simple").set_index("action")

    assert "win_chance" not in advice()
    start, end = advice(my_total=0, their_total=0), advice(my_total=99, their_total=99)
    assert (start.index[0], start.loc["knock", "close"]) == ("KS", False)
    assert 0.55 < start["win_chance"].iloc[0] < 0.8
    assert end.index[0] == "knock"
    assert end.loc["knock", "mean"] < end["mean"].max()
    assert end["win_chance"].is_monotonic_decreasing
    assert end["win_chance"].iloc[0] > 0.9


@pytest.mark.parametrize(
    ("position", "fault"),
    [
        ({"hand": ""}, "needs 9 cards"),
        ({"hand": 5}, "takes cards"),
        ({"top": "AS"}, "AS is in both `hand` and `top`"),
        ({"top": "5C 6C"}, "one card"),
        ({"seen": "1X"}, "not a card"),
        ({"turn": "0"}, "turn cannot be"),
        ({"turn": "2", "seen": "5C 6C"}, "too early for the cards discarded"),
        ({"turn": "3", "taken": "5C 6C"}, "too early for the cards that were taken"),
        ({"turn": "3", "discarded": "5C 6C"}, "too early for that player's discards"),
        ({"turn": "1", "knocked": "on"}, "too early"),
        ({"knocked": "on", "rules": {"knocking": False}}, "knocking off"),
        ({"players": 5, "seen": "2C 3C 4C 5C 6C 7C 8C"}, "stock is used up"),
        ({"players": 3, "their_total": 5}, "a number for each opponent, so 2, not 1"),
        ({"my_total": 100}, "the game to 100 is over"),
        ({"my_total": "many"}, "my_total cannot be"),
        ({"rules": "penalty=5"}, "by name"),
        ({"tops": "5C"}, "Did you mean 'top'"),
    ],
)
def test_an_impossible_position_is_refused(position, fault):
    with pytest.raises(knocklab.InputError, match=fault):
        knocklab.advise("ninecard", {"hand": HAND, **position})
