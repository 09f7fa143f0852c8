from collections import defaultdict
from functools import cache
from itertools import product
from math import factorial

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from knocklab.games.klaverjas.deck import RANKED
from knocklab.games.klaverjas.knowledge.beliefs import Mind
from knocklab.games.klaverjas.knowledge.kripke import Model
from knocklab.games.klaverjas.knowledge.listing import Listing
from knocklab.games.klaverjas.knowledge.remarks import story
from knocklab.games.klaverjas.notation import analyze
from knocklab.games.klaverjas.positions import read_deal
from knocklab.games.klaverjas.strategies.signals.endgame import TABLES, list_worlds
from knocklab.games.tricks import SEAT_NAMES
from knocklab.model.errors import InputError
from tests.engine.games.klaverjas import plain
from tests.engine.games.klaverjas.deals import (
    hands_now,
    legal_now,
    own_view,
    random_deal,
    terms,
    turn,
)

seeds = st.integers(0, 10**6)
LATE = [(seed, 22 + seed % 4) for seed in range(16)]


@cache
def late(seed, played):
    deal = random_deal(seed, played)
    return deal, plain.worlds(*terms(deal))


def named(worlds):
    return [tuple(frozenset(RANKED.names(hand)) for hand in world) for world in worlds.tolist()]


@settings(max_examples=60)
@given(seeds)
def test_the_true_deal_is_never_ruled_out(seed):
    for state in story(read_deal(random_deal(seed, 32))):
        assert not np.any(state["hands"] & state["seen"]["lacks"])


@settings(max_examples=40)
@given(seeds, st.integers(23, 32))
def test_late_in_a_deal_exactly_the_impossible_worlds_are_ruled_out(seed, played):
    deal = random_deal(seed, played)
    state, expected = read_deal(deal), plain.worlds(*terms(deal))
    model = Model.of(state["seen"])
    listed = named(Listing.of(model).hands)
    assert (set(listed), len(listed), model.count()) == (set(expected), *[len(expected)] * 2)
    for seat, hand in enumerate(hands_now(deal)):
        assert Mind(state, seat).worlds == sum(world[seat] == hand for world in expected)


def test_the_counts_before_anything_is_proved():
    answer = analyze({"hand": plain.DECK[:8]})
    assert answer["worlds"] == 9_465_511_770
    assert answer["all_worlds"] == factorial(32) // factorial(8) ** 4
    assert len(np.unique(Listing.of(Model((4095,) * 4, (3,) * 4)).hands, axis=0)) == 369_600
    with pytest.raises(InputError, match="63,063,000 worlds are too many"):
        Listing.of(Model((2**16 - 1,) * 4, (4,) * 4))


def test_counting_by_shapes_and_by_cards_agree_all_through_a_deal():
    for seed in range(4):
        for state in story(read_deal(random_deal(seed, 31))):
            assert Mind(state, seed).model.count() == Mind(state, seed).worlds


def test_a_seat_confuses_the_worlds_in_which_it_holds_one_hand():
    listing = Listing.of(Model.of(read_deal(random_deal(0, 24))["seen"]))
    for seat in range(4):
        relation, hands = listing.relation(seat), listing.hands[:, seat]
        assert np.array_equal(relation[:, None] == relation, hands[:, None] == hands)


def known_in(worlds, seat, truths):
    alike = defaultdict(list)
    for world, truth in zip(worlds, truths, strict=True):
        alike[world[seat]].append(truth)
    known = {hand: all(found) for hand, found in alike.items()}
    return [known[world[seat]] for world in worlds]


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
def test_nested_questions_equal_brute_force(depth):
    rng, answers = np.random.default_rng(depth), []
    for case, _ in product(LATE, range(6)):
        deal, worlds = late(*case)
        holder, card = rng.integers(4), rng.choice(sorted(set().union(*worlds[0])))
        what, suit = [(card, card), (card[1], card[1]), ("trumps", deal["trump"])][rng.integers(3)]
        has = bool(rng.integers(2))
        text = f"{SEAT_NAMES[holder]} has {'' if has else 'no '}{what}"
        truths = [any(held.endswith(suit) for held in world[holder]) == has for world in worlds]
        for seat, knows in zip(rng.integers(4, size=depth), rng.random(depth) < 0.7, strict=True):
            inner, truths = truths, [known == knows for known in known_in(worlds, seat, truths)]
            text = f"{SEAT_NAMES[seat]} {'knows' if knows else 'does not know'} that {text}"
        real = hands_now(deal)
        mine = [t for world, t in zip(worlds, inner, strict=True) if world[seat] == real[seat]]
        expected = {"answer": truths[worlds.index(real)], "true_in": sum(mine), "worlds": len(mine)}
        assert analyze(deal | {"ask": text}) == expected, text
        assert analyze(own_view(deal, int(seat)) | {"ask": text}) == expected
        answers.append(expected)
    assert {answer["answer"] for answer in answers} == {True, False}
    assert any(0 < answer["true_in"] < answer["worlds"] for answer in answers)


def test_what_only_one_hand_can_know():
    hands = [plain.BY_SUIT[suit] for suit in (0, 2, 1, 3)]  # West has all the hearts

    def asked(question):
        return analyze({"hands": hands, "trump": "C", "ask": question})

    assert asked("Does West know that North has no hearts?")["answer"]
    assert asked("West knows that West holds the ten of hearts")["answer"]
    assert asked("does south know west knows north doesn't have a ♥") == {
        "answer": False,
        "true_in": factorial(16) // factorial(8) ** 2,  # West needs all eight to know
        "worlds": 9_465_511_770,
    }


def test_the_cards_that_win_in_every_world():
    kinds = set()
    for case in LATE:
        deal, worlds = late(*case)
        seat, trick = turn(deal)
        worlds = [world for world in worlds if world[seat] == hands_now(deal)[seat]]
        shares = {
            c: np.mean([plain.wins(c, world, seat, trick, *terms(deal)[2:]) for world in worlds])
            for c in legal_now(deal)
        }
        mind, sure = Mind(read_deal(deal), seat), {c for c, share in shares.items() if share == 1}
        counted = mind.knowledge.trick_chances()
        assert {RANKED.name(card): counted[card] for card in counted} == pytest.approx(shares)
        assert set(analyze(own_view(deal, seat))["sure"]) == sure
        assert set(map(RANKED.name, mind.listed(prune=0)[2])) == sure
        kinds |= {(share > 0) + int(share) for share in shares.values()}
    assert kinds == {0, 1, 2}


def test_the_agent_keeps_the_heavy_worlds_and_pruning_makes_more_cards_sure():
    tables, dropped, gained = np.zeros(1, TABLES)[0], 0, 0
    for seed in range(80):
        state = read_deal(random_deal(seed, 20 + seed % 4))
        mind = Mind(state, int(state["seat"]))
        listing, weights, sure = mind.listed(prune=0.45)
        tables["belief"] = mind.belief()
        copies = np.array([tables])
        kept = list_worlds(mind.view, 0.45, copies[0])
        assert set(named(copies[0]["listed"][:kept])) == set(named(listing.hands[weights >= 0.45]))
        for card in tables["belief"]["unseen"][: tables["belief"]["unseen_count"]]:
            held = weights @ (listing.hands >> card & 1) / weights.sum()
            assert held == pytest.approx(mind.chances[:, card])
        assert set(sure) >= set(mind.sure_cards())
        dropped += kept < len(weights)
        gained += len(sure) > len(mind.sure_cards())
    assert dropped > gained > 0
