import numpy as np
import pytest

from engine.lab import theory
from engine.lab.lab import Lab, planned
from engine.lab.matrices import examples, read_matrix
from engine.lab.ranking import ranking_of
from engine.model.errors import InputError
from engine.model.request import Request
from tests.support import played


def solved(text):
    return theory.solved(read_matrix(examples()[text].matrix if text in examples() else text))


@pytest.mark.parametrize(
    ("matrix", "verdict"),
    [
        ("mills", "In the only equilibrium, both play no mill. For both, no mill is dominant."),
        ("prisoners", "In the only equilibrium, both play defect. For both, defect is dominant."),
        ("stag_hunt", "There are 3 equilibria: 2 pure, 1 mixed."),
        (
            "rock_paper_scissors",
            "In the only equilibrium, both play rock 1/3, paper 1/3, scissors 1/3.",
        ),
        (
            "1,0 1,2\n1,1 0,0",
            "There are 3 equilibria: 2 pure, 1 mixed. For Row, R1 (weakly) is dominant.",
        ),
    ],
)
def test_verdicts(matrix, verdict):
    assert solved(matrix).verdict == verdict


def test_a_safe_strategy_need_not_be_the_best_equilibrium():
    game = solved("stag_hunt")
    assert list(game.findings(0).values()) == ["none", "none", "hare", "3"]
    assert game.equilibrium_table.iloc[-1].tolist() == [
        "mixed",
        *["stag 0.75, hare 0.25"] * 2,
        "3, 3",
    ]


def test_each_player_is_judged_by_its_own_payoffs():
    game = solved("a b c\nup: 1,0 1,2 0,1\ndown: 0,3 0,1 2,0")
    assert game.findings(0)["Dominated"] == "none"
    assert game.findings(1)["Dominated"] == "c (by b)"
    assert (game.payoff_text(0, 1, 0), game.payoff_text(1, 1, 0)) == ("0", "3")


@pytest.mark.parametrize(
    "text",
    ["1 -0.5\n0 2", "(1, -1) (−1/2, 1/2)\r\n\r\n(0,0) (2,-2)", "a\tb c\nx:\t1\t-.5\ny: 0;+2"],
)
def test_ways_to_type_one_matrix(text):
    matrix = read_matrix(text)
    assert matrix.payoffs[0].tolist() == [[1, -0.5], [0, 2]]
    assert matrix.is_zero_sum


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (" \n", "no payoffs"),
        ("left right", "no payoffs"),
        ("1 2\n3", "Row 2 needs 2 cells, and has 1"),
        ("1 2\n3 nan", "Row 2: 'nan' is not a number"),
        ("1 1/0", "'1/0' is not a number"),
        ("1 2000000", "past the limit"),
        ("1,2,3", "A comma joins"),
        ("1,2 3", "one payoff and some two"),
        ("a: 1\na: 2", "Two rows are named 'a'"),
        ("1\n" * 11, "11 rows, and the limit is 10"),
        ("1 " * 3000, "longer than the limit"),
    ],
)
def test_a_refusal_names_the_fault(text, fault):
    with pytest.raises(InputError, match=fault):
        read_matrix(text)


def test_when_measured_milling_dominates():
    example = examples()["mills_measured"]
    result = Lab().try_out(planned(Request.of(**example.sweep).but(rounds=1000)))
    game = theory.solved_sweep(example, result)
    assert game.verdict == "In equilibrium, both play mill. For both, mill is dominant."
    assert game.matrix.payoffs[0][0, 1] > 0.9 > -0.9 > game.matrix.payoffs[0][1, 0]


def test_a_tournament_keeps_its_ranking():
    result = played("conservative", "random", "marathoner", tournament=True, rounds=4000)
    game, standings = theory.solved_tournament(result), ranking_of(result).standings.sort_index()
    assert np.array_equal(game.outlooks[0].mix.mean, standings["nash"])
    assert "random (by conservative" in game.findings(1)["Dominated"]
    assert game.matrix.is_zero_sum
    assert "±" in game.payoff_text(0, 0, 1)
