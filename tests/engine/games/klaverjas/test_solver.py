from itertools import count, islice

import numpy as np
import pytest

from knocklab.games.klaverjas.notation import analyze
from knocklab.games.klaverjas.positions import read_deal
from knocklab.games.klaverjas.solver.layouts import STAMPS
from knocklab.games.klaverjas.solver.values import new_searches, value_of
from knocklab.play.table.stepping import Table, whole_state
from tests.engine.games.klaverjas import plain
from tests.engine.games.klaverjas.deals import hands_now, random_deal, terms, turn
from tests.support import experiment


def rich_in_roem(seed, played):
    """Neighbours in a run, or the cards of a rank, go to different hands."""
    order = plain.DECK if seed % 4 < 2 else sorted(plain.DECK)
    return random_deal(seed, played, order)


def heading_for_pit(seed, played):
    table = Table(experiment("rules", "random", game="klaverjas"), deal=seed)
    table.play()
    deal = {"hands": [table.view(seat).hand for seat in range(4)], "leader": 0}
    for _ in range(played):
        table.play()
    view = table.view(0)
    deal |= {"trump": view.trump, "variant": view.variant, "cards": [c for _, c in view.played]}
    return deal if view.tricks[1] == 0 else None


@pytest.mark.parametrize("kind", [random_deal, rich_in_roem, heading_for_pit])
def test_values_with_roem_nat_and_pit_equal_plain_minimax(kind):
    deals = (kind(seed, 17 + seed % 9) for seed in count())
    values = set()
    for deal in islice(filter(None, deals), 27):
        expected = plain.move_values(hands_now(deal), *terms(deal))
        assert analyze(deal)["moves"] == expected, deal
        values |= set(expected.values())
    assert min(values) <= -162 or kind is heading_for_pit
    assert max(values) >= (262 if kind is heading_for_pit else 162)


def test_card_points_equal_plain_minimax():
    for seed in range(28):
        deal = random_deal(seed, 17 + seed % 7)
        seat, trick = turn(deal)
        leader, hands = (seat - len(trick)) % 4, hands_now(deal)
        expected = plain.move_values(hands, trick, leader, *terms(deal)[2:], bare=True)
        ending = {"hands": list(map(sorted, hands)), "trick": trick, "leader": leader}
        answer = analyze({"trump": deal["trump"], "variant": deal["variant"], **ending})
        assert answer["moves"] == expected, deal
        assert answer["team0"] == (min if seat % 2 else max)(expected.values())


def test_two_oracles_reach_the_value_of_the_whole_deal():
    spec = experiment(*["oracle:budget=10000"] * 2, game="klaverjas", rules={"trump": "random"})
    for deal in range(8):
        table = Table(spec, deal=deal)
        value = value_of(new_searches(), whole_state(table), False)
        while table.seat is not None:
            table.play()
        assert table.payoffs[0] == value


def test_a_stamp_that_comes_round_again_finds_no_old_entries():
    searches = new_searches()
    value_of(searches, read_deal(random_deal(1, 4)), False)
    assert np.any(searches["table"]["key"] >> 43 == 1)
    searches["stamp"] = STAMPS - 2
    value_of(searches, read_deal(random_deal(2, 28)), False)
    assert not np.any(searches["table"]["key"] >> 43 == 1)
