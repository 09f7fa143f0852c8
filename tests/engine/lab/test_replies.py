"""Best replies and equilibria, on matrices whose answers can be seen by eye."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from knocklab.verdicts.replies import Replies, equilibrium_said, replies_in
from knocklab.verdicts.scales import Scale
from tests.support import played

X, Y = np.mgrid[:5, :5]


def saddle(x, y):
    """By column and row. The player wants x and the opponent y, whatever the other does."""
    return (Y - y) ** 2 - (X - x) ** 2


def replies(means, doubt=0.1, alike=None):
    means = np.ravel(means).astype(float)
    cells = pd.DataFrame({"mean": means, "low": means - doubt, "high": means + doubt})
    return Replies.of(Scale(cells, "points"), 5, alike)


@cache
def grid():
    axes = dict.fromkeys("xy", "knock=10:50:10")
    return played("conservative", "conservative", **axes, rounds=2)


def test_each_line_follows_its_own_sides_interest():
    found = replies(-((X - Y) ** 2) + 10 * (Y - 3) ** 2)
    assert [best.index for best in found.player] == [0, 1, 2, 3, 4]
    assert [best.index for best in found.opponent] == [3] * 5
    assert (found.crossings, found.is_sure) == ([(3, 3)], True)


@pytest.mark.parametrize(
    ("means", "doubt", "area", "said"),
    [
        (saddle(2, 2), 0.1, ((2, 2), (2, 2)), "knock under 30 for both sides. That is the equil"),
        (
            saddle(1, 3),
            0.1,
            ((1, 1), (3, 3)),
            "knock under 20 for the player and knock under 40 for the opponent. That is",
        ),
        (saddle(2, 2), 0.6, ((1, 3), (1, 3)), "anywhere in the dotted frame: 20 to 40 for both"),
        (saddle(1.5, 3), 0.1, ((1, 2), (3, 3)), "meet in 2 cells that score exactly alike"),
        (saddle(2, 2), 9, None, "Play more rounds"),
        # The player wants to match the opponent, who wants to differ.
        (X == Y, 0.1, None, "none is an equilibrium"),
        (
            saddle(1.5, 1.5) + 0.1 * (X == Y),
            0.1,
            ((1, 2), (1, 2)),
            "No cell lies on both lines, but some are too close to call",
        ),
        (-1 * (X == 0) + (Y == 0), 0.1, None, "all over the grid"),
    ],
)
def test_only_a_sure_crossing_is_called_the_equilibrium(means, doubt, area, said):
    found = replies(means, doubt)
    assert found.area == area
    assert said in equilibrium_said(grid(), found)
    assert found.is_sure == ("That is" in said)


@pytest.mark.parametrize(
    ("means", "crossings", "said"),
    [
        # Together the opponents would rather play 50, but none of them can do so alone.
        (-((X - 1) ** 2) - 9 * Y, [(1, 1)], "cross at knock under 20. That is the equilibrium"),
        (-abs(X - np.clip(Y, 1, 2)), [(1, 1), (2, 2)], "values that may be one: 20 to 30."),
        ((Y + 1) % 5 == X, [], "No value here is an equilibrium"),
    ],
)
def test_among_several_players_an_equilibrium_is_its_own_best_reply(means, crossings, said):
    found = replies(means, alike=np.ravel(X == Y))
    assert found.crossings == crossings
    assert said in equilibrium_said(grid(), found)


def test_several_opponents_of_another_kind_get_the_players_line_and_no_equilibrium():
    axes = dict.fromkeys("xy", "knock=10:30:10")
    result = played("conservative:discard=best", "conservative", **axes, rounds=600, players=3)
    found = replies_in(result, Scale.of_payoffs(result))
    assert (len(found.player), found.opponent, found.area) == (3, [], None)
    assert equilibrium_said(result, found) == ""


@pytest.mark.parametrize(
    "axes",
    [
        {"y": "knock=10,40,20"},
        {"y": "knock=10,40"},
        {"y": "rule.penalty=0:20:10"},
        {"y": "until=1:3"},
        {"y": "knock=10:30:10", "together": True},
        {"y": "knock=10:30:10", "rounds": 2},
        {},
    ],
)
def test_there_are_no_lines_unless_both_sides_have_numbers_that_matter(axes):
    result = played("conservative", "conservative", x="knock=10:30:10", **{"rounds": 400} | axes)
    assert replies_in(result, Scale.of_payoffs(result)) is None


def test_the_equilibrium_of_a_played_grid_is_the_value_that_beats_all_others():
    result = played("conservative", "conservative", x="knock=5:45:20", y="knock=5:45:20")
    found = replies_in(result, Scale.of_payoffs(result))
    assert (found.crossings, found.is_sure) == ([(1, 1)], True)
