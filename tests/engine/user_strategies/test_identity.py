"""An id names all that decides the numbers, and nothing else."""

import os
import py_compile
import threading
from collections import deque
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial, update_wrapper
from types import MethodType

import numba
import numpy as np
import pandas as pd
import pytest

import knocklab
from knocklab.games import GAMES
from knocklab.model.measures import Slots
from knocklab.model.parameters import Integer
from knocklab.model.text import read_side
from tests.support import experiment, played

HEAD = "import knocklab\n{}\n@knocklab.strategy('ninecard', decides='knock')\ndef mine(view):\n"


def write(folder, before, limit, name="mine.py"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"{HEAD.format(before)}    return view.deadwood < {limit}\n")
    return folder / name


def mean(strategy="mine", rounds=200, **keys):
    return knocklab.match("ninecard", strategy, "conservative", rounds=rounds, **keys)["mean"][0]


def expected(knock, rounds=200):
    return played(f"conservative:knock={knock}", "conservative", rounds=rounds).matchups["mean"][0]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("before", "limit"),
    [
        ("from settings import LIMIT", "LIMIT"),
        ("import engine", "engine.limit()"),
        ("def limit():\n    import settings\n    return settings.LIMIT", "limit()"),
        ("def limit():\n    import engine\n    return engine.limit()", "limit()"),
        ("from deeper.settings import LIMIT", "LIMIT"),
        ("def limit():\n    from deeper import settings\n    return settings.LIMIT", "limit()"),
    ],
)
def test_an_edit_to_an_imported_file_is_a_new_version(tmp_path, before, limit):
    file, ids = write(tmp_path, before, limit), set()
    settings = tmp_path / ("deeper" if "deeper" in before else "") / "settings.py"
    settings.parent.mkdir(exist_ok=True)
    (tmp_path / "engine.py").write_text("import settings\ndef limit(): return settings.LIMIT")
    for knock, rounds in [(28, 200), (15, 200), (15, 400), (28, 400)]:
        settings.write_text(f"LIMIT = {knock}")
        # Edits of one size within one second, which Python's own byte code does not notice.
        os.utime(settings, (1e9, 1e9))
        if not ids:
            py_compile.compile(settings, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
        knocklab.load_strategies(file)
        assert mean(rounds=rounds) == expected(knock, rounds)
        ids.add(GAMES["ninecard"].strategy("mine").version)
    assert len(ids) == 2


@pytest.mark.exhaustive
@pytest.mark.parametrize("keep", [0, 1000])
@pytest.mark.parametrize("opened", ["as it loads", "as it plays"])
def test_a_changed_file_of_weights_is_a_new_version(tmp_path, cli, keep, opened):
    weights = tmp_path / "weights.txt"
    read = f"int(open({str(weights)!r}).read())"
    before, limit = (f"LIMIT = {read}", "LIMIT") if opened == "as it loads" else ("", read)
    file, built_in = write(tmp_path, before, limit), GAMES["ninecard"]
    steps = [(28, 200, False), (28, 200, True), (5, 400, False), (5, 200, False), (5, 200, True)]
    for knock, rounds, reused in [*steps, (28, 200, True)]:
        weights.write_text(str(knock))
        GAMES["ninecard"] = built_in  # as in a new process
        line = f"match ninecard mine conservative --rounds {rounds} --keep {keep} --json"
        ran = cli(line, "--strategies", file)
        assert ran.json["matchups"][0]["mean"] == pytest.approx(expected(knock, rounds))
        assert ("reused" in ran.err) == reused
        assert str(file) in ran.json["command"]


def test_values_that_it_closes_over_count():
    for k in (5, 40):

        @knocklab.strategy("ninecard", decides="knock")
        def mine(view):
            return view.deadwood < k  # noqa: B023

        assert mean() == expected(k)
    k = 20
    assert mean() == expected(20)
    assert len(knocklab.list_experiments()) == 3


@pytest.mark.parametrize(
    "body",
    [
        "def f(view): return view.deadwood < k",
        "def f(view): return view.deadwood < limit()",
        "def f(view, k=k): return view.deadwood < k",
        "class F:\n        def knock(self, view): return view.deadwood < k",
    ],
)
def test_each_strategy_of_a_loop_keeps_its_own_value(tmp_path, body):
    (file := tmp_path / "loop.py").write_text(
        "import knocklab\ndef limit(): return k\nfor k in (5, 40):\n"
        f"    @knocklab.strategy('ninecard', decides='knock', name=f'k{{k}}')\n    {body}\n"
    )
    knocklab.load_strategies(file)
    assert [mean("k5"), mean("k40")] == [expected(5), expected(40)]


def test_what_a_strategy_notes_while_it_plays_is_no_new_version(tmp_path):
    knocklab.load_strategies(write(tmp_path, "SEEN = []", "(SEEN.append(1) or 20)"))
    runs = [knocklab.match("ninecard", "mine", "random", rounds=50) for _ in range(2)]
    assert [run.attrs["reused"] for run in runs] == [False, True]


def test_two_folders_keep_their_own_neighbours_and_a_shared_name_gets_its_files(tmp_path):
    for folder, knock in [("a", 5), ("b", 40)]:
        file = write(tmp_path / folder, "import settings", "settings.LIMIT")
        file.write_text(file.read_text().replace("def mine", f"def {folder}"))
        (file.parent / "settings.py").write_text(f"LIMIT = {knock}")
        knocklab.load_strategies(file)
    assert [mean("a"), mean("b")] == [expected(5), expected(40)]
    knocklab.load_strategies(write(tmp_path, "", 5, "one.py"))
    knocklab.load_strategies(write(tmp_path, "", 40, "two.py"))
    assert [mean("one.mine"), mean("two.mine")] == [expected(5), expected(40)]
    with pytest.raises(knocklab.InputError, match=r"2 files define mine. Say which: one.mine, two"):
        mean("mine")


def test_a_notebook_may_define_a_name_again():
    for cell, knock in enumerate((5, 40)):
        exec(
            compile(
                f"{HEAD.format('')}    return view.deadwood < {knock}", f"<cell {cell}>", "exec"
            )
        )
        assert mean() == expected(knock)


def test_a_misspelt_decision_is_named_and_a_helper_is_not():
    class Careful:
        def knock(self, view):
            return self.drawn(view) > 3

        def drawn(self, view):
            return view.own_turn

    class Sloppy(Careful):
        def discrad(self, view):
            return view.hand[0]

    knocklab.strategy("ninecard")(Careful)
    with pytest.raises(knocklab.InputError, match=r"did you mean discard\?"):
        knocklab.strategy("ninecard")(Sloppy)


def test_a_copy_of_a_table_has_a_memory_of_its_own():
    @knocklab.strategy("ninecard")
    class Third:
        def __init__(self):
            self.turns = []

        def knock(self, view):
            self.turns.append(view.own_turn)
            return len(self.turns) >= 3

    table = knocklab.table("ninecard", "third", "marathoner")
    table.play()
    for each in (table.copy(), table):
        while each.seat is not None:
            each.play()
        assert each.moves.index((0, "knock")) == 8


@pytest.mark.parametrize("game", GAMES)
def test_a_bulk_run_shows_the_history_that_a_table_does(game):
    seen = []
    knocklab.strategy(game, name="watcher")(lambda view: seen.append(view))
    played("watcher", "watcher", game=game, rounds=2)
    table, in_bulk = knocklab.table(game, "watcher", "watcher"), list(seen)
    for view in in_bulk[: len(in_bulk) // 2]:
        assert view == table.view()
        table.play()
    assert table.seat is None
    assert len(in_bulk[0].history) == in_bulk[0].rules.get("opening", 0)


def test_a_hybrid_takes_each_decision_from_its_own_strategy(plug_in):
    game = GAMES["ninecard"]
    for decides, same in [
        (("knock",), "conservative:knock=40"),
        (("draw",), "conservative:draw=near"),
        (("knock", "discard"), "conservative:knock=40,discard=near"),
    ]:
        base, name = read_side(game, "conservative"), "_".join(decides)
        plug_in(
            "ninecard", replace(game.strategy("aggressive"), name=name, decides=decides, base=base)
        )
        assert mean(f"{name}:knock=40") == mean(same)


def test_a_new_rule_parameter_or_measure_changes_no_id(monkeypatch):
    old = knocklab.match("ninecard", "thumb", "dynamic", rounds=200)
    game, slots = GAMES["ninecard"], Slots()
    added = Integer(name="draw", default=3, low=0, high=9, help="")
    thumb = replace(game.strategy("thumb"), parameters=(*game.strategy("thumb").parameters, added))
    slots.measures = [*game.measuring.SLOTS.measures]
    slots.measures[0] = replace(slots.measures[0], name="later")
    monkeypatch.setattr(game.measuring, "SLOTS", slots)
    others = (each for each in game.strategies if each.name != "thumb")
    GAMES["ninecard"] = replace(game, strategies=(*others, thumb))

    again = knocklab.match("ninecard", "thumb:draw=3", "dynamic", rounds=200)
    assert (again["id"][0], again.attrs["reused"]) == (old["id"][0], True)
    with pytest.raises(knocklab.InputError, match="before Knocklab counted later"):
        knocklab.measure(old, "later")
    longer = knocklab.match("ninecard", "thumb", "dynamic", rounds=400)
    assert knocklab.measure(longer, "later")["count"].sum() > 300

    GAMES["ninecard"] = replace(GAMES["ninecard"], house_rules=(*game.house_rules, added))
    ids = [
        experiment(thumb, "dynamic", rounds=200, rules=rules).id == old["id"][0]
        for thumb, rules in [
            ("thumb", {}),
            ("thumb", {"draw": 3}),
            ("thumb", {"draw": 4}),
            ("thumb:draw=4", {}),
        ]
    ]
    assert ids == [True, True, False, False]


def nested(depth, value):
    return {"in": [nested(depth - 1, value)]} if depth else value


class Slotted:
    __slots__ = ("weights",)

    def __init__(self, weights):
        self.weights = weights


def closing_over(k):
    return lambda: k


DEEP = [
    lambda k: pd.DataFrame([k]),
    lambda k: deque([k]),
    Fraction,
    partial(partial, int),
    partial(nested, 20),
    lambda k: partial(max, 1, key=partial(int, base=k)),
    lambda k: Slotted({frozenset({"a", k})}),
    lambda k: [closing_over(k), closing_over(45 - k)],
    lambda k: np.array([{"limit": k}]),
    lambda k: Slotted(k).__init__,
    lambda k: cache(closing_over(k)),
    lambda k: numba.njit(closing_over(k)),
    lambda k: update_wrapper(partial(nested, k), nested),
    lambda k: MethodType(cache(closing_over), k),
]


def version_with(weights):
    @knocklab.strategy("ninecard", decides="knock")
    def mine(view):
        return bool(weights)

    return GAMES["ninecard"].strategy("mine").version


@pytest.mark.parametrize("holding", DEEP, ids=range(len(DEEP)))
def test_a_notebooks_values_count_whole_and_at_any_depth(holding):
    assert version_with(holding(5)) == version_with(holding(5)) != version_with(holding(40))


def test_a_value_that_has_no_digest_is_never_reused():
    lock = threading.Lock()

    @knocklab.strategy("ninecard", decides="knock")
    def mine(view):
        with lock:
            return view.deadwood < 25

    assert [mean(), mean()] == [expected(25)] * 2
    assert len(knocklab.list_experiments()) == 2
    assert len(knocklab.explain("ninecard", "mine", "random", rounds=10, costliest=1)) == 3


def test_a_notebooks_learner_gets_a_new_id_with_what_it_has_learned():
    seen = []

    @knocklab.strategy("ninecard", decides="knock")
    def mine(view):
        seen.append(view.deadwood)
        return view.deadwood < sum(seen) / len(seen)

    ids = [knocklab.match("ninecard", "mine", "random", rounds=20).attrs["id"] for _ in range(2)]
    seen.clear()
    assert ids[1] != ids[0] == knocklab.match("ninecard", "mine", "random", rounds=20).attrs["id"]


def test_a_file_that_a_notebook_reads_while_it_plays_counts(tmp_path):
    @knocklab.strategy("ninecard", decides="knock")
    def mine(view):
        return view.deadwood < int((tmp_path / "limit").read_text())

    ids = set()
    for limit in (25, 60):
        (tmp_path / "limit").write_text(str(limit))
        found = knocklab.match(
            "ninecard", "mine", "conservative", rounds=200, db=tmp_path / f"{limit}.db"
        )
        assert found["mean"][0] == expected(limit)
        ids.add(found.attrs["id"])
    assert len(ids) == 2
