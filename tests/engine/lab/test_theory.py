import json
from datetime import date
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest

import knocklab
from knocklab.game_theory import equilibria
from knocklab.game_theory.matrices import examples, read_matrix
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned
from knocklab.model.errors import InputError
from knocklab.model.request import Request
from knocklab.verdicts.ranking import ranking_of
from tests.support import played, shared


def solved(text):
    return equilibria.solved(read_matrix(examples()[text].matrix if text in examples() else text))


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
            "There are infinitely many equilibria: 2 pure, and a range of mixed ones. "
            "For Row, R1 (weakly) is dominant.",
        ),
        (
            "1,1 1,1\n1,1 1,1",
            "Every choice and every mix is an equilibrium: "
            "nobody's own choice changes their payoff.",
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


def test_every_shared_matrix_has_its_equilibria(cli):
    for case in map(json.loads, shared("cases/matrices/equilibria.jsonl").read_text().splitlines()):
        found = cli("theory - --json", stdin=case["matrix"].encode()).json["equilibria"]
        assert sorted((each["row"], each["column"]) for each in found) == sorted(
            (each["row"], each["column"]) for each in case["equilibria"]
        )


def test_a_tiny_difference_counts_beside_a_huge_payoff():
    game = solved("1e-12,1e-12 0,0\n0,0 -1000000,-1000000")
    assert game.verdict.startswith("In the only equilibrium, Row plays R1, and Column plays C1.")
    assert game.cell_text(0, 0) == "0.000000000001, 0.000000000001"


def test_the_command_and_the_function_read_a_file_that_excel_saved(cli, tmp_path):
    (file := tmp_path / "game.txt").write_bytes(
        "\tÉté\tB\r\nx\t3\t−1\r\ny\t−2\t1\r\n".encode("utf-16")
    )
    assert "Row plays x 3/7, y 4/7, and Column plays Été 2/7, B 5/7" in cli("theory", file).out
    rows = [[3, -1], [-2, 1]]
    pairs = [[(Fraction(each, 2), -each) for each in row] for row in rows]
    frames = pd.DataFrame(rows), pd.DataFrame(pairs, ["x", "y"]).map(lambda p: f"{p[0]}, {p[1]}")
    for matrix in (file, str(file), str(rows), rows, np.array(rows) / 10, pairs, *frames):
        assert knocklab.theory(matrix)["row"][0] == [Fraction(3, 7), Fraction(4, 7)]


def test_huge_payoffs_are_solved_and_shown_exactly(cli):
    long = 10**35 + 1
    text = f"{long},1 0,0\n0,0 2000000,1e99"
    game = solved(text)
    assert (game.cell_text(0, 0), game.cell_text(1, 1)) == (f"{long}, 1", "2000000, 1e+99")
    assert "≈" in game.findings(0)["It secures"]
    mixed = cli("theory - --json", stdin=text.encode()).json["equilibria"][-1]
    assert Fraction(mixed["column"][0]) == Fraction(2000000, long + 2000000)


def test_the_encoding_is_said_and_can_be_set(cli, tmp_path):
    (file := tmp_path / "game.csv").write_bytes(",Łódź,B\nx,3,-1\ny,-2,1".encode("cp1250"))
    assert "not as UTF-8" in cli("theory", file).out
    assert "Łódź 2/7" in cli("theory --encoding cp1250", file).out
    assert "--encoding" in cli("theory --encoding utf-8", file).err
    found = knocklab.theory(file, encoding="cp1250").attrs
    assert found["choices"][1] == ["Łódź", "B"]
    assert "read as cp1250" in found["reading"]


def test_a_workbook(cli, tmp_path):
    book, file = openpyxl.Workbook(), tmp_path / "game.xlsx"
    for row in (["Duel"], [], [None, "go\nleft", "R&D"], ["x", 0.3, -0.1], ["y", -0.2, 0.1]):
        book.active.append(row)
    book.active["Z900"].number_format = "0.0"
    book.save(file)
    assert "Column plays go left 2/7, R&D 5/7" in cli("theory", file).out

    other = book.create_sheet("Other")
    for row in ([1, 2], [3, 4]):
        other.append(row)
    book.save(file)
    assert "--sheet" in cli("theory", file).err
    assert "Ignored sheets: 'Sheet'" in cli("theory --sheet Other", file).out
    assert knocklab.theory(file, sheet="Other")["payoffs"][0] == (3, -3)

    other["A1"] = date(2026, 1, 3)
    book.save(file)
    with pytest.raises(InputError, match="is a date"):
        knocklab.theory(file, sheet="Other")


def test_the_command_asks_what_a_comma_means(cli):
    text = b"0,5;1,5\n2,5;0,25"
    assert "--comma pair, decimal" in cli("theory -", stdin=text).err
    answer = cli("theory - --comma decimal --json", stdin=text).json
    assert answer["payoffs"]["row"] == [["1/2", "3/2"], ["5/2", "1/4"]]


def test_when_measured_milling_dominates():
    example = examples()["mills_measured"]
    result = Lab().try_out(planned(Request.of(**example.sweep).but(rounds=1000)))
    game = equilibria.solved_sweep(example, result)
    assert game.verdict == "In equilibrium, both play mill. For both, mill is dominant."
    assert game.matrix.payoffs[0][0, 1] > 0.9 > -0.9 > game.matrix.payoffs[0][1, 0]


def test_a_tournament_keeps_its_ranking():
    result = played("conservative", "random", "marathoner", tournament=True, rounds=4000)
    game, standings = (
        equilibria.solved_tournament(result),
        ranking_of(result).standings.sort_index(),
    )
    assert np.array_equal(game.outlooks[0].mix.mean, standings["nash"])
    assert "Random (by Conservative" in game.findings(1)["Dominated"]
    assert game.matrix.is_zero_sum
    assert "±" in game.payoff_text(0, 0, 1)
