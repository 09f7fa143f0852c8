"""The expected values are Python's own, for the same expression."""

import ast
import math

import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

from knocklab.games import find_game
from knocklab.kernel.formulas import bind_answers
from knocklab.model import limits
from knocklab.model.errors import InputError
from knocklab.model.expressions import FormulaError
from knocklab.model.formula import Formula
from knocklab.model.text import read_side, strategy_of

GAME = find_game("ninecard")
KNOWN = {"deadwood": 31, "own_turn": 3, "stock_left": 0, "points": 5, "k": -2.5}
FIVE_OF_CLUBS = 4


def text_of(**keys):
    parameters = {"k": {"default": -2.5, "low": -9, "high": 9}}
    return Formula.of_table(GAME, {"parameters": parameters, **keys}).text


def value(expression):
    side = read_side(GAME, text_of(discard=expression))
    views = np.zeros(1, GAME.rules.VIEW)
    for name in KNOWN.keys() & views.dtype.names:
        views[name] = KNOWN[name]
    tables = strategy_of(GAME, side).tables(side.parameters)
    return bind_answers(GAME.rules)(tables, 2, views, np.array([FIVE_OF_CLUBS]))[0]


def compound(inner):
    signs = st.sampled_from(
        ["+", "-", "*", "/", "//", "%", "**", "<", "<=", ">", ">=", "==", "!=", "and", "or"]
    )
    return st.one_of(
        st.builds("({} {} {})".format, inner, signs, inner),
        st.builds("({} {} {} {} {})".format, inner, signs, inner, signs, inner),
        st.builds("({} {})".format, st.sampled_from(["-", "+", "not"]), inner),
        st.builds("({} if {} else {})".format, inner, inner, inner),
        st.builds("{}({}, {}, {})".format, st.sampled_from(["min", "max"]), inner, inner, inner),
        st.builds("abs({})".format, inner),
        st.builds(
            "[{}, 7, {}][{}]".format, inner, inner, st.sampled_from(["0", "1", "2", "-1", "-3"])
        ),
    )


EXPRESSIONS = st.recursive(
    st.sampled_from([*KNOWN, "0.0", "1.0", "2.0", "0.5", "0.1", "7.25", "1e3", "True"]),
    compound,
    max_leaves=12,
)


def in_python(node):
    names = {name: float(number) for name, number in KNOWN.items()}
    return eval(compile(ast.Expression(node), "", "eval"), names)


@settings(max_examples=300)
@given(EXPRESSIONS)
def test_an_expression_is_worth_what_python_says(expression):
    whole = ast.parse(expression, mode="eval").body
    found = value(expression)
    assert abs(found) <= 1e100
    try:
        for node in ast.walk(whole):
            if isinstance(node, ast.BinOp):
                assume(isinstance(part := in_python(node), int | float) and abs(part) < 1e100)
    except ArithmeticError:
        assume(False)
    assert math.isclose(found, in_python(whole), rel_tol=1e-12)


@pytest.mark.parametrize(
    ("expression", "expected"),
    {
        "1 / stock_left + 1 // 0 + 1 % 0": 0,
        "0 ** -1 + (-8) ** 0.5": 0,
        "9 ** 9 ** 9 ** 9": 1e100,
        "-1e99 * 1e99 * 1e99 * 1e99": -1e100,
        "1e99 * 1e99 - 1e99 * 1e99": 0,
        "[4, 5, 6][own_turn]": 6,
        "[4, 5, 6][1e99]": 6,
        "[4, 5, 6][-9]": 4,
        "[4, 5, 6][1.9]": 5,
        "  DeadWood\r\n\t+ 1  # and a remark: ≤ 5\n + 2": 34,
        "9 − 2 × 3 ÷ 6 – 1": 7,
        "TRUE AND NOT false": 1,
    }.items(),
)
def test_what_python_leaves_undefined_or_would_not_read(expression, expected):
    assert value(expression) == expected


@pytest.mark.parametrize(
    ("expression", "marked", "said"),
    [
        ("1 + deadwod < 25", "deadwod", "deadwod: did you mean deadwood?"),
        ("\n  zzz", "zzz", "no fact or parameter"),
        ("points > 3", "points", "for discard only"),
        ("hand > 3", "hand", "for compiled Python only"),
        ("deadwood = 3", "=", "Write =="),
        ("deadwood ≤ 3", "≤", "Write <="),
        ("deadwood < 2,5", "deadwood < 2,5", "like 2.5"),
        ("deadwood <", "<", "is incomplete"),
        ("(deadwood < 3", "(", "never closed"),
        ("__import__('os')", "'", "is not allowed"),
        ("deadwood.real", "deadwood.real", "is not allowed"),
        ("exit()", "exit()", "The functions are"),
        ("min(*[1, 2], 3)", "*[1, 2]", "is not allowed"),
        ("[k for k in [1]][0]", "[k for k in [1]][0]", "is not allowed"),
        ("1 << 2", "1 << 2", "is not allowed"),
        ("1 in [1]", "1 in [1]", "is not allowed"),
        ("2j", "2j", "is not allowed"),
        ("1e999", "1e999", "largest number"),
        ("-" * 900 + "1", None, "nests deeper"),
        ("(" * 400 + "1" + ")" * 400, None, "nested"),
        ("1+" * 600 + "1", None, "longer than the limit"),
    ],
)
def test_a_slip_is_marked_at_its_place(expression, marked, said):
    with pytest.raises(FormulaError, match="In the knock formula") as slip:
        read_side(GAME, text_of(knock=expression))
    assert said in slip.value.cause
    assert marked in (None, expression[slip.value.start : slip.value.end])


SCRAPS = st.lists(
    st.sampled_from(
        [*"()[]{},.:@\"'=<>+-*/%#\n\\ 01", "k", "deadwood", "if", "else", "not", "min", "lambda"]
    )
).map("".join)


@settings(max_examples=400)
@given(st.one_of(st.text(), SCRAPS), st.sampled_from(["formula", "text", "table", "name"]))
@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
def test_any_text_is_a_strategy_that_reads_back_or_an_input_error(typed, place):
    try:
        text = {"text": typed, "table": f"{{{typed}}}"}.get(place)
        keys = {"knock": typed} if place == "formula" else {"knock": "1", "summary": typed}
        side = read_side(GAME, text_of(**keys) if text is None else text)
    except InputError:
        return
    assert read_side(GAME, side.text) == side


def test_a_formula_of_the_greatest_length_plays():
    chain = "<".join(["k", *map(str, range(100, 345))])
    assert len(chain) > 0.95 * limits.MAX_EXPRESSION_LENGTH
    assert value(chain) == 1
