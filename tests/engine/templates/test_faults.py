"""Outside `knocklab check` too, a fault in a user's game is one error that names its line."""

import pickle

import pytest

import knocklab
from tests.dashboard.test_pages import text, visit
from tests.engine.templates.planting import before, marked, planted
from tests.support import template

pytestmark = pytest.mark.exhaustive  # each compiles a game from nothing

R, S = "rules.py", "strategies.py"
APPLY, HOLD = "    seen.turns += 1", "    return HOLD if view.pot >= params.at else ROLL"
IMPORT, TO_ACT = "from knocklab.kit", "def to_act(state: Record) -> int:"
DEAL = '    """Pig has nothing to deal.'

FAULTS = {
    "field": ("Did you mean `dice`?", before(R, DEAL, "below(state.dise, 6)  # here")),
    "stored field": ("Did you mean `pot`?", before(R, DEAL, "state.seen.pott = 0  # here")),
    "helper": (
        "Put @inline above helper",
        before(R, "MAX_TURNS = 100", "def helper(): return 1"),
        before(R, DEAL, "helper()  # here"),
    ),
    "dict": (
        "cannot use WORTH, a dict",
        before(R, "MAX_TURNS = 100", "WORTH = {1: 2}"),
        before(R, DEAL, "state.seen.pot = WORTH[1]  # here"),
    ),
    "name": ("nothing is not defined", before(R, DEAL, "nothing()  # here")),
    "unsupported": ("cannot compile", before(R, DEAL, "import math  # here")),
    "arguments": ("takes (stream", before(R, DEAL, "below(6)  # here")),
    "float": ("a seat or NOBODY", marked(R, "int(seen.turns % 2)", "seen.turns / 2")),
    "none": ("a seat or NOBODY", marked(R, "return NOBODY", "return None")),
    "no view": ("a VIEW record", marked(R, "    return state.seen", "    return state")),
    "random": (
        "cannot be repeated",
        before(R, IMPORT, "from random import random"),
        before(R, DEAL, "random()  # here"),
    ),
    "walrus": (
        ":= here",
        before(R, APPLY, "if (a := seat + 1) and (b := a * 2) > 1: b += 1  # here"),
    ),
    "recursion": (
        "calls itself",
        before(R, "MAX_TURNS = 100", "@inline", "def deep(n):", "    if n < 0: return 0"),
        before(R, "MAX_TURNS = 100", "    return deep(n + 1) * deep(n + 2)  # here"),
        before(R, DEAL, "state.seen.pot = deep(0)"),
    ),
    "index": ("index is out of range", before(R, APPLY, "seen.scores[seat + 1] += 0  # here")),
    "division": ("by zero", before(S, HOLD, "view.goal // view.pot  # here")),
    "loop": ("has not ended", before(R, APPLY, "while seen.goal: seen.pot ^= 1  # here")),
    "endless": (
        "has not ended",
        marked(R, TO_ACT),
        (R, "return NOBODY", "pass"),
        ("measures.py", "seen.pot == 0", "False"),
    ),
    "illegal": (
        "not among the legal",
        marked(R, "def legal(view: Record, actions: Array) -> int:"),
        (S, HOLD, "    return HOLD"),
    ),
    "payoffs": (
        "sum to zero",
        marked(R, "def payoff(state: Record, seat: int) -> int:"),
        (R, " - int(seen.scores[1 - seat] >= seen.goal)", ""),
    ),
    "bucket": (
        "buckets 0 to 2",
        ("measures.py", "MAX_TURNS // 2 + 1", "3"),
        marked("measures.py", "seen.scores[seat])"),
    ),
}


def error_of(folder, *strategies):
    with pytest.raises(knocklab.KnocklabError) as raised:
        knocklab.match(knocklab.load_game(folder), *strategies, rounds=200)
    return raised.value


@pytest.mark.parametrize("name", FAULTS)
def test_a_match_names_the_line(tmp_path, name):
    words, *edits = FAULTS[name]
    file, line = planted(tmp_path / "mine", "pig", *edits)
    told = str(error := error_of(tmp_path / "mine", "hold", "random"))
    assert told.startswith(f"{tmp_path / 'mine' / file}, line {line}: "), told
    assert words in told
    assert str(pickle.loads(pickle.dumps(error))) == told  # as it leaves a worker


def test_a_fault_in_a_fact_stops_a_formula(tmp_path):
    fault = marked("facts.py", "int(view.pot)", "int(view.scores[view.pot])")
    file, line = planted(folder := tmp_path / "mine", "pig", fault)
    formula = knocklab.formula(knocklab.load_game(folder), play="pot > 100")
    assert f"{file}, line {line}: An index" in str(error_of(folder, formula, "random"))


def test_check_finds_what_only_the_compiler_refuses(tmp_path):
    place = planted(tmp_path / "mine", "pig", *FAULTS["helper"][1:])
    [fault] = knocklab.check(tmp_path / "mine", deal=0).faults
    assert (fault.check, (fault.file, fault.line)) == ("compiles", place)


def test_check_finds_what_compiled_code_works_out_otherwise(tmp_path):
    """In Python ~True is -2, and in compiled code it is False."""
    fault = before(R, APPLY, "seen.odd = ~(seen.goal > 0)  # here")
    place = planted(tmp_path / "mine", "pig", fault, (R, "pot=int,", "pot=int, odd=int,"))
    [fault] = knocklab.check(tmp_path / "mine", deal=0).faults
    assert (fault.check, (fault.file, fault.line)) == ("compiled", place)


@pytest.mark.parametrize("place", ["compare", "heatmap", "replay", "play"])
def test_a_page_names_the_line(tmp_path, place):
    _, line = planted(tmp_path / "mine", "pig", *FAULTS["field"][1:])
    app = visit(place, game=knocklab.load_game(tmp_path / "mine"))
    assert f"line {line}" in text(app)


def test_an_environment_stops_at_an_opponents_illegal_action(tmp_path):
    always = "HOLD if view.pot >= params.at else ROLL", "HOLD"
    knocklab.load_game(template(tmp_path, "pig", strategies=always))
    with pytest.raises(knocklab.KnocklabError, match=r"rules\.py, line \d+: A strategy chose"):
        knocklab.vector_env("pig", opponent="hold", size=2, seat=1).reset(seed=1)
