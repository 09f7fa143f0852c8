from collections import Counter
from itertools import product

import numpy as np
import pytest

from knocklab.games.klaverjas.deck import DECK
from knocklab.games.klaverjas.positions import read_deal
from knocklab.games.klaverjas.rules import CARDS, payoff
from knocklab.games.klaverjas.strategies.champion.playouts import play_on
from knocklab.games.klaverjas.strategies.champion.policy_network import trained_weights
from knocklab.games.klaverjas.strategies.champion.strategy import new_tables
from knocklab.games.klaverjas.strategies.champion.training import train
from knocklab.play.executors.executor import play_chunk
from knocklab.play.table.stepping import Table, whole_state
from tests.engine.games.klaverjas import plain
from tests.engine.games.klaverjas.deals import choice, hands_now, random_deal, terms, turn
from tests.support import experiment

DEAF = "read=off,eavesdrop=off"


def test_solving_the_endgame_takes_the_card_that_is_best_over_all_worlds():
    mattered = 0
    for seed in range(12):
        deal = random_deal(seed, 23 + seed % 2)
        seat, totals = turn(deal)[0], Counter()
        for world in plain.worlds(*terms(deal)):
            if world[seat] == hands_now(deal)[seat]:
                totals.update(plain.move_values(world, *terms(deal)))
        best = (min if seat % 2 else max)(totals.values())
        assert totals[choice(f"signals:kripke=solve,{DEAF}", read_deal(deal))] == best
        mattered += len(set(totals.values())) > 1
    assert mattered > 3


def test_the_papers_endgame_leaves_the_usual_card_only_for_one_that_cannot_lose():
    usual, rules = f"signals:{DEAF}", {"variant": "amsterdam"}
    spec = experiment(f"{usual},kripke=on", usual, game="klaverjas", rounds=600, rules=rules)
    swings = play_chunk(spec, 0, range(300)).kept["payoff"].reshape(-1, 2).sum(axis=1)
    changed = 0
    for deal, rotation in product(np.flatnonzero(swings)[:4].tolist(), range(2)):
        table = Table(spec, 0, deal, rotation)
        while table.seat is not None:
            state, view = whole_state(table), table.view()
            hands, card = [table.view(seat).hand for seat in range(4)], table.play().action
            if len(view.hand) <= 3 and card != choice(usual, state):
                assert plain.wins(card, hands, view.seat, view.trick, view.trump, view.variant)
                changed += 1
    assert changed >= 4


@pytest.mark.parametrize("strategy", ["rules", "oracle", "champion:samples=20"])
def test_a_hand_of_one_suit_names_it(strategy):
    hands = plain.BY_SUIT[2:] + plain.BY_SUIT[:2]
    state = read_deal({"hands": hands, "trump": "C"})
    state["seen"]["trump"], state["hands"] = 0, list(map(DECK.cards, hands))
    assert choice(strategy, state) == "hearts"


def test_an_oracle_out_of_budget_falls_back_on_the_club_player():
    def first_card(strategy, deal):
        spec = experiment(strategy, strategy, game="klaverjas", rules={"trump": "random"})
        return Table(spec, deal=deal).play().action

    club, hurried, oracle = (
        np.array([first_card(strategy, deal) for deal in range(8)])
        for strategy in ("rules", "oracle:budget=1", "oracle")
    )
    assert sum(hurried == club) > sum(oracle == club)


@pytest.mark.exhaustive
def test_a_few_steps_of_training_teach_the_policy_network_to_play():
    def mean_payoff(weights):
        """Of the network alone against club players, on deals that it never saw."""
        tables, payoffs = new_tables(weights)[0], []
        for deal in range(300):
            table = Table(spec, deal=deal)
            for team in range(2):
                state = whole_state(table)
                play_on(tables, state, team, False, CARDS)
                payoffs.append(payoff(state, team))
        return np.mean(payoffs)

    spec = experiment("rules", "rules", game="klaverjas", rules={"trump": "random"})
    untrained, trained, shipped = map(mean_payoff, (train(1), train(150), trained_weights()))
    assert untrained < -15
    assert untrained + 15 < trained < shipped
