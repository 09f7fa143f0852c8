"""A table that is pickled or deep-copied plays on as the original does, and by itself."""

import copy
import gc
import pickle
import subprocess
import sys

import pytest

import knocklab
from knocklab.games import find_game
from tests.learning import loaded, with_templates

COPIES = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["deep", "pickled"]
)
COUNTING = """
import knocklab

@knocklab.strategy("ninecard")
class Counting:
    def __init__(self):
        self.seen = []

    def discard(self, view, random):
        self.seen.append(random.randrange(10))
        return view.hand[sum(self.seen) % 10]
"""


def begun(game, *sides, **keys):
    table = knocklab.table(game, *sides, deal=2, rotation=1, **keys)
    for _ in range(5):
        table.play()
    return table


def finished(table):
    """Its moves and scores, up to its third round."""
    moves = []
    while True:
        while table.seat is not None:
            table.play()
        moves += table.moves
        if table.game_over or table.round == 2:
            return moves, table.scores
        table.next_round()


def check_copy(copied, game, *sides, **keys):
    expected, table = finished(begun(game, *sides, **keys)), begun(game, *sides, **keys)
    first, second = copied(table), copied(table)
    assert finished(first) == expected
    assert table.moves == second.moves == expected[0][: len(table.moves)]
    assert finished(table) == expected
    del table, first
    gc.collect()
    assert finished(second) == expected


@COPIES
@with_templates
def test_in_every_game(copied, game):
    found = find_game(loaded(game))
    sides = ["random", *[found.showcase.assumed_strategy] * (found.sides[0] - 1)]
    rules = {"limit": 30} if game == "ninecard" else None  # or the round is over at once
    check_copy(copied, game, *sides, rules=rules, whole_game=bool(found.whole_game))


@COPIES
def test_with_strategies_that_have_addresses_and_memories(copied, tmp_path):
    (tmp_path / "bot.py").write_text(COUNTING)
    knocklab.load_strategies(tmp_path / "bot.py")
    formula = knocklab.formula("ninecard", knock="deadwood < 5")
    check_copy(copied, "ninecard", "counting", formula)
    check_copy(copied, "klaverjas", "oracle:budget=20", "random")


def test_in_another_process(tmp_path):
    (bot := tmp_path / "bot.py").write_text(COUNTING)
    knocklab.load_strategies(bot)
    tables = [begun("ninecard", "counting", "thumb"), begun(loaded("pig"), "hold", "random")]
    program = f"""
import pickle, sys, knocklab
from {__name__} import finished
data = sys.stdin.buffer.read()
try:
    pickle.loads(data)
except knocklab.InputError as error:
    print(error, file=sys.stderr)
knocklab.load_strategies({str(bot)!r})
sys.stdout.buffer.write(pickle.dumps(list(map(finished, pickle.loads(data)))))
"""
    command = [sys.executable, "-c", program]
    ran = subprocess.run(command, input=pickle.dumps(tables), capture_output=True)
    assert b"counting" in ran.stderr
    assert pickle.loads(ran.stdout) == list(map(finished, tables)), ran.stderr
