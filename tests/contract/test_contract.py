"""What every game and every strategy must keep to."""

import dataclasses
import json
import random
from collections import Counter

import numpy as np
import pytest

from knocklab.games import GAMES
from knocklab.kernel.records import DEFER, NOBODY
from knocklab.lab.lab import Lab
from knocklab.play.chunk import Batch
from knocklab.play.executors.executor import play_chunk
from knocklab.play.table.advice import advise
from knocklab.play.table.stepping import Table, whole_state
from tests.contract import signatures
from tests.contract.harness import (
    CONTRACTS,
    TABLES,
    last_action,
    legal_actions,
    planned_table,
    stepped,
)
from tests.support import experiment, played, sums

every_table = pytest.mark.parametrize(
    ("game", "table"), TABLES, ids=[f"{game}-{'-'.join(t['strategies'])}" for game, t in TABLES]
)
EVERY_STRATEGY = [(name, each.name) for name, game in GAMES.items() for each in game.strategies]
every_game = pytest.mark.parametrize("game", GAMES)


def deals_of(table):
    """A table of slow strategies can ask for fewer."""
    return table.get("deals", 12)


@every_game
def test_every_strategy_sits_at_a_table(game):
    seated = {text.partition(":")[0] for t in CONTRACTS[game].TABLES for text in t["strategies"]}
    assert seated == {strategy.name for strategy in GAMES[game].strategies}


@every_table
def test_material_is_conserved_actions_are_legal_and_payoffs_sum_to_zero(game, table):
    material, at_first, legal, rounds = CONTRACTS[game].material, None, None, 0
    for simulation, seat in stepped(planned_table(game, table), deals_of(table)):
        state = simulation.table["state"]
        if legal is not None:
            assert last_action(simulation) in legal
        at_first = at_first or material(state)
        assert material(state) == at_first
        legal = None if seat == NOBODY else legal_actions(simulation, seat)
        if seat == NOBODY:
            payoff, seats = simulation.game.rules.payoff, range(simulation.table["seats"])
            assert sum(payoff(state, each) for each in seats) == 0
            rounds += 1
    assert rounds == deals_of(table) * len(table["strategies"])


@every_table
def test_hidden_cards_change_no_view_and_no_choice(game, table):
    spec, rng, changed = planned_table(game, table), random.Random(1), []
    expected = None
    for simulation, seat in stepped(spec, max(deals_of(table) // 3, 1)):
        if expected is not None:
            assert last_action(simulation) == expected
        expected = None
        if seat == NOBODY:
            continue
        twin = simulation.copy()
        if not CONTRACTS[game].shuffle_hidden(twin.table["state"], seat, rng):
            continue
        states = simulation.table["state"], twin.table["state"]
        changed.append(states[0] != states[1])
        assert CONTRACTS[game].material(states[0]) == CONTRACTS[game].material(states[1])
        real, imagined = (simulation.game.rules.observe(state, seat) for state in states)
        assert real == imagined
        if not GAMES[game].strategy(spec.sides[simulation.table["side_at"][seat]].strategy).oracle:
            twin.advance(DEFER)
            expected = last_action(twin)
    assert not changed or any(changed), "shuffle_hidden changed nothing"


@every_game
def test_advice_sees_no_hidden_card(game):
    spec = experiment(*[GAMES[game].showcase.assumed_strategy] * 2, game=game)
    table = Table(spec, deal=1)
    for _ in range(3):
        table.play()
    state, other = whole_state(table), np.array([whole_state(table)])
    CONTRACTS[game].shuffle_hidden(other[0], table.seat, random.Random(1))
    advice = advise(spec, state, samples=4)
    assert sorted(advice["action"]) == sorted(table.legal())
    assert advice.equals(advise(spec, other[0], samples=4))


@every_table
def test_step_by_step_equals_bulk(game, table):
    spec = planned_table(game, table, rounds=deals_of(table) * len(table["strategies"]))
    bulk = play_chunk(spec, 0, range(spec.deals)).kept["payoff"].reshape(spec.deals, -1)
    for (deal, rotation), payoff in np.ndenumerate(bulk):
        stepwise, replayed = Table(spec, 0, deal, rotation), Table(spec, 0, deal, rotation)
        while stepwise.seat is not None:
            legal = stepwise.legal()
            move = stepwise.play()
            assert move.action in legal
            assert replayed.play(move.action) == move
        assert stepwise.payoffs[rotation] == payoff
        assert replayed.payoffs == stepwise.payoffs


@every_table
def test_threads_and_chunks_change_nothing(game, table):
    deals = 5 * deals_of(table)
    spec = planned_table(game, table, rounds=deals * len(table["strategies"]))
    assert sums(Lab(threads=1).try_out(spec)) == sums(Lab(threads=2).try_out(spec))
    whole = play_chunk(spec, 0, range(deals))
    [pieced] = Batch(play_chunk(spec, 0, part) for part in (range(3), range(3, deals))).joined()
    for name in ("cells", "sums", "kept"):
        assert np.array_equal(getattr(whole, name), getattr(pieced, name))


@every_game
def test_a_mirrored_matchup_equals_the_one_really_played(game):
    table = next(t for t in CONTRACTS[game].TABLES if len(set(t["strategies"])) == 2)
    first, second = table["strategies"]
    deals = range(deals_of(table))
    mirrored = play_chunk(experiment(first, second, game=game), 0, deals).mirrored(0)
    really = play_chunk(experiment(second, first, game=game), 0, deals)
    order = mirrored.cells.argsort()
    assert np.array_equal(mirrored.cells[order], really.cells)
    assert np.array_equal(mirrored.sums[order], really.sums)
    assert np.array_equal(mirrored.kept, really.kept)


@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if game.whole_game])
def test_whole_games_step_by_step_equal_bulk(game):
    spec = experiment(*CONTRACTS[game].TABLES[0]["strategies"], game=game, games=4)
    totals, rounds = Counter(), 0
    for deal, rotation in np.ndindex(spec.deals, spec.rotations):
        table = Table(spec, 0, deal, rotation)
        while True:
            while table.seat is not None:
                table.play()
            totals[deal, rotation] += table.payoffs[rotation]
            rounds += 1
            if table.game_over:
                break
            table.next_round()
    assert list(totals.values()) == play_chunk(spec, 0, range(spec.deals)).kept["payoff"].tolist()
    row = Lab().try_out(spec).matchups.iloc[0]
    assert (row["games"], row["rounds"]) == (4, rounds)


@every_game
def test_a_readable_view_is_immutable(game):
    view = Table(planned_table(game, CONTRACTS[game].TABLES[0])).view()
    with pytest.raises(dataclasses.FrozenInstanceError):
        view.seat = 1
    hash(view)  # fails on a list, a dict or an array anywhere inside


@every_game
def test_the_showcase_plays_and_fills_the_curve(game):
    showcase = GAMES[game].showcase
    assert not played(*showcase.pair, game=game, rounds=10).curve().empty
    assert experiment(showcase.swept, showcase.swept, game=game, x=showcase.axis, y=showcase.axis).x
    assert experiment(*showcase.field, game=game, tournament=True).matchups


@pytest.mark.parametrize(("game", "name"), EVERY_STRATEGY)
def test_play_changes_only_with_a_version(game, name):
    """If this fails after a change of play, raise that version and pin the new signatures."""
    pair = GAMES[game], GAMES[game].strategy(name)
    pinned = json.loads(signatures.FILE.read_text()).get(signatures.key_of(*pair))
    assert signatures.signatures(*pair) == pinned, "run: python -m tests.contract.signatures"


@every_table
def test_a_strategy_plays_the_same_under_another_name_and_as_a_hybrid_of_itself(
    game, table, plug_in
):
    first, *others = table["strategies"]
    spec, deals = planned_table(game, table), range(min(deals_of(table), 4))
    original, (_, colon, values) = (
        GAMES[game].strategy(spec.sides[0].strategy),
        first.partition(":"),
    )
    plug_in(game, dataclasses.replace(original, name="renamed"))
    decides = GAMES[game].decisions.names
    plug_in(game, dataclasses.replace(original, name="hybrid", decides=decides, base=spec.sides[1]))
    for name in ("renamed", "hybrid"):
        twin = planned_table(game, table | {"strategies": [name + colon + values, *others]})
        assert np.array_equal(play_chunk(twin, 0, deals).sums, play_chunk(spec, 0, deals).sums)


@every_game
def test_a_strategy_in_python_sees_all_that_a_built_in_one_does(game):
    table = Table(planned_table(game, CONTRACTS[game].TABLES[0]))
    while table.seat is not None:
        assert table.view().history == tuple(table.moves)
        table.play()
    view = table.view(0)
    assert dict(view.rules) == table.experiment.rules
    given = {field.name for field in dataclasses.fields(view)} | set(view.rules)
    assert set(GAMES[game].rules.VIEW.names) - given == set(CONTRACTS[game].DERIVED.split())
