import pytest

from knocklab.game_theory.matrices import read_matrix
from knocklab.model.errors import InputError

ZERO_SUM = [[1, -2.5], [0, 2], [-0.125, 4]]
FIRST, SECOND = [[1, 4, -2], [0, 3, 5]], [[7, 0, 2], [-1, 6, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "1 -2.5\n0 2\n-1/8 4",
        "(1, -1) (−5/2, 5/2)\r\n\r\n(0,0) (2,-2)\r\n(-.125, .125)(4, -4)",
        "a\tb c\nx:\t1\t-2.5\ny: 0;+2\nz: -.125 | 4",
        "1 (2.5)\n0 2\n(0.125) 4",
        "$1.00\t($2.50)\n$0.00\t$2.00\n-$0.125\t$4.00",
        "1.0e+00 -25E-1\n0e0 2\n-1.25e-01 4",
        "1,-2.5\n0,2\n-0.125,4\n",
        '"1","-2.5"\n"0","2"\n"-0.125","4"\n',
        "1, -2.5\n0, 2\n-0.125, 4",
        "1;-2,5\n0;2\n-0,125;4",
        "1,000\t-2,500\n0,000\t2,000\n-0,125\t4,000",
        '1,"-2,5"\n0,2\n"-0,125",4',
        "[[1,-2.5],[0,2],[-0.125,4]]",
        "[\n  [\n    1,\n    -2.5\n  ],\n  [0, 2],\n  [-0.125, 4],\n]",
        "A = np.array([[1, -2.5],  # up\n  [0, 2], [-0.125, 4]], dtype=float)",
        "[[ 1.    -2.5  ]\n [ 0.     2.   ]\n [-0.125  4.   ]]",
        "[1, -2.5]\n[0, 2]\n[-0.125, 4]",
        "[1 -2.5; 0 2; -1/8 4]",
        "1 -2.5; 0 2; -1/8 4",
        "{{1, -5/2}, {0, 2}, {-1/8, 4}}",
        "\\begin{pmatrix}\n1 & -2.5 \\\\\n0 & 2 \\\\\n-0.125 & 4\n\\end{pmatrix}",
        "\\begin{array}{c|c} 1 & -\\frac{5}{2} \\\\ 0 & 2 \\\\ \\hline -0.125 & 4 \\end{array}",
        " $ 1.00 \t $ (2.50)\n $ -   \t $ 2.00 \n $ (0.125)\t $ 4.00 ",
        "       [,1] [,2]\n[1,]  1.000 -2.5\n[2,]  0.000  2.0\n[3,] -0.125  4.0",
        "# my game\n1 –2.5\n0\xa02\n-0.125 4",
        "Game 1 of week 3\n\n1 -2.5\n0 2\n-0.125 4",
    ],
)
def test_ways_to_write_a_zero_sum_game(text):
    matrix = read_matrix(text)
    assert matrix.payoffs[0].tolist() == ZERO_SUM
    assert matrix.is_zero_sum


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("   1  2\na: 1 -2.5\nb: 0 2\nc: -.125 4", "a|b|c", "1|2"),
        ("1  2\n1: 1 -2.5\n2: 0 2\n3: -.125 4", "1|2|3", "1|2"),
        ("\tGo L\tNo 2\na a\t1\t-2.5\nb\t0\t2\nc 3\t-.125\t4", "a a|b|c 3", "Go L|No 2"),
        (',"go\r\nleft",R\r\na,1,-2.5\r\nb,0,2\r\nR&D,-.125,4', "a|b|R&D", "go left|R"),
        ("\tR&D\tR\na\t1\t-2.5\nb\t0\t2\nM&A\t-.125\t4", "a|b|M&A", "R&D|R"),
        ("&L&R\\\\ a&1&-2.5\\\\ b&0&2\\\\ c&-.125&4", "a|b|c", "L|R"),
        ("L\tR\na\t1\t-2.5\nb\t0\t2\nc\t-.125\t4", "a|b|c", "L|R"),
        ("\t10\t20\n5\t1\t-2.5\n6\t0\t2\n7\t-.125\t4", "5|6|7", "10|20"),
        (",0,1\n0,1,-2.5\n1,0,2\n2,-.125,4", "0|1|2", "0|1"),
        ("Me\\You,10,20\n5,1,-2.5\n6,0,2\n7,-.125,4", "5|6|7", "10|20"),
        ("price,10,20\n5,1,-2.5\n6,0,2\n7,-.125,4", "5|6|7", "10|20"),
        ("name,10,20\na,1,-2.5\nb,0,2\nc,-.125,4", "a|b|c", "10|20"),
        ('Bids,,\n,,\nmove,L,R\n"a, b",1,-2.5\nb,0,2\nc,-.125,4\n,,', "a, b|b|c", "L|R"),
        (";;Bob;\n;;L;R\nAnn;a;1;-2,5\n;b;0;2\n;c;-0,125;4", "a|b|c", "L|R"),
        ("      L    R\nno mill  1  -2.5\nb  0  2\nc  -0.125  4", "no mill|b|c", "L|R"),
        ("       0    1\n0  1.000 -2.5\n1  0.000  2.0\n2 -0.125  4.0", "0|1|2", "0|1"),
        ("| |L|R|\n|--|:-:|--|\n| **a** | 1 | -2.5 |\n|b|0|2|\n|c|-.125|4|", "a|b|c", "L|R"),
    ],
)  # fmt: skip
def test_names_are_never_payoffs(text, rows, columns):
    matrix = read_matrix(text)
    assert matrix.payoffs[0].tolist() == ZERO_SUM
    assert matrix.choices == (rows.split("|"), columns.split("|"))


@pytest.mark.parametrize(
    "text",
    [
        "1,7 4,0 -2,2\n0,-1 3,6 5,1",
        "1 2 3\n1,7 4,0 -2,2\n0,-1 3,6 5,1",
        "1, 7 | 4, 0 | (2), 2\n0, (1) | 3, 6 | 5, 1",
        "(1 7) (4 0) (-2 2)\n(0 -1) (3 6) (5 1)",
        "1 7 | 4 0 | -2 2\n0 -1 | 3 6 | 5 1",
        "(1;7) (4;0) (-2;2)\n(0;-1) (3;6) (5;1)",
        "1;7 4;0 -2;2\n0;-1 3;6 5;1",
        "a b c\nR1 1;7 4;0 -2;2\nR2 0;-1 3;6 5;1",
        "up: 1|7  4|0  -2|2\ndown: 0|-1  3|6  5|1",
        "1:7\t4:0\t-2:2\n0:-1\t3:6\t5:1",
        "(1,7), (4,0), (-2,2)\n(0,-1), (3,6), (5,1)",
        "1,7, 4,0, -2,2\n0,-1, 3,6, 5,1",
        ',a,b,c\nx,"1,7","4,0","-2,2"\ny,"0,-1","3,6","5,1"',
        "\ta\tb\tc\nx\t1,7\t4,0\t-2,2\ny\t0,-1\t3,6\t5,1",
        "[[(1, 7), (4, 0), (-2, 2)], [(0, -1), (3, 6), (5, 1)]]",
        "[(1,7) (4,0) (-2,2); (0,-1) (3,6) (5,1)]",
        f"A = {FIRST}\nB = {SECOND}",
        f'{{"A": {FIRST}, "B": {SECOND}}}',
        'NFG 1 R "A {game}" { "Ann" "Bob" } { 2 3 }\n\n1 7 0 -1 4 0 3 6 -2 2 5 1',
        'NFG 1 R "" { "Ann" "Bob" }\n{ { "x" "y" }\n{ "a" "b" "c \\"2\\"" } }\n"A comment"\n'
        '{ { "" 5, 1 } { "won" 1, 7 } { "" 0, -1 } { "" 8/2, 0 } { "" 3 6 } { "" -2, 2 } }\n'
        "2 3 4 5 6 1",
    ],
)
def test_ways_to_write_both_players_payoffs(text):
    first, second = read_matrix(text).payoffs
    assert (first.tolist(), second.T.tolist()) == (FIRST, SECOND)


def test_gambit_names_its_players_and_has_an_outcome_of_nothing():
    matrix = read_matrix('NFG 1 R "" { "Ann" "Bob" } { { "x" } { "a" "b" } } { { "" 1, 2 } } 0 1')
    assert (matrix.players, matrix.choices) == (("Ann", "Bob"), (["x"], ["a", "b"]))
    assert matrix.payoffs[1].tolist() == [[0], [2]]


@pytest.mark.parametrize(
    ("text", "comma", "first", "said"),
    [
        ("0,-1\n1,0", None, [[0, -1], [1, 0]], "2 × 2 cells of one payoff"),
        ("only\nx: 0,-1\ny: 1,0", None, [[0], [1]], "2 × 1 cells of two payoffs"),
        ("3,3;0,5\n5,0;1,1", None, [[3, 0], [5, 1]], "two payoffs"),
        ("0,5;1,5\n2,5;0,25", "decimal", [[0.5, 1.5], [2.5, 0.25]], "decimal commas"),
        ("0,5;1,5\n2,5;0,25", "pair", [[0, 1], [2, 0]], "two payoffs"),
        ("1.200,5;3\n-1 000;0", None, [[1200.5, 3], [-1000, 0]], "decimal commas"),
        ("-1 500,5;3\n1 200;0", None, [[-1500.5, 3], [1200, 0]], "decimal commas"),
        ("-1,000,000\t2\n1,500\t0", None, [[-1000000, 2], [1500, 0]], "thousands"),
        ("1,500\t2", "thousands", [[1500, 2]], "thousands"),
        ("1  2\n3 4\n5 6", None, [[3, 4], [5, 6]], "read as the columns' names"),
        ("x 7 8\na 3 4\nb 5 6", None, [[7, 8], [3, 4], [5, 6]], "first line is read as payoffs"),
        ("Week 3\n\n# mine\n// old\n1 2 3", None, [[1, 2, 3]], "'// old', '# mine', 'Week 3'"),
        ("Payoffs:\n1 2\n3 4", None, [[1, 2], [3, 4]], "Ignored: 'Payoffs:'"),
        (",,L,R\nAnn,a,1,2\n,b,3,4", None, [[1, 2], [3, 4]], "Ignored: 'Ann'"),
        ("[[1, 2],  # up\n [3, 4]]", None, [[1, 2], [3, 4]], "Ignored: '# up'"),
        ('NFG 1 R "Duel" { "a" "b" } { 1 1 } 1 2', None, [[1]], "Ignored: 'Duel'"),
        ("(1) 2", None, [[-1, 2]], "in parentheses is negative"),
        ("1 2\n3 4\n5 6", None, [[1, 2], [3, 4], [5, 6]], "first line is read as payoffs"),
    ],
)
def test_it_says_how_it_read(text, comma, first, said):
    matrix = read_matrix(text, comma=comma)
    assert matrix.payoffs[0].tolist() == first
    assert said in matrix.reading


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (" \n", "no payoffs"),
        ("left right", "no payoffs"),
        ("1 2\n3", "Row 2 needs 2 cells, and has 1"),
        ("a: 1\nb: 2 3\nc: 4 5", "Row 2 needs 1 cells"),
        ("1 2\n3 nan", "Row 2: 'nan' is not a number"),
        ("1 x\n2 3\n4 5", "Row 1: 'x' is not a number"),
        ("a 1 x\nb 2 3\nc 4 5", "Row 1: 'x' is not a number"),
        (",a,b\nx,n/a,1\ny,2,3\nz,4,5", "'n/a' is not a number"),
        ("NaN,1,2\n3,4,5\n6,7,8", "'NaN' is not a number"),
        ("#DIV/0!,1\n2,3\n4,5", "'#DIV/0!' is not a number"),
        ("x: 1 2\ny: 3 4\nTotal: 4 6", "'Total' looks like a summary"),
        ("a b c\n1 2\n3 4", "Row 1 needs 3 cells, one for each of 'a, b, c'"),
        ("1\t\t2\n3\t4\t5", "Row 1: Cell 2 is empty"),
        ("1 1/0", "'1/0' is not a number"),
        ("1 1e999999999", "past the limit"),
        ("1 " + "9" * 41, "past the limit"),
        ('"a,1,2\nb,3,4', "never closed"),
        ("3,3\t1,4\n4,1\t2,2", "may separate two payoffs"),
        ("[" * 2000, "nested too deep"),
        ("1 1e-999999999", "past the limit"),
        ("1,2,3 4,5", "A comma joins"),
        ("1, 2 | 3", "one payoff and some two"),
        ("3,3;0,5\n5,0;1", "one payoff and some two"),
        ("0,5 1\n2 -1,5", "decimal comma"),
        ("0,5 1,5\n2,5 0,25", "decimal comma"),
        ("0,3;1,2\n2,7;0,4", "decimal comma"),
        ("1,0\t-2,3\n0,7\t4,1", "decimal comma"),
        ("1,500\t2\n3\t4", "thousands separator"),
        ("x,1,2\na,3,4\nb,5,6", "may be a row named 'x', or the columns' names"),
        ("3 0\n5 1\n\n3 5\n0 1", "two blocks"),
        ("2 2\n\n3 0\n5 1\n\n3 5\n0 1", "two blocks"),
        ("[[0,5, 1,5], [2, -0,25]]", "'0,5' may be a decimal comma"),
        ("[[0,5; 1,5]; [2,5; 0]]", "'0,5' may be a decimal comma"),
        ("[0,5 1,5; 2,5 0]", "'0,5' may be a decimal comma"),
        ("[[1, 2], [3, 4]", "brackets do not match"),
        ("[[1, 2], [3]]", "Row 2 needs 2 cells"),
        ("[[1, 2], 3]", "a list of rows"),
        ('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 1 2 3', "3 players"),
        ('NFG 1 R "" { "a" "b" } { 2 2 } 1 2 3 4', "payoffs for 4 cells, and has 2"),
        ('EFG 2 R "" { "a" "b" }', "game tree"),
        ("a: 1\na: 2", "Two rows are named 'a'"),
        ("1\n" * 11, "11 rows, and the limit is 10"),
        ("1 " * 3000, "longer than the limit"),
    ],
)
def test_a_refusal_names_the_fault(text, fault):
    with pytest.raises(InputError, match=fault):
        read_matrix(text)
