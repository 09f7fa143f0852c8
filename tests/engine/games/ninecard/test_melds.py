import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knocklab
from engine.games.ninecard.melds import DECK, deadwood, in_melds, with_company
from engine.games.ninecard.notation import arrange
from tests.engine.games.ninecard import plain


def hands_of(cards):
    return st.lists(st.sampled_from(cards), min_size=1, max_size=11, unique=True)


# Most random hands have no meld, so draw also from a few ranks, where sets and runs collide.
hands = st.one_of(
    hands_of(plain.CARDS),
    *(
        st.permutations([card for card in plain.CARDS if card[0] in ranks]).map(lambda c: c[:11])
        for ranks in ("A234", "789TJ", "JQKA2")
    ),
)


@settings(max_examples=600)
@given(hands)
def test_deadwood_equals_the_plain_twin(hand):
    assert deadwood(DECK.cards(hand)) == plain.deadwood(hand)


@given(hands)
def test_melded_cards_and_company_equal_the_plain_twin(hand):
    cards = DECK.cards(hand)
    assert set(DECK.names(in_melds(cards))) == plain.melded(hand)
    assert set(DECK.names(with_company(cards))) == {c for c in hand if plain.has_company(c, hand)}


@given(hands)
def test_an_arrangement_uses_each_card_once_and_leaves_the_least(hand):
    melds, loose = arrange(DECK.cards(hand))
    assert all(map(plain.is_meld, melds))
    assert sorted(sum(melds, loose)) == sorted(hand)
    assert sum(map(plain.value, loose)) == plain.deadwood(hand)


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
