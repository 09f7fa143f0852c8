import pytest
from hypothesis import given, settings, strategies as st

from knocklab.games.morris.notation import analyze, state_of
from knocklab.games.morris.rules import set_up
from knocklab.games.morris.search.alphabeta import UNSETTLED, WIN, search
from knocklab.games.morris.search.analysis import efforts, prepared
from knocklab.games.morris.search.evaluation import TUNED_WEIGHTS, Weights
from tests.engine.games.morris import plain
from tests.support import played

any_weights = st.builds(Weights, *[st.integers(-50, 150)] * 4)
going = plain.positions.filter(plain.Position.turns)


@settings(max_examples=40)
@given(going, any_weights, st.integers(1, 3))
def test_pruned_search_equals_plain_minimax(position, weights, depth):
    depth = min(depth, 2) if len(position.turns()) * len(position.swapped.turns()) > 150 else depth
    desk = prepared(state_of(position.as_json())["seen"], weights, slots=0)
    assert search(desk, depth) == position.minimax(depth, weights)


@settings(max_examples=60)
@given(going, any_weights, st.sampled_from([0, 7, 5000]))
def test_pruning_and_transpositions_change_no_value_while_deepening(position, weights, slots):
    view = state_of(position.as_json())["seen"]
    clever, unpruned = prepared(view, weights, slots=slots), prepared(view, weights, slots=0)
    unpruned.searches["prunes"], unpruned.searches["budget"] = False, 1_000_000
    for depth in range(1, 9):
        if (value := search(unpruned, depth)) == UNSETTLED:
            break
        assert search(clever, depth) == value
    assert depth > 3


def test_unpruned_search_visits_every_line_and_pruning_saves_most():
    rows = efforts(state_of({"turns": []})["seen"], 5)
    assert rows[-1].unpruned == 24 + 552 + 12_144 + 255_024 + 5_140_800
    assert rows[-1].with_transpositions < rows[-1].pruned < rows[-1].unpruned / 20


@settings(max_examples=15)
@given(going)
def test_analyze_gives_each_turn_its_value_and_a_line_that_leads_to_the_best(position):
    answer = analyze(position.as_json() | {"depth": 2, "tables": 0})
    turns = position.turns()
    assert answer["values"] == {t: -then.minimax(2, TUNED_WEIGHTS, 1) for t, then in turns.items()}
    for turn in answer["line"]:
        position = position.turns()[turn]
    plies = len(answer["line"])
    assert (-1) ** plies * position.minimax(plies, TUNED_WEIGHTS, plies) == answer["value"]


def test_search_knows_a_third_occurrence():
    there_and_back = ["a1-a4", "g7-g4", "a4-a1", "g4-g7"]
    position = {"white": "a1 b2 c3 d5", "black": "g7 f6 e5 d1 d3 b6", "depth": 1, "tables": 0}
    position["turns"] = [*there_and_back, *there_and_back[:3]]
    assert analyze(position)["values"]["g4-g7"] == 0
    assert analyze(position | {"repetition": False})["values"]["g4-g7"] > 100


@pytest.mark.parametrize(("turns_played", "value"), [(198, 0), (199, WIN - 1), (197, WIN - 1)])
def test_a_win_on_the_last_turn_counts_and_a_later_one_does_not(turns_played, value):
    view = state_of({"white": "a1 d1 g4 b6", "black": "c5 e3 f6"})["seen"]
    sides = int(view["own"]), int(view["other"])
    set_up(view, *(sides if turns_played % 2 else sides[::-1]), turns_played)
    assert search(prepared(view), 4) == value


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [("minimax:depth=3", "minimax:depth=1"), ("champion:nodes=5000", "minimax:depth=3")],
)
def test_looking_further_wins(stronger, weaker):
    assert played(stronger, weaker, game="morris", rounds=60).matchups["low"][0] > 0
