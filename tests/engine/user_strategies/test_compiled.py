"""`compiled=True`: the same function plays as it does in Python, or its line is named."""

import math

import pytest

import knocklab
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


def test_a_variable_that_only_a_loop_sets(load):
    body = """most = -1
    for card in legal:
        if view.points(card) * 64 + card > most:
            best, most = card, view.points(card) * 64 + card
    return best"""
    load("discard", body, "view, legal")
    twin = knocklab.formula("ninecard", discard="points * 64 + 16 * suit + rank")
    assert numbers("fast") == numbers(twin)


def test_a_list_that_a_notebook_changes_in_place_compiles_anew():
    limits = [40]

    @knocklab.strategy("ninecard", decides="knock", compiled=True)
    def fast(view):
        return view.deadwood < limits[0]

    for limits[0] in (40, 5):
        assert numbers("fast") == numbers(f"conservative:knock={limits[0]}")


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
        (
            "knock",
            "if view.own_turn > 2: n = 25\n    return view.deadwood < n",
            "before it has a value.*line 9",
        ),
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
        ("w = LIMITS\n    w += 1\n    return w[0] > 3", r"line \d+"),
        ("return 'knock'", "must return True, False"),
    ],
)
def test_what_cannot_compile_is_explained_by_its_line(load, body, said):
    load("knock", body)
    with pytest.raises(knocklab.InputError, match=f"fast cannot be compiled.*{said}"):
        numbers("fast")


# Each is a limit to knock below, and plain Python says what it should be.
MATCHED = [
    "20 + 40 * 2**-view.own_turn",
    "60 * 0.9**view.own_turn + pow(view.own_turn, 2) - 2**-1",
    "-~(view.own_turn > 2) * 20 + (view.own_turn > 1) + (view.own_turn > 0) - (-True) ** 3",
    "(7 - 3 * view.own_turn) // 4 % 9 * 5 + (-2.5 * view.own_turn) // 2 % 3 + (-9 >> 2)",
    "20 + 20 * (round(2.675 * view.knocked**0, 2) == 2.67) + round(view.own_turn / 2) + int(-.5)",
    "(1 << 60 >> 55) + math.floor(-view.own_turn / 2) * math.sqrt(view.own_turn) - sum([0, 4] * 2)",
]


@pytest.mark.filterwarnings("ignore:Bitwise inversion")
@pytest.mark.parametrize("limit", MATCHED, ids=range(len(MATCHED)))
def test_arithmetic_gives_what_python_gives(load, limit):
    body = f"limit = 0\n    limit += {limit}\n    return view.deadwood < limit"
    load("knock", body, head="import math, knocklab\n")
    knocklab.strategy("ninecard", decides="knock", name="plain")(
        eval(f"lambda view: view.deadwood < {limit}", {"math": math})
    )
    assert numbers("fast") == numbers("plain")
    assert (
        knocklab.measure(knocklab.match("ninecard", "fast", "dynamic"), "knocked")["mean"][0] > 0.1
    )


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        ("40 * 2 ** (2 - view.own_turn)", "negative power"),
        ("view.hand * 6364136223846793005 % 50", "too large"),
        ("10 ** (17 + view.own_turn) % 47", "too large"),
        ("(view.own_turn << 62) % 47", "too large"),
        ("view.hand >> 62 + view.own_turn", "shift"),
        ("int(1e18 * 10**view.own_turn) % 47", "too large"),
        ("(1 - view.own_turn) ** 0.5", "not a finite, real number"),
        ("math.log(2 - view.own_turn)", "not a finite, real number"),
        ("BYTES[0] * view.own_turn", "too large"),
        ("sum([2**62, 2**62, view.own_turn]) % 23", "too large"),
        ("np.float32(0.1) * 250", "astype"),
        ("(LIMITS * 2)[view.own_turn]", "cannot be joined"),
        ("(LIMITS[:2] + LIMITS[3:])[0]", "cannot be joined"),
    ],
    ids=range(13),
)
def test_arithmetic_that_would_differ_is_refused_with_its_line(load, limit, said):
    head = HEAD.replace("import knocklab", "import math, knocklab; BYTES = np.uint8([200])")
    load("knock", f"limit = {limit}\n    return view.deadwood < min(limit, 9)", head=head)
    with pytest.raises(knocklab.KnocklabError, match=said) as fault:
        numbers("fast")
    assert "fast.py, line 8" in str(fault.value)
