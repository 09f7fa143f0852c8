import random
from collections import defaultdict

import numpy as np
import pytest

from knocklab.games.ninecard import GAME, rules as ninecard
from knocklab.games.ninecard.notation import readable_view
from knocklab.games.ninecard.positions import read_position
from knocklab.games.ninecard.sampling import imagine
from knocklab.games.rummy.melds import DECK, deadwood
from knocklab.kernel.records import NOBODY, STREAM
from knocklab.model.errors import InputError
from knocklab.model.text import read_side
from tests.contract.harness import planned_table, stepped
from tests.contract.ninecard import TABLES, material, shuffle_hidden
from tests.support import experiment

HAND = "AS 2S 3S 7H 7D 9C TC KH 4D"


def imagined(table, seat, copies, state=None, key=1, strategies=("conservative",)):
    worlds = np.full(copies, table["state"] if state is None else state, ninecard.STATE)
    sides = [read_side(GAME, strategies[side % len(strategies)]) for side in table["side_at"]]
    assumed = [(GAME.strategy(side.strategy), side.parameters) for side in sides]
    imagine(worlds, seat, assumed, np.array([(key,)], STREAM)[0])
    return worlds


@pytest.mark.parametrize("table", TABLES)
def test_worlds_keep_what_the_seat_knows_and_use_nothing_else(table):
    rng = random.Random(1)
    for simulation, _ in stepped(planned_table("ninecard", table), 2):
        state, players = simulation.table["state"].copy(), simulation.table["seats"]
        if state["seat"] == NOBODY:
            continue
        seat, aces = rng.randrange(players), state["seen"]["high_aces"]
        worlds = imagined(simulation.table, seat, 2, strategies=table["strategies"])
        for world in worlds:
            assert material(world) == material(state)
            assert ninecard.observe(world, seat) == ninecard.observe(state, seat)
            assert (np.bitwise_count(world["hands"]) == np.bitwise_count(state["hands"])).all()
            assert not (state["seen"]["taken"] & ~world["hands"]).any()
            for other in set(range(players)) - {state["seat"]}:
                assert world["deadwood"][other] == deadwood(world["hands"][other], aces)
        assert worlds[0]["chance"] != worlds[1]["chance"]
        shuffle_hidden(state, seat, rng)
        state["dealt_deadwood"][:players][np.arange(players) != seat] = 99
        assert (imagined(simulation.table, seat, 2, state, 1, table["strategies"]) == worlds).all()


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    "strategies",
    [("conservative",) * 2, ("marathoner",) * 2, ("aggressive", "dynamic", "conservative")],
)
def test_imagined_hands_are_as_good_as_real_ones(strategies):
    errors = defaultdict(list)
    for key, (simulation, seat) in enumerate(stepped(experiment(*strategies), 500)):
        state = simulation.table["state"]
        if seat == NOBODY or state["seen"]["has_drawn"]:
            continue
        other = (seat - 1) % len(strategies)
        guess = imagined(simulation.table, seat, 2, key=key, strategies=strategies)["deadwood"][
            :, other
        ].mean()
        when = "knocked" if state["seen"]["knocker"] == other else int(state["own_turns"][other])
        errors[when].append(guess - state["deadwood"][other])
    means = {when: np.mean(each) for when, each in errors.items() if len(each) >= 200}
    assert {1, 2, 3, "knocked"} <= set(means)
    sizes = np.abs(list(means.values()))
    assert sizes.mean() < 1.2
    assert sizes.max() < 3


def set_up(players=2, rules=None, **position):
    simulation, _ = next(stepped(experiment(*["conservative"] * players, rules=rules), 1))
    read_position({"hand": HAND, **position}, simulation.table["state"])
    return simulation.table, simulation.table["state"]


def test_a_position_becomes_the_view_of_the_seat_to_act():
    _, state = set_up(3, top="7C", turn="8", seen="KS QD JD KC QH", taken="5H", knocked="off")
    view = readable_view(ninecard.observe(state, ninecard.to_act(state)))
    assert (view.seat, view.table_turn, view.own_turn, view.top) == (1, 8, 3, "7C")
    assert (view.taken, view.knocker, view.must_discard) == (((), (), ("5H",)), None, False)
    assert set(view.hand) == set(HAND.split())
    assert view.stock_left == 52 - 27 - 6
    assert material(state) == material(set_up()[1])


def test_a_knocker_is_imagined_with_a_knocking_hand_and_the_round_ends():
    table, _ = set_up(hand=f"{HAND} 8C", turn="9", knocked="on")
    worlds = imagined(table, 0, 200)
    assert (worlds["deadwood"][:, 1] < 25).mean() > 0.98
    ninecard.apply(worlds[0], DECK.card("KH"))
    assert ninecard.to_act(worlds[0]) == NOBODY
    assert ninecard.payoff(worlds[0], 0) == worlds[0]["deadwood"][1] - (7 + 7 + 4)


def test_discards_that_are_not_listed_still_shrink_the_stock():
    table, state = set_up(top="7C", turn="13")
    assert 34 - 12 <= state["seen"]["stock_left"] <= 34 - 8
    for world in imagined(table, 0, 20):
        cards = material(world)
        assert len(set(cards)) == len(cards) == 19 + state["seen"]["stock_left"]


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
        ({"turn": "1", "knocked": "on"}, "too early"),
        ({"knocked": "on", "rules": {"knocking": False}}, "knocking off"),
        ({"players": 5, "seen": "2C 3C 4C 5C 6C 7C 8C"}, "stock is empty"),
        ({"tops": "5C"}, "Did you mean 'top'"),
    ],
)
def test_an_impossible_position_is_refused(position, fault):
    with pytest.raises(InputError, match=fault):
        set_up(**position)
