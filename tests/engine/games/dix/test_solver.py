import random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from knocklab.games.dix.notation import analyze
from knocklab.games.dix.rules import DECK
from knocklab.games.dix.solver.solving import new_searches, value_after
from knocklab.games.dix.solver.transpositions import ENTRIES
from knocklab.games.tricks.reading import suit_set
from knocklab.kernel.records import NOBODY
from tests.engine.games.dix import plain
from tests.support import check_cases

NO_CARDS = np.zeros(0, np.int64)


@st.composite
def endings(draw):
    # Few suits make for long ones, in which ranks matter.
    deck = plain.DECK[: draw(st.sampled_from([20, 30, 40]))]
    cards, size = draw(st.permutations(deck)), draw(st.integers(1, 4))
    hands = [cards[seat * size : (seat + 1) * size] for seat in range(4)]
    leader, trick = draw(st.integers(0, 3)), []
    for place in range(draw(st.integers(0, 3))):
        hand = hands[(leader + place) % 4]
        trick.append(draw(st.sampled_from(plain.legal(hand, trick))))
        hand.remove(trick[-1])
    return {"hands": hands, "leader": leader, "trick": trick}


@settings(max_examples=150)
@given(endings(), st.sampled_from("CDHS"))
def test_the_solver_equals_plain_minimax(ending, trump):
    assert analyze({**ending, "trump": trump})["moves"] == plain.move_values(trump=trump, **ending)


@settings(max_examples=100)
@given(endings())
def test_the_simple_model_equals_plain_minimax(ending):
    expected = plain.move_values(trump=None, simple=True, **ending)
    answer = analyze({**ending, "model": "simple"})
    assert answer["moves"] == expected
    assert answer["soloist"] == (min if ending["trick"] else max)(expected.values())


def test_the_shared_endgames(cli):
    check_cases(cli, "dix", "dix/endgames.jsonl")


def test_the_lead_can_name_trump():
    hands = [["5C", "5D"], ["AC", "6H"], ["7H", "8H"], ["TH", "9H"]]
    answer = analyze({"hands": hands, "leader": 0, "trump": "lead"})
    assert answer["moves"] == {c: plain.move_values(hands, c[1], 0)[c] for c in hands[0]}
    assert answer["moves"]["5D"] > answer["moves"]["5C"]


def dealt(rng, size):
    cards = rng.sample(plain.DECK, 4 * size)
    return np.array([DECK.cards(cards[seat::4]) for seat in range(4)])


@pytest.mark.parametrize(("size", "deals"), [(6, 400), (8, 40), (10, 3)])
def test_a_table_full_of_other_deals_and_swapped_teams_agree(size, deals):
    """Too long for minimax. An entry that claims too wide a family would show here."""
    rng, used, fresh, trump = random.Random(size), new_searches(), new_searches(), suit_set(0)
    for _ in range(deals):
        hands = dealt(rng, size)
        fresh["table"]["newest"] = 0
        ours = value_after(used, hands, 0, trump, NOBODY, NO_CARDS, 100)
        theirs = value_after(fresh, np.roll(hands, 1), 1, trump, NOBODY, NO_CARDS, 0)
        assert ours + theirs == plain.points(DECK.names(int(hands.sum())))


def test_a_full_table_starts_afresh():
    hands, searches = dealt(random.Random(1), 8), new_searches()
    expected = value_after(new_searches(), hands, 0, suit_set(0), NOBODY, NO_CARDS, 50)
    searches["table"]["used"] = ENTRIES - 20
    assert value_after(searches, hands, 0, suit_set(0), NOBODY, NO_CARDS, 50) == expected
    assert searches["table"]["used"] < ENTRIES - 20
    assert searches.nbytes < 18 * 2**20
