import random

import numpy as np
import pytest
from hypothesis import given, strategies as st

import knocklab
from knocklab.games.cards import members
from knocklab.games.gin import GAME, rules
from knocklab.games.gin.sampling import imagine
from knocklab.games.rummy.melds import ALL_CARDS, DECK
from knocklab.kernel.records import NOBODY, STREAM
from knocklab.play.table.advice import state_at
from tests.contract.gin import TABLES, material, shuffle_hidden
from tests.contract.harness import planned_table, stepped
from tests.engine.games.ninecard.plain import CARDS
from tests.support import experiment

SPEC = experiment("simple", "simple", game="gin")


def imagined(state, seat, count, strategy="simple", key=1):
    worlds, assumed = np.repeat(np.array([state]), count), [(GAME.strategy(strategy), {})] * 2
    imagine(worlds, seat, assumed, np.array([(key,)], STREAM)[0])
    return worlds


@pytest.mark.parametrize("table", TABLES[:3])
def test_worlds_keep_what_the_seat_knows_and_use_nothing_else(table):
    rng = random.Random(1)
    for simulation, acting in stepped(planned_table("gin", table), 2):
        if acting == NOBODY:
            continue
        states, seat = np.array([simulation.table["state"]] * 2), rng.randrange(2)
        shuffle_hidden(states[1], seat, rng)
        [world], [twin] = (imagined(state, seat, 1) for state in states)
        assert material(world) == material(states[0])
        assert rules.observe(world, seat) == rules.observe(states[0], seat)
        assert not (world["seen"]["taken"] & ~world["hands"]).any()
        assert (np.bitwise_count(world["hands"]) == np.bitwise_count(states[0]["hands"])).all()
        for field in ("hands", "drawn", "stock"):
            assert (world[field] == twin[field]).all()


@pytest.mark.parametrize("turn", [3, 9, 15])
def test_imagined_hands_are_as_good_as_the_real_ones_and_near_them(turn):
    real, guessed, blind = [], [], []
    for simulation, seat in stepped(SPEC, 250):
        state = simulation.table["state"]
        if seat != NOBODY and state["seen"]["table_turn"] == turn and state["seen"]["has_drawn"]:
            for found, world in [
                (real, state),
                (guessed, imagined(state, seat, 1, key=len(real))[0]),
                (blind, imagined(state, seat, 1, "random", key=len(real))[0]),
            ]:
                right = np.bitwise_count(world["hands"][1 - seat] & state["hands"][1 - seat])
                found.append((int(world["deadwood"][1 - seat]), int(right)))
    real, guessed, blind = (np.mean(each, axis=0) for each in (real, guessed, blind))
    assert abs(guessed[0] - real[0]) < 3 < blind[0] - real[0]
    assert guessed[1] > blind[1]


@given(
    st.permutations(CARDS),
    st.tuples(st.integers(0, 25), st.integers(0, 8), st.integers(0, 10)),
    st.none() | st.integers(1, 45),
    st.sampled_from(["draw", "drew", "took"]),
)
def test_a_typed_position_is_a_whole_deck_or_is_refused(cards, sizes, turn, moment):
    deck = iter(cards)
    counts = (10 + (moment != "draw"), 1, *sizes)
    keys = ("hand", "top", "seen", "discarded", "taken")
    position = {
        key: [card for _, card in zip(range(count), deck, strict=False)]
        for key, count in zip(keys, counts, strict=True)
    }
    position |= {"turn": turn, "took": cards[0] if moment == "took" else None}
    try:
        state = state_at(SPEC, position)
    except knocklab.InputError as error:
        if "too early" in str(error) or "used up" in str(error):
            return
        raise
    for world in (state, *imagined(state, 0, 1)):
        assert material(world) == members(ALL_CARDS)
        assert world["hands"][1] & DECK.cards(position["taken"]) == world["seen"]["taken"][1]
    assert not DECK.cards(position["discarded"]) & ~state["seen"]["discarded"][1]
    assert state["seen"]["stock_left"] >= 2 + (moment != "drew")


def test_advice_takes_the_card_that_makes_gin_and_then_knocks():
    hand = "AS 2S 3S 4S 7C 7D 7H 9C 9D KH"
    first = knocklab.advise("gin", {"hand": hand, "top": "9H", "turn": 9}, samples=100)
    assert first["action"].tolist() == ["pile", "stock"]
    then = knocklab.advise("gin", {"hand": f"{hand} 9H", "took": "9H", "turn": 9}, samples=100)
    assert then["action"][0] == "knock"
    assert "9H" not in then["action"].tolist()
