"""Hints, on one deal: hearts are trump, and South leads the AC while North has neither suit."""

import numpy as np
import pytest

from knocklab.games.klaverjas.deck import DECK
from knocklab.games.klaverjas.knowledge.beliefs import Mind
from knocklab.games.klaverjas.knowledge.hints import DISCREDITED
from knocklab.games.klaverjas.knowledge.remarks import remarks
from knocklab.games.klaverjas.positions import read_deal
from knocklab.play.table.stepping import Table, whole_state
from tests.engine.games.klaverjas.deals import choice
from tests.support import experiment, played, sums

SOUTH, WEST, NORTH, EAST = range(4)
HANDS = [
    "AC 7C 8D KD 9S 7H 8H QH",
    "8C 9C TC AD 9D TS JH KH",
    "AS 7S 8S QS 7D JD QD TD",
    "JC QC KC JS KS 9H AH TH",
]
TRUE_SIGNAL, FALSE_SIGNAL, NOTHING_GOOD = "AC 8C 7S JC", "AC 8C 7D JC", "AC 8C JD JC"


def after(cards, variant="rotterdam", **more):
    state = read_deal({"hands": HANDS, "trump": "H", "cards": cards, "variant": variant, **more})
    state["seen"]["drawn"] = True
    return state


def reading(cards, seat, **heeded):
    return Mind(after(cards), seat, **heeded).readings()[0]


def chance(mind, seat, card):
    return mind.chances[seat, DECK.card(card)]


@pytest.mark.parametrize(("variant", "voids"), [("rotterdam", "CH"), ("amsterdam", "C")])
def test_a_discard_on_the_partners_trick_proves_less_in_amsterdam(variant, voids):
    told = remarks(after(TRUE_SIGNAL, variant))
    assert [remark.voids for remark in told] == ["", "", voids, ""]
    assert (told[2].top, told[2].holds_top, told[2].is_lead) == ("AS", True, False)


def test_not_over_trumping_proves_a_ceiling():
    last = remarks(after("9H 7H", leader="east"))[-1]
    assert (last.voids, last.ceiling) == ("", "9H")


@pytest.mark.parametrize(("lead", "top"), [("TC", "AC"), ("9C", None), ("AD", None), ("TS", "AS")])
def test_a_lead_just_below_the_top_suggests_it(lead, top):
    state = after(lead, leader="west")
    assert remarks(state)[0].top == top
    mind = Mind(state, EAST)
    assert (mind.chances != mind.knowledge.chances).any() == bool(top)
    assert not top or chance(mind, WEST, top) > 0.5 > chance(mind.knowledge, WEST, top)


def test_signals_move_a_belief_and_never_settle_it():
    for cards, top, sign in [(TRUE_SIGNAL, "AS", 1), (NOTHING_GOOD, "AD", -1)]:
        mind = Mind(after(cards), SOUTH)
        assert sign * chance(mind, NORTH, top) > sign * chance(mind.knowledge, NORTH, top)
        assert np.array_equal(mind.chances > 0, mind.knowledge.chances > 0)


def test_a_signal_is_believed_dropped_or_confirmed():
    assert reading(FALSE_SIGNAL, SOUTH).standing == "believed"
    assert reading(FALSE_SIGNAL, WEST).standing == "impossible"  # it holds that ace itself
    assert reading(FALSE_SIGNAL, SOUTH, signallers=0).standing == "unheeded"
    assert reading(FALSE_SIGNAL + " 8D", EAST).standing == "confirmed"
    assert reading(FALSE_SIGNAL + " 9S", EAST).standing == "believed"
    assert reading(FALSE_SIGNAL + " 8D AD", EAST).standing == "impossible"
    assert reading(TRUE_SIGNAL + " 9S TS AS", EAST).standing == "true"


def test_what_a_bluffer_thinks_that_the_others_believe():
    mind = Mind(after(FALSE_SIGNAL), NORTH)
    [own] = mind.readings()
    # Each of the three is as likely to hold the ace, and so to see through the bluff.
    assert (own.chance, own.acted_on) == (0, False)
    assert own.believers == pytest.approx(dict.fromkeys([SOUTH, WEST, EAST], 2 / 3))
    assert reading(FALSE_SIGNAL + " 8D", NORTH).acted_on
    assert reading(TRUE_SIGNAL, NORTH).believers == dict.fromkeys([SOUTH, WEST, EAST], 1)
    assert reading(FALSE_SIGNAL, WEST).believers == dict.fromkeys([SOUTH, EAST], 1)
    assert reading(TRUE_SIGNAL, NORTH, signallers=0).believers[SOUTH] == 0


def test_the_agent_signals_and_bluffs():
    state = after("AC 8C")
    state["hands"][NORTH] = DECK.cards("AS 7S 8S 9S 7D 8D 9D QS")
    assert choice("signals", state) == "7S"
    assert choice("signals:send=off", state) == choice("rules", state) == "QS"
    assert choice("signals:bluff=1", state) == "7D"


def test_the_agent_leads_what_its_partner_asks_for_unless_it_does_not_signal():
    state = after(TRUE_SIGNAL)
    assert choice("signals", state) == "9S"
    assert choice("signals:read=off", state) == choice("signals:send=off", state) == "7C"
    state["seen"]["credit"][NORTH] = DISCREDITED
    assert choice("signals", state) == "7C"


def test_an_eavesdropper_avoids_the_suit():
    state = after("AC 8C 7S JC 7C TC 8S QC")
    state["hands"][WEST] = DECK.cards("9S JD QD KD KH")
    assert choice("signals", state) == "JD"
    assert choice("signals:eavesdrop=off", state) == choice("signals:trust=0", state) == "9S"


def test_with_every_switch_off_it_is_the_club_player():
    deaf, keys = "signals:send=off,read=off,eavesdrop=off", {"game": "klaverjas", "rounds": 2000}
    assert sums(played(deaf, "random", **keys)) == sums(played("rules", "random", **keys))


def test_a_match_tells_who_signals():
    spec = experiment(
        "signals", "random", game="klaverjas", games=20, rules={"variant": "amsterdam"}
    )
    credit = 0
    for match in range(6):
        table = Table(spec, deal=match)
        while not table.game_over:
            table.next_round() if table.seat is None else table.play()
        credit += whole_state(table)["seen"]["credit"]
    assert credit[0] + credit[2] > credit[1] + credit[3]
    assert credit[1] + credit[3] < 0
