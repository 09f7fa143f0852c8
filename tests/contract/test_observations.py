"""An observation holds all that its seat knows, and nothing else."""

import random

import numpy as np
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.kernel.records import NOBODY, record, set_of
from knocklab.model.facts import facts_named
from knocklab.model.observation import Observation
from knocklab.play.table.stepping import Table
from tests.contract.harness import CONTRACTS, planned_table, stepped
from tests.support import experiment

every_game = pytest.mark.parametrize("game", CONTRACTS)

# Random play under house rules that differ in every field of a view.
RULES = {
    "ninecard": [
        {},
        {"upcard": True, "penalty": 9, "bonus": 9, "target": 50, "aces": "both", "limit": 40},
        {"knocking": False, "last_turn": False, "hand_size": 7},
    ],
    "gin": [
        {"limit": 30, "hand_size": 7},
        {"knocking": False, "layoffs": False, "gin_bonus": 9, "undercut_bonus": 9, "target": 50},
    ],
    "dix": [{}, {"target": 200}],
    "klaverjas": [{}, {"variant": "amsterdam", "trump": "random"}],
    "morris": [{}, {"flying": False, "repetition": False}],
}
# The fields of VIEW that never vary, or that follow from others.
IMPLIED = {
    "ninecard": "barred declined",
    "gin": "players high_aces declined",
    "dix": "gone trick best",
    "klaverjas": "trick best duties",
    "morris": "last_turn known_from recurring_from visits",
}


def moments(spec, deals):
    """Each state of these deals, with the seat that has to act and the number of seats."""
    for simulation, seat in stepped(spec, deals):
        yield simulation.table["state"].copy(), seat, simulation.table["seats"]


def view_of(game, state, seat):
    return np.array([GAMES[game].rules.observe(state.copy(), seat)])


def random_views(game):
    """Of every seat, in single rounds and in the first 300 moves of whole games."""
    found = []
    for index, rules in enumerate(RULES[game]):
        sides = ["random"] * GAMES[game].sides[index % len(GAMES[game].sides)]
        # Signals earn credit, and random bids would end a game in one deal.
        sides = {"klaverjas": ["signals", "random"], "dix": ["rules"] * 2}.get(game, sides)
        whole = {"games": 2} if GAMES[game].whole_game else {}
        for keys in ({}, whole):
            states = moments(experiment(*sides, game=game, rules=rules, **keys), 2)
            for _, (state, _, seats) in zip(range(300), states, strict=False):
                found += [view_of(game, state, seat) for seat in range(seats)]
    return np.concatenate(found)


@every_game
def test_hidden_cards_change_no_observation(game):
    spec, rng = planned_table(game, CONTRACTS[game].TABLES[0]), random.Random(1)
    observed, shuffled = GAMES[game].observation.of, 0
    for state, acting, seats in moments(spec, 2):
        for seat in range(seats if acting != NOBODY else 0):
            other = np.array([state])[0]
            CONTRACTS[game].shuffle_hidden(other, seat, rng)
            shuffled += other != state
            real, imagined = (observed(view_of(game, it, seat)) for it in (state, other))
            assert np.array_equal(real, imagined)
    assert shuffled or game == "morris"


@every_game
def test_every_field_of_a_view_reaches_the_observation(game):
    """Each field in turn gets its values from other views."""
    views, observed = random_views(game), GAMES[game].observation.of
    before, lost = observed(views), set()
    for name in views.dtype.names:
        changed = views.copy()
        changed[name] = views[name][np.random.default_rng(1).permutation(len(views))]
        if np.array_equal(observed(changed), before):
            lost.add(name)
    assert lost == set(IMPLIED[game].split())


@every_game
def test_views_that_read_differently_give_different_arrays_within_bounds(game):
    views, found = random_views(game), GAMES[game]
    arrays, by_array = found.observation.of(views), {}
    for view, array in zip(views, arrays, strict=True):
        readable = found.notation.readable_view(view)
        assert by_array.setdefault(array.tobytes(), readable) == readable
    low, high = found.observation.bounds
    assert (low <= arrays).all()
    assert (arrays <= high).all()


@every_game
def test_earlier_deals_leave_nothing_in_an_observation(game):
    """A bulk run deals into a used state, and a table into a blank one."""
    spec, table = planned_table(game, CONTRACTS[game].TABLES[0]), None
    for simulation, seat in stepped(spec, 3):
        where = (int(simulation.table[key]) for key in ("deal", "rotation"))
        table = table or Table(spec, 0, *where)
        [used] = GAMES[game].observation.of(view_of(game, simulation.table["state"], 0))
        assert np.array_equal(used, table.view(0).observation)
        if seat == NOBODY:
            table = None
        else:
            table.play()


@every_game
def test_a_part_with_the_name_of_a_fact_has_its_meaning(game):
    table, layout = Table(planned_table(game, CONTRACTS[game].TABLES[0])), knocklab.layout(game)
    facts = facts_named(GAMES[game].package)
    shared = [name for name in layout.parts if name in facts]
    assert len(shared) >= 2
    while table.seat is not None:
        view = table.view()
        parts = layout.split(view.observation)
        for name in shared:
            members, fact = layout.parts[name].members, getattr(view, name)
            held = {it for it, there in zip(members, parts[name].flat, strict=False) if there}
            if facts[name].of_action:
                assert held == {card for card in view.hand if fact(card)}
            elif members:
                assert held == ({fact} if isinstance(fact, str) else set(fact or ())), name
            else:
                assert parts[name] == fact, name
        table.play()


@pytest.mark.parametrize("game", ["ninecard", "gin"])
def test_rummy_parts_by_seat_begin_with_the_observer(game):
    layout = knocklab.layout(game)
    sides = ["random"] * GAMES[game].sides[-1]
    table = knocklab.table(game, *sides, rules={"knocking": False})
    while table.seat is not None:
        table.play()
    for seat in range(len(sides)):
        view, cards = table.view(seat), np.array(layout.parts["discarded"].members)
        for step, row in enumerate(layout.split(view.observation)["discarded"]):
            assert tuple(cards[row == 1]) == view.discarded[(seat + step) % len(sides)]


@pytest.mark.parametrize("game", ["dix", "klaverjas"])
def test_the_played_cards_can_be_read_back_in_order(game):
    table, layout = knocklab.table(game, "random", "rules"), knocklab.layout(game)
    while table.seat is not None:
        view = table.view()
        parts, cards = layout.split(view.observation), layout.parts["hand"].members
        played = [
            ((view.seat + parts["played_by"][:, card].argmax()) % 4, cards[card])
            for card in parts["play_order"].argsort()
            if parts["gone"][card]
        ]
        assert tuple(played) == view.played
        assert {cards[card] for card in parts["trick"].nonzero()[1]} == set(view.trick)
        table.play()


def test_the_turns_of_gin_can_be_read_back():
    table, layout = knocklab.table("gin", "random", "random"), knocklab.layout("gin")
    for _ in range(21):
        table.play()
    parts, cards = layout.split(table.view().observation), layout.parts["hand"].members
    actions = [move.action for move in table.moves]
    turns = [(it, actions[n - 1] == "pile") for n, it in enumerate(actions) if it in cards]
    read = zip(parts["turn_discards"].astype(int), parts["turn_takes"], strict=True)
    assert [(cards[card - 1], took) for card, took in read if card] == turns[::-1]
    assert len(turns) > 8


def test_the_turns_of_morris_can_be_read_back():
    table, layout = knocklab.table("morris", "greedy", "random"), knocklab.layout("morris")
    while table.seat is not None:
        table.play()
    points = ("", *layout.parts["mine"].members)
    for seat in range(2):
        parts = layout.split((view := table.view(seat)).observation)
        named = [[points[it] for it in turn] for turn in parts["turns"].astype(int) if turn.any()]
        read = [f"{start}-{end}x{taken}".strip("-x") for start, end, taken in named]
        assert read[::-1] == [move.action for move in table.moves]
        assert {points[it + 1] for it in parts["mine"].nonzero()[0]} == set(view.mine)
    opening = knocklab.table("morris", "greedy", "random", rules={"opening": 1})
    in_hand = [layout.split(opening.view(seat).observation)["in_hand"].tolist() for seat in (0, 1)]
    assert in_hand == [[8, 9], [9, 8]]


@every_game
def test_each_action_has_one_name_that_reads_back(game):
    found = GAMES[game]
    assert list(map(found.notation.read_action, found.layout.actions)) == list(found.actions)
    assert len(set(found.actions)) == len(found.actions)


def test_any_record_is_an_observation():
    colours = set_of({5: "blue", 1: "red"})
    pawn = record(at=np.uint8, colours=colours)
    kind = record(seat=int, odds=float, ready=bool, held=(colours, 2), pawns=(pawn, 2))
    views = np.array([(1, -0.5, True, (2, 34), [(7, 32), (9, 0)])], kind)
    observation = Observation(kind)
    assert observation.of(views).tolist() == [[1, -0.5, 1, 1, 0, 1, 1, 7, 9, 0, 1, 0, 0]]
    assert observation.parts["pawns.colours"] == (slice(9, 13), (2, 2), ("red", "blue"))
    assert observation.bounds[1, [0, 2, 3, 7]].tolist() == [np.inf, 1, 1, 255]
