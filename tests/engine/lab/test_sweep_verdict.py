import re

import pytest

from knocklab.model.text import axis_text
from knocklab.verdicts.sweep_verdict import sweep_verdict
from tests.support import played


def sweep(opponent="conservative", rounds=20_000, **axes):
    return played("conservative", opponent, rounds=rounds, **axes)


@pytest.mark.parametrize("seed", range(1, 9))
def test_a_value_is_tied_with_the_best_exactly_if_their_cell_includes_zero(seed):
    result = sweep(x="knock=15:35:5", y="knock=15:35:5", seed=seed)
    verdict, values = sweep_verdict(result), result.experiment.x.values
    best = values[verdict.best.index]
    cells = result.matchups.query(f"x == {best} and y != {best}")
    assert (cells["high"] > 0).all()
    assert [values[index] for index in verdict.best.tied] == cells.query("low <= 0")["y"].tolist()
    assert ("beats every other value" in verdict.sentence) == (cells["low"] > 0).all()


def test_the_opening_grids_close_pair_is_told_as_its_cell_tells_it():
    result = sweep(x="knock=20,25,30", y="knock=20,25,30", rounds=100_000)
    assert "and the closest, 20, by 0.06 ± 0.04" in sweep_verdict(result).sentence


def test_where_the_headline_asks_something_else_than_a_cell_it_says_so():
    result = sweep(x="knock=15:35:5", y="knock=15:35:5")
    assert "highest average over its column" in sweep_verdict(result, "average").question
    assert "one question" in sweep_verdict(result).question


@pytest.mark.parametrize(
    ("axes", "said"),
    [
        ({"x": "knock=0:60:20", "together": True}, "meets only itself"),
        ({"x": "until=1,5,9"}, "until makes no difference"),
        ({"x": "until=1,5,9", "y": "knock=10,40"}, "until makes no difference"),
        ({"x": "clock=table,own", "y": "clock=table,own"}, "clock makes no difference"),
        ({"x": "knock=30"}, "the only value tried"),
    ],
)
def test_no_value_is_best_where_there_is_nothing_to_choose(axes, said):
    verdict = sweep_verdict(sweep(rounds=2000, **axes))
    assert said in verdict.sentence
    assert verdict.best is None
    assert not re.search(r"=\w+ is best", verdict.sentence)


def test_values_that_cannot_be_told_apart_crown_none():
    assert "No value is surely best" in sweep_verdict(sweep(x="knock=24:26", rounds=400)).sentence


@pytest.mark.parametrize(
    ("axes", "wider"),
    [
        ({"x": "knock=40:60:10"}, "knock=20:60:10"),
        ({"x": "knock=60,50,40", "y": "knock=40:60:10"}, "knock=20:60:10"),
        ({"x": "knock=0:10:5"}, "knock=0:20:5"),
        ({"x": "knock=20,70"}, "knock=0,20,70"),
        ({"x": "knock=0,25,60"}, None),
        ({"x": "knock=0,100"}, None),
        ({"x": "draw=melds,pile"}, None),
    ],
)
def test_a_best_value_at_the_edge_points_beyond_it_if_there_is_a_beyond(axes, wider):
    verdict = sweep_verdict(sweep(**axes))
    assert (verdict.wider and axis_text(verdict.wider)) == wider
    assert (f"beyond it: try {wider}" in verdict.sentence) == bool(wider)
