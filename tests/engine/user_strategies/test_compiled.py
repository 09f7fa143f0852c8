"""`compiled=True`: the same function plays as it does in Python, or its line is named."""

import pytest

import knocklab
from knocklab.games import GAMES
from tests.support import played, sums

HEAD = """\
import numpy as np
import knocklab
LIMITS = [37, 33, 29, 25, 21]
def limit(turn):
    return LIMITS[min(turn, len(LIMITS)) - 1]
"""


@pytest.fixture
def load(tmp_path):
    def write(decides, body, arguments="view", head=HEAD):
        mark = f'@knocklab.strategy("ninecard", decides={decides!r}, compiled=True)'
        (path := tmp_path / "fast.py").write_text(
            f"{head}{mark}\ndef fast({arguments}):\n    {body}\n"
        )
        knocklab.load_strategies(path)

    return write


def numbers(strategy):
    return sums(played(strategy, "dynamic", rounds=400))


def test_helpers_tables_and_parameters_follow_an_edit(load):
    arguments = "view, more=knocklab.integer(0, 0, 9), mood=knocklab.choice('calm', 'shy')"
    body = "return None if mood == 'shy' else view.deadwood < limit(view.own_turn) + more"
    load("knock", body, arguments)
    assert numbers("fast:more=2") == numbers("conservative:schedule=39/35/31/27/23,clock=own")
    assert numbers("fast:mood=shy") == numbers("conservative")
    load("knock", body, arguments, HEAD.replace("37, 33, 29, 25, 21", "40"))
    assert numbers("fast") == numbers("conservative:knock=40")
    GAMES["ninecard"].strategy("fast").python.code.__globals__["LIMITS"][0] = 5  # in place
    assert numbers("fast") == numbers("conservative:knock=5")


def test_a_loop_over_the_legal_cards_with_its_own_lots(load):
    body = """left = np.array([view.deadwood_after(card) + 0 * view.outs(card) for card in legal])
    assert view.hand >> legal[0] & 1
    return random.choice(legal[left == left.min()])"""
    load("discard", body, "view, legal, random")
    assert numbers("fast") == numbers("conservative:discard=best")


@pytest.mark.parametrize(
    ("decides", "body", "said"),
    [
        ("discard", "return 63", "It returned 63, which is not legal. Legal: "),
        ("knock", "return view.deadwood", "knock takes True or False"),
        ("draw", "return LIMITS[view.own_turn] > 0", r"IndexError.*fast.py, line 8"),
    ],
)
def test_a_fault_names_its_position(load, decides, body, said):
    load(decides, body)
    with pytest.raises(knocklab.StrategyError, match=f"fast failed at seed 1, deal .*{said}"):
        numbers("fast")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("x = 1\n    return view.deadwod < 3", r"line 9\). deadwod: did you mean deadwood\?"),
        ("return view.hands[1] > 0", r"line 8\). hands: did you mean hand\?"),
        ("return open('weights').read() == ''", r"line 8\). .*open"),
        ("return 'knock'", "must return True, False"),
    ],
)
def test_what_cannot_compile_is_explained_by_its_line(load, body, said):
    load("knock", body)
    with pytest.raises(knocklab.InputError, match=f"fast cannot be compiled.*{said}"):
        numbers("fast")
