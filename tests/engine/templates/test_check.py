"""`knocklab check` passes sound games, and finds each planted fault at its line."""

import json
import shlex

import pytest

import knocklab
from tests.engine.templates.planting import TEMPLATES, before, marked, planted

R, S = "rules.py", "strategies.py"
PIG_APPLY, PIG_HOLD = "    seen.turns += 1", "    return HOLD if view.pot >= params.at else ROLL"
PIG_IMPORT, PIG_LEGAL = "from knocklab.kit", "    return 2 if view.pot else 1"
PIG_DIE = "die = below(state.dice, 6) + 1"
OBSERVED, DEALT = "    return view\n", "    seen.pile = seen.top = _draw(state)"
DRAWN = "        seen.refused[seat] |= seen.top"


def peek(kind):
    return before(R, "    may_knock=bool,", f"peek={kind},")


def observing(line):
    return R, OBSERVED, f"    {line}  # here\n{OBSERVED}"


def dealing(line):
    return R, DEALT, f"{DEALT}\n    {line}  # here"


PIG = {
    "index": ("runs", "out of bounds", before(R, PIG_APPLY, "seen.scores[seat + 1] += 0  # here")),
    "field": ("runs", "`pot`?", before(R, PIG_APPLY, "seen.pott = 0  # here")),
    "overflow": (
        "runs",
        "does not fit",
        before(R, PIG_IMPORT, "import numpy as np"),
        (R, "pot=int,", "pot=int, debt=np.uint8,"),
        before(R, PIG_APPLY, "seen.debt -= 1  # here"),
    ),
    "rare rule": ("runs", "ZeroDiv", before(R, PIG_APPLY, "1 // (seen.goal - 100)  # here")),
    "no seat": ("seats", "returned 2", marked(R, "int(seen.turns % 2)", "int(seen.turns % 3)")),
    "wrong seat": (
        "seats",
        "`seat` is 0",
        (R, "seen.seat = seat", "seen.seat = 0"),
        marked(R, "    return state.seen"),
    ),
    "no action": ("legal", "no legal", marked(R, PIG_LEGAL, "    return 2 if view.pot else 0")),
    "twice": ("legal", "roll twice", marked(R, "[1] = ROLL, HOLD", "[1] = ROLL, ROLL")),
    "unknown": ("legal", "not in ACTIONS", marked(R, "[1] = ROLL, HOLD", "[1] = ROLL, 7")),
    "illegal": ("strategies", "chose hold", marked(S, PIG_HOLD, "    return HOLD")),
    "endless loop": ("ends", "not ended", before(R, PIG_APPLY, "while seen.goal: pass  # here")),
    "endless round": (
        "ends",
        "4,096 moves",
        marked(R, "def to_act(state: Record) -> int:"),
        (R, "return NOBODY", "pass"),
        ("measures.py", "seen.pot == 0", "False"),
    ),
    "payoffs": (
        "payoffs",
        "sum to 1",
        marked(R, " - int(seen.scores[1 - seat] >= seen.goal)", " "),
    ),
    "legal writes": ("reading", "changes pot", before(R, PIG_LEGAL, "view.pot += 1  # here")),
    "cheat": ("reading", "scores[0]", before(S, PIG_HOLD, "view.scores[0] += 1  # here")),
    "random": (
        "runs",
        "cannot be repeated",
        before(R, PIG_IMPORT, "import random"),
        marked(R, PIG_DIE, "die = random.randint(1, 6)"),
    ),
    "np.random": (
        "runs",
        "cannot be repeated",
        before(R, PIG_IMPORT, "import numpy as np"),
        marked(R, PIG_DIE, "die = np.random.randint(1, 7)"),
    ),
    "global": (
        "repeats",
        "played again",
        before(R, "MAX_TURNS = 100", "LOG = []"),
        (R, "pot=int,", "pot=int, total=int,"),
        before(R, PIG_APPLY, "LOG.append(1)", "seen.total = len(LOG)  # here"),
    ),
    "bucket": (
        "measures",
        "buckets 0 to 2",
        ("measures.py", "MAX_TURNS // 2 + 1", "3"),
        before("measures.py", "CURVE = ", 'NEXT = SLOTS.add("next", "Next", "mean", buckets=99)'),
        marked("measures.py", "seen.scores[seat])"),
    ),
    "fact": ("facts", "whole number", marked("facts.py", "int(view.pot)", "view.pot / 2")),
    "noted twice": (
        "measures",
        "noted twice",
        ("measures.py", "seen.pot == 0", "seen.pot >= 0"),
        marked("measures.py", "seen.scores[seat])"),
    ),
    "not open": (
        "hidden",
        "state.secret",
        marked(R, "IS_OPEN = True"),
        (R, "dice=STREAM", "dice=STREAM, secret=int"),
        before(R, '    """Pig has nothing', "state.secret = below(chance, 6)"),
    ),
}
THIRTY_ONE = {
    "hand": (
        "hidden",
        "peek",
        peek("CARDS"),
        observing("view.peek = state.hands[1 - min(seat, 1)]"),
    ),
    "value": ("hidden", "peek", peek("int"), observing("view.peek = value(view, state.hands[0])")),
    "stock": ("hidden", "peek", peek("int"), observing("view.peek = lowest(state.stock)")),
    "after a knock": (
        "hidden",
        "peek",
        peek("CARDS"),
        observing("view.peek = state.hands[view.knocker] if view.knocker != NOBODY else 0"),
    ),
    "dealt hand": ("hidden", "peek", peek("CARDS"), dealing("seen.peek = state.hands[1]")),
    "dealt value": (
        "hidden",
        "peek",
        peek("int"),
        dealing("seen.peek = value(seen, state.hands[1])"),
    ),
    "drawn card": (
        "hidden",
        "peek",
        peek("CARDS"),
        before(R, DRAWN, "seen.peek = state.hands[seat]  # here"),
    ),
    "stored value": (
        "hidden",
        "peek",
        peek("int"),
        before(
            R, "        seen.knocker = seat", "seen.peek = value(seen, state.hands[seat])  # here"
        ),
    ),
    "empty set": ("runs", "empty set", before(R, DRAWN, "lowest(seen.barred)  # here")),
    "board": (
        "board",
        "hidden cards",
        marked("board.py", "def draw(now: Snapshot, viewer: int | None) -> str:"),
        ("board.py", "if viewer in (None, seat) or now.seat is None:", "if True:"),
    ),
    "board error": (
        "board",
        "KeyError",
        before("board.py", "    return PHRASES[move", "{}[1]  # here"),
    ),
    "only_knock": (
        "only_knock",
        "only_knock=True",
        before(S, "    return PILE if", "if params.knock > 30: return STOCK  # here"),
    ),
}
FAULTS = [
    pytest.param(template, check, words, edits, id=name)
    for template, faults in [("pig", PIG), ("thirtyone", THIRTY_ONE)]
    for name, (check, words, *edits) in faults.items()
]


@pytest.fixture
def quickly(monkeypatch):
    """The check goes on after most faults, to look for others. Here one is enough."""
    from knocklab.contract import checking

    def note(self, *arguments, usual=checking._Checker._note):
        usual(self, *arguments)
        raise checking._StoppedError

    monkeypatch.setattr(checking._Checker, "_note", note)


@pytest.mark.usefixtures("quickly")
@pytest.mark.parametrize(("template", "check", "words", "edits"), FAULTS)
def test_a_planted_fault_is_found_at_its_line(tmp_path, template, check, words, edits):
    place = planted(tmp_path / "mine", template, *edits)
    [fault] = knocklab.check(tmp_path / "mine", plain=True).faults
    assert (fault.check, (fault.file, fault.line)) == (check, place), fault
    assert words in fault.cause


@pytest.mark.exhaustive
@pytest.mark.parametrize(("template", "not_made"), [("pig", ["only_knock"]), ("thirtyone", [])])
def test_the_templates_pass(cli, template, not_made):
    found = cli("check --json", TEMPLATES / template).json
    assert found["holds"]
    assert [it["name"] for it in found["checks"] if it["status"] != "passed"] == not_made


def test_a_fault_comes_with_the_command_that_plays_it_again(cli, tmp_path):
    fault = before(R, PIG_APPLY, "assert seen.goal < 100 or seen.turns < 3  # here")
    _, line = planted(folder := tmp_path / "mine", "pig", fault)
    first = cli("check --plain", folder)
    told = [it.strip() for it in first.out.splitlines() if it.startswith("     ")]
    assert first.code == 1
    assert told[0].startswith(f"{folder / R}, line {line}: AssertionError")
    assert "goal=100" in told[1]
    assert told[2].startswith("Moves: Seat 1 roll")
    assert "passed" not in first.out
    again = cli("", *shlex.split(told[3])[2:], "--json")
    [alone] = json.loads(again.out)["faults"]
    assert (again.code, f"Moves: {', '.join(alone['moves'])}") == (1, told[2])


def test_print_and_breakpoint_work_for_each_real_move(cli, tmp_path, monkeypatch):
    stops = []
    monkeypatch.setattr("sys.breakpointhook", lambda: stops.append(1))
    spy = before(R, "    if action == ROLL:", "print('move', action, seen)", "breakpoint()")
    planted(tmp_path / "mine", "pig", spy)
    ran = cli("check --plain --deal 3 --strategy hold --strategy hold", tmp_path / "mine")
    printed = [it for it in ran.out.splitlines() if it.startswith("move")]
    assert printed[0] == "move 0 record(seat=0, goal=30, scores=[0, 0], pot=0, turns=0)"
    assert f"of {len(printed)} moves" in ran.out
    assert (ran.code, len(stops)) == (0, len(printed))


def test_a_check_that_cannot_be_made_says_so_and_what_to_add(tmp_path):
    planted(folder := tmp_path / "mine", "thirtyone")
    for file in folder.glob("*.py"):
        if file.name != R:
            file.unlink()
    found = knocklab.check(folder, plain=True, deal=0)
    assert found
    assert "declare imagine" in found.not_made["hidden"]
    assert {"facts", "measures", "compiles"} < set(found.not_made)
    assert "To solve the knock, declare KNOCK in knock.py." in str(found)


def test_without_imagine_another_hand_in_a_view_is_still_found(tmp_path):
    leak = observing("view.peek = state.hands[1]")
    place = planted(folder := tmp_path / "mine", "thirtyone", peek("CARDS"), leak)
    (folder / "advice.py").unlink()
    [fault] = knocklab.check(folder, plain=True, deal=0).faults
    assert (fault.check, (fault.file, fault.line)) == ("hidden", place)


@pytest.mark.parametrize(
    ("words", "told"),
    [("nowhere", "is not a folder"), ("gin", "a game of Knocklab's"), ("{} --deal -1", "no deal")],
)
def test_refusals(cli, words, told):
    ran = cli("check", *(it.format(TEMPLATES / "pig") for it in words.split()))
    assert (ran.code, told in ran.err) == (2, True)


# Unlike the templates: a shuffled array, a secret die, and a game of several rounds.
HIGH_CARD = """
import numpy as np
from knocklab.kit import *

ACTIONS = ("keep", "swap", "turn")
WHOLE_GAME = "game of three rounds"
RANKS = np.arange(8, dtype=np.uint8)
VIEW = record(seat=int, card=int, die=int, up=int, moves=int, round=int, totals=(int, 2), peek=int)
STATE = record(seen=VIEW, cards=(np.int8, 2), dice=(int, 2), stock=(np.int8, 8), left=int)

@inline
def draw(state):
    state.left -= 1
    return state.stock[state.left]

@inline
def deal(state, chance):
    state.stock[:], state.left = RANKS, 8
    for at in range(7, 0, -1):
        other = below(chance, at + 1)
        state.stock[at], state.stock[other] = state.stock[other], state.stock[at]
    for seat in range(2):
        state.cards[seat], state.dice[seat] = draw(state), below(chance, 6)
    state.seen.up, state.seen.moves = draw(state), 0
    state.seen.round += 1

@inline
def to_act(state):
    return state.seen.moves % 2 if state.seen.moves < 4 else NOBODY

@inline
def observe(state, seat):
    view = state.seen
    view.seat, view.card, view.die = seat, state.cards[seat], state.dice[seat]
    return view

@inline
def legal(view, actions):
    actions[:3] = np.arange(3)
    return 3

@inline
def payoff(state, seat):
    return np.sign(state.cards[seat] - state.cards[1 - seat])

@inline
def apply(state, action):
    if action == 1:
        state.cards[to_act(state)] = draw(state)
    elif action == 2:
        state.seen.up = draw(state)
    state.seen.moves += 1
    if state.seen.moves == 4:
        state.seen.totals[0] += payoff(state, 0)

@inline
def turns(state):
    return state.seen.moves

@inline
def game_over(state):
    return state.seen.round == 3

@inline
def won_game(state, seat):
    return state.seen.totals[0] * (1 - 2 * seat) > 0
"""
SHUFFLING = """
from knocklab.kit import *

@inline
def imagine(state, seat, stream):
    state.dice[1 - seat] = below(stream, 6)
    for at in range(state.left):
        if below(stream, 2):
            state.cards[1 - seat], state.stock[at] = state.stock[at], state.cards[1 - seat]
        other = below(stream, at + 1)
        state.stock[at], state.stock[other] = state.stock[other], state.stock[at]
"""


def high_card(folder, rules):
    folder.mkdir()
    (folder / R).write_text(rules)
    (folder / "advice.py").write_text(SHUFFLING)
    return folder


@pytest.mark.exhaustive
def test_cards_that_are_turned_up_from_a_shuffled_array_are_no_leak(tmp_path):
    found = knocklab.check(high_card(tmp_path / "mine", HIGH_CARD))
    assert found, found
    assert {"hidden", "compiled", "ends"}.isdisjoint(found.not_made)


@pytest.mark.usefixtures("quickly")
@pytest.mark.parametrize("line", ["    state.seen.round += 1", "    state.seen.moves += 1"])
def test_the_next_card_of_a_shuffled_array_is_a_leak(tmp_path, line):
    leak = "    state.seen.peek = state.stock[state.left - 1]"
    rules = HIGH_CARD.replace(line, f"{line}\n{leak}")
    [fault] = knocklab.check(high_card(tmp_path / "mine", rules), plain=True).faults
    assert (fault.check, fault.line) == ("hidden", rules.splitlines().index(leak) + 1)


@pytest.mark.exhaustive
def test_a_search_that_is_too_slow_for_python_is_checked_compiled(tmp_path, monkeypatch):
    monkeypatch.setattr("knocklab.contract.interpreter.MAX_LINES", 5000)
    planted(tmp_path / "mine", "pig", before(S, PIG_HOLD, "for _ in range(10_000): pass"))
    keys = {"deal": 0, "strategies": ["random", "hold"]}
    assert "strategies" in knocklab.check(tmp_path / "mine", plain=True, **keys).not_made
    found = knocklab.check(tmp_path / "mine", **keys)
    assert (found.holds, list(found.not_made)) == (True, ["only_knock"])
