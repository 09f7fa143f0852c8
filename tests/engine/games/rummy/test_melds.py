import pytest
from hypothesis import given, settings, strategies as st

import knocklab
from knocklab.games.rummy.melds import (
    ACES,
    DECK,
    deadwood,
    in_melds,
    outs,
    weigh_discards,
    with_company,
)
from knocklab.games.rummy.notation import arrange
from tests.engine.games.ninecard import plain


def hands_of(cards):
    return st.lists(st.sampled_from(cards), min_size=1, max_size=11, unique=True)


# Most random hands have no meld, so draw also from a few ranks, where sets and runs collide.
hands = st.one_of(
    hands_of(plain.CARDS),
    *(
        st.permutations([card for card in plain.CARDS if card[0] in ranks]).map(lambda c: c[:11])
        for ranks in ("A234", "789TJ", "JQKA2", "QKA23")
    ),
)


ace_rules = st.sampled_from(["low", "both"])
HIGH = {"low": 0, "both": ACES}


@settings(max_examples=600)
@given(hands, ace_rules)
def test_deadwood_equals_the_plain_twin(hand, aces):
    assert deadwood(DECK.cards(hand), HIGH[aces]) == plain.deadwood(hand, aces)


@given(hands, ace_rules)
def test_melded_cards_company_and_outs_equal_the_plain_twin(hand, aces):
    def found(function):
        return set(DECK.names(function(DECK.cards(hand), HIGH[aces])))

    assert found(in_melds) == plain.melded(hand, aces)
    assert found(with_company) == {card for card in hand if plain.has_company(card, hand, aces)}
    others = set(plain.CARDS) - set(hand)
    assert found(outs) == {card for card in others if card in plain.melded([*hand, card], aces)}


@settings(max_examples=200)
@given(hands, ace_rules, st.integers(0, 3))
def test_the_best_discards_equal_the_plain_twin(hand, aces, barred):
    allowed = hand[barred:] or hand
    left = {card: plain.deadwood(set(hand) - {card}, aces) for card in allowed}
    best, least = weigh_discards(DECK.cards(hand), DECK.cards(allowed), HIGH[aces])
    assert least == min(left.values())
    assert set(DECK.names(best)) == {card for card in allowed if left[card] == least}


@given(hands, ace_rules)
def test_an_arrangement_uses_each_card_once_and_leaves_the_least(hand, aces):
    melds, loose = arrange(DECK.cards(hand), HIGH[aces])
    assert all(plain.is_meld(meld, aces) for meld in melds)
    assert sorted(sum(melds, loose)) == sorted(hand)
    assert sum(map(plain.value, loose)) == plain.deadwood(hand, aces)


@pytest.mark.parametrize(
    ("hand", "expected"),
    [("QS KS AS", 0), ("KS AS 2S", 13), ("QS KS AS 2S 3S", 5), ("QC KC AD", 21), ("AS", 1)],
)
def test_an_ace_may_end_a_run_above_the_king(hand, expected):
    answer = knocklab.analyze("ninecard", {"hand": hand, "aces": "both"})
    assert answer.equals(knocklab.analyze("ninecard", {"hand": hand, "rules": {"aces": "both"}}))
    assert answer["deadwood"].tolist() == [expected]


@pytest.mark.parametrize(
    ("hand", "expected"),
    [
        ("QS KS AS", 21),  # the ace is low only
        ("QC KC AD", 21),
        ("5C 5D 5H 5S 6S 7S", 0),  # a set of four gives one to a run
        ("5C 5D 5S 6S 7S", 10),  # a card serves one meld
        ("10h j♥ Qh 2♣️", 2),
    ],
)
def test_hands_from_the_rules(hand, expected):
    assert knocklab.analyze("ninecard", {"hand": hand})["deadwood"].tolist() == [expected]
