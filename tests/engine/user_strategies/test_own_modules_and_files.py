"""A bot plays with its own modules and files, and its version covers them."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import knocklab
from knocklab.user_strategies import checks
from knocklab.user_strategies.loading import forget
from tests.engine.user_strategies.bots import bot, knocker, means, presets
from tests.support import KNOCKLAB

LIMITS = {"ann": 5, "bob": 45, "cy": 25}
BESIDE = "pathlib.Path(__file__).parent"
PICKLED = r'b"chelper\nLIMIT\n."'
# What stands above the bot, and how it comes by its limit.
IMPORTS = {
    "at the top": ("import helper", "limit = helper.LIMIT"),
    "in the function": ("", "import helper; limit = helper.LIMIT"),
    "from a folder": ("", "from lib.deep import LIMIT as limit"),
    "from a package": ("import tools.inner", "limit = tools.LIMIT + tools.inner.LIMIT >> 1"),
    "by importlib": ("import importlib", "limit = importlib.import_module('helper').LIMIT"),
    "by pickle": ("import pickle", f"limit = pickle.loads({PICKLED})"),
    "on sys.path": (
        f"import pathlib, sys; sys.path.append(str({BESIDE} / 'lib'))",
        "import deep; limit = deep.LIMIT",
    ),
    "named like a package": ("import click", "limit = click.LIMIT"),
}


def mean(strategy, rounds=200, **keys):
    return knocklab.match("ninecard", strategy, "conservative", rounds=rounds, **keys)


def assert_knocks_below(limit, result):
    assert means(result) == means(mean(f"conservative:knock={limit}", int(result["rounds"][0])))


def write_class(folder, top, line):
    for name, limit in LIMITS.items():
        bot(folder / name / "bot.py", f"{line}\n    return view.deadwood < limit", top=top)
        (folder / name / "lib").mkdir()
        (folder / name / "lib" / "deep.py").write_text("from helper import LIMIT")
        (folder / name / "tools").mkdir()
        (folder / name / "tools" / "__init__.py").write_text("from .inner import LIMIT")
        for helper in ("helper.py", "click.py", "tools/inner.py"):
            (folder / name / helper).write_text(f"LIMIT = {limit}")
    return folder


@pytest.mark.parametrize(
    "how", [pytest.param("at the top", marks=pytest.mark.exhaustive), "in the function"]
)
def test_a_league_whose_bots_each_have_a_helper(tmp_path, how):
    folder = write_class(tmp_path / "class", *IMPORTS[how])
    league = knocklab.tournament("ninecard", folder=folder, rounds=4000)
    assert means(league) == pytest.approx([2.5305, -1.3275, -2.4275])
    assert knocklab.list_experiments()["id"].tolist() == [league.attrs["id"]]
    again = knocklab.tournament("ninecard", folder=folder, rounds=4000, threads=1)
    assert (again.attrs["id"], again.attrs["reused"]) == (league.attrs["id"], True)


@pytest.mark.parametrize("how", IMPORTS)
def test_files_in_one_process_keep_their_own_modules(tmp_path, how):
    path = list(sys.path)
    for name in LIMITS:
        knocklab.load_strategies(write_class(tmp_path / name, *IMPORTS[how]) / name / "bot.py")
    field = knocklab.tournament("ninecard", *(f"{it}.bot" for it in LIMITS), rounds=200, threads=1)
    assert means(field) == means(presets(*LIMITS.values(), rounds=200))
    assert (sys.path, "helper" in sys.modules) == (path, False)


def test_a_gate_fails_where_the_helper_got_worse(tmp_path, cli):
    folder = write_class(tmp_path, *IMPORTS["in the function"])
    files = [word for name in ("bob", "cy") for word in ("--strategies", folder / name)]
    assert cli("match ninecard bot bot --rounds 4000 --require no-worse", *files).code == 1


def test_a_bot_that_imports_another_enters_once(tmp_path):
    knocker(tmp_path / "bob.py", 25)
    for name in ("ann", "cy"):
        bot(tmp_path / f"{name}.py", "return bob.bob(view)", top="import bob")
    league = knocklab.tournament("ninecard", folder=tmp_path, rounds=20)
    assert sorted(knocklab.ranking(league)["strategy"]) == ["ann", "bob", "cy"]


def test_a_value_deep_in_a_file_counts(tmp_path):
    top = "import json; TABLE = json.load(open('limits.json'))['knock']['by_turn']"
    file = bot(tmp_path / "mine.py", "return view.deadwood < TABLE['limit']['late']", top=top)
    for late in (25, 60):
        limits = {"knock": {"by_turn": {"limit": {"early": 25, "late": late}}}}
        (tmp_path / "limits.json").write_text(json.dumps(limits))
        knocklab.load_strategies(file)
        assert_knocks_below(late, mean("mine"))


@pytest.mark.parametrize("read", ["LIMIT", "int(os.getenv('LIMIT'))"])
def test_a_value_from_the_environment_counts(tmp_path, monkeypatch, read):
    top, ids = "import os; LIMIT = int(os.environ['LIMIT'])", set()
    for limit in (25, 60):
        monkeypatch.setenv("LIMIT", str(limit))
        file = bot(tmp_path / str(limit) / "mine.py", f"return view.deadwood < {read}", top=top)
        ids.add(id_in_a_new_store(file))
    assert len(ids) == 2


def id_in_a_new_store(file, rounds=20):
    knocklab.load_strategies(file)
    id = mean("mine", rounds, db=file.with_name("new.duckdb")).attrs["id"]
    file.with_name("new.duckdb").unlink()
    forget(file)
    return id


def write_limit(folder, limit):
    (folder / "limit.txt").write_text(str(limit))
    os.utime(folder / "limit.txt", (1e9, 1e9))
    with closing(sqlite3.connect(folder / "limit.db")) as connection:
        connection.execute(f"PRAGMA user_version = {limit}")


@pytest.mark.parametrize(
    "limit",
    [
        "int(open('limit.txt').read())",
        f"int(({BESIDE} / 'limit.txt').read_text())",
        "int(open('limit.txt').read()) if view.deadwood == 24 else 25",  # not in the first deals
        f"sqlite3.connect({BESIDE} / 'limit.db').execute('PRAGMA user_version').fetchone()[0]",
    ],
    ids=range(4),
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_file_that_it_reads_while_it_plays_is_in_its_id_in_any_store(tmp_path, limit):
    ids = []
    for place, value in [("a", 25), ("a", 60), ("b", 25)]:
        body = f"limit = {limit}\n    return view.deadwood < limit"
        file = bot(tmp_path / place / "mine.py", body, top="import pathlib, sqlite3")
        write_limit(file.parent, value)
        ids.append(id_in_a_new_store(file, 400))
    assert ids[0] == ids[2] != ids[1]


def test_a_rare_file_counts_although_a_common_one_has_its_name_and_content(tmp_path):
    limit = "int(open(('rare/' if view.deadwood == 24 else '') + 'limit.txt').read())"
    (tmp_path / "rare").mkdir()
    for folder in (tmp_path, tmp_path / "rare"):
        write_limit(folder, 25)
    knocklab.load_strategies(knocker(tmp_path / "mine.py", limit))
    first, again = mean("mine", 400), mean("mine", 400)
    assert (again.attrs["id"], again.attrs["reused"]) == (first.attrs["id"], True)


def test_every_kind_of_answer_follows_that_file(tmp_path):
    file = bot(tmp_path / "mine.py", "return view.deadwood < int(open('limit.txt').read()) + more")
    file.write_text(file.read_text().replace("(view)", "(view, more=knocklab.integer(0, 0, 1))"))
    knocklab.load_strategies(file)
    ids = []
    for limit in (25, 60):
        write_limit(tmp_path, limit)
        twin = f"conservative:knock={limit}"
        for ask in [
            lambda it: knocklab.explain("ninecard", it, "dynamic", rounds=100, costliest=0),
            lambda it: knocklab.solve("ninecard", "conservative", against=it, rounds=1000),
            lambda it: knocklab.tune("ninecard", "thumb", against=it, trials=2, rounds=20),
        ]:
            own = ask("mine")
            assert means(own)[0] == means(ask(twin))[0]
            ids.append(own.attrs["id"])
    assert len(set(ids)) == 6
    assert set(knocklab.list_experiments()["status"]) == {"done"}


@pytest.mark.exhaustive
def test_another_process_knows_that_file_before_it_plays(tmp_path):
    file = knocker(tmp_path / "mine.py", "int(open('limit.txt').read())")
    write_limit(tmp_path, 25)
    knocklab.load_strategies(file)
    line = ["show", mean("mine").attrs["id"], "--json", "--strategies", file]
    assert (
        "match ninecard mine" in json.loads(subprocess.check_output([*KNOCKLAB, *line]))["command"]
    )


@pytest.mark.parametrize(
    "limit",
    [
        "json.load(open('weights.json'))",
        "json.loads(pathlib.Path('weights.json').read_text())",
        "numpy.loadtxt('weights.json') if os.path.exists('weights.json') else 0",
    ],
    ids=range(3),
)
def test_a_league_bot_finds_the_files_beside_itself(tmp_path, limit):
    top, before = "import json, numpy, os, pathlib", Path.cwd()
    bot(tmp_path / "ann" / "bot.py", f"return view.deadwood < ({limit})", top=top)
    bot(tmp_path / "bob" / "bot.py", "return view.deadwood < LIMIT", top=f"{top}; LIMIT = {limit}")
    for name in ("ann", "bob"):
        (tmp_path / name / "weights.json").write_text(str(LIMITS[name]))
    league = knocklab.tournament("ninecard", folder=tmp_path, rounds=200)
    assert (means(league), Path.cwd()) == (means(presets(5, 45, rounds=200)), before)


def test_a_named_file_still_reads_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_limit(tmp_path, 33)
    knocklab.load_strategies(
        knocker(tmp_path / "bots" / "mine.py", "int(open('limit.txt').read())")
    )
    assert_knocks_below(33, mean("mine"))


def test_one_that_writes_what_it_reads_is_refused_and_a_log_is_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_limit(tmp_path, 25)
    body = "open('{}', 'a').write(' ')\n    return view.deadwood < int(open('limit.txt').read())"
    knocklab.load_strategies(bot(tmp_path / "logs.py", body.format("log.txt")))
    assert [mean("logs").attrs["reused"] for _ in range(2)] == [False, True]
    knocklab.load_strategies(bot(tmp_path / "edits.py", body.format("limit.txt")))
    with pytest.raises(knocklab.StrategyError, match=r"limit\.txt changed while edits was reading"):
        mean("edits")


def test_one_that_never_stops_opening_new_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "MOST_RESTARTS", 3)
    body = f"with suppress(OSError): open('{tmp_path}/' + uuid.uuid4().hex)"
    top = "import uuid; from contextlib import suppress"
    knocklab.load_strategies(bot(tmp_path / "mine.py", body, top=top))
    with pytest.raises(knocklab.StrategyError, match="mine keeps opening other files"):
        mean("mine")


REMEMBERING = {
    "lists": ("SEEN = []", "SEEN.append(view.deadwood); limit = sum(SEEN) / len(SEEN) / 2"),
    "slides": ("SEEN = [25]", "limit = SEEN.pop() - 5; SEEN.append(view.deadwood)"),
    "counts": ("import itertools; SEEN = itertools.count()", "limit = 10 + next(SEEN) % 31"),
    "seeds": ("import random; SEEN = random.Random(1)", "limit = SEEN.randrange(50)"),
    "wraps": (
        "import functools; SEEN = functools.cache(lambda: [])",
        "SEEN().append(1); limit = 10 + len(SEEN()) % 31",
    ),
    "hides": ("", "import kept; kept.SEEN.append(1); limit = 10 + len(kept.SEEN) % 31"),
}


def test_a_bot_with_a_memory_outside_itself_forfeits_and_one_with_a_cache_does_not(tmp_path):
    (tmp_path / "kept.py").write_text("SEEN = []")
    for name, (top, line) in REMEMBERING.items():
        bot(tmp_path / f"{name}.py", f"{line}\n    return view.deadwood < limit", top=top)
    sound = "return SEEN.setdefault(view.hand, view.deadwood < 25)"
    bot(tmp_path / "caches.py", sound, top="SEEN = {}")
    knocker(tmp_path / "plain.py", 40)
    league = knocklab.tournament("ninecard", folder=tmp_path, rounds=400)
    found = {each["strategy"]: each["cause"] for each in league.attrs["forfeits"]}
    assert found.keys() == REMEMBERING.keys()
    assert all(
        f"{name} does not repeat its play: it changes SEEN outside" in found[name] for name in found
    )
    assert means(league) == means(presets(25, 40, rounds=400))


@pytest.mark.parametrize(
    ("top", "limit"),
    [
        ("import random; random.seed(1)", "random.choice([5, 60])"),
        ("import numpy as np; SHIFT = np.random.randint(9)", "np.random.choice([5, 60]) + SHIFT"),
    ],
    ids=range(2),
)
def test_shared_random_generators_repeat_in_any_process(tmp_path, top, limit):
    file, before = (
        bot(tmp_path / "bots" / "mine.py", f"return view.deadwood < {limit}", top=top),
        random.getstate(),
    )
    found = []
    for path in (file, file.parent):
        knocklab.load_strategies(path)
        found.append(
            mean("mine", db=tmp_path / f"{path.name}.duckdb")[["id", "mean"]].values.tolist()
        )
    assert (found[0], random.getstate()) == (found[1], before)
    assert found[0][0][1] not in [
        means(mean(f"conservative:knock={n}"))[0] for n in range(5, 70, 55)
    ]


CLASSES = """import dataclasses, enum, functools, pathlib, typing
import knocklab

HERE = pathlib.Path(__file__).parent

class Mood(enum.Enum):
    SHY = 0

class Pair(typing.NamedTuple):
    more: int = 0

@dataclasses.dataclass
class Limits:
    low: int = 20
    seen: list[int] = dataclasses.field(default_factory=list)

def add(a, b):
    return a + b + Mood.SHY.value + Pair().more + 0 * HERE.is_dir()

plus = functools.partial(add, int(open("more.txt").read()))

@knocklab.strategy("ninecard")
class Mine:
    start: int = knocklab.integer(0, 0, 9)

    @functools.cached_property
    def limit(self) -> int:
        return plus(Limits().low) + self.start

    def knock(self, view):
        return view.deadwood < self.limit
"""


def test_classes_of_every_usual_kind_play_and_have_one_id_in_two_folders(tmp_path):
    (first := tmp_path / "a").mkdir()
    (first / "mine.py").write_text(CLASSES)
    (first / "more.txt").write_text("13")
    second = shutil.copytree(first, tmp_path / "elsewhere")
    assert id_in_a_new_store(first / "mine.py") == id_in_a_new_store(second / "mine.py")
    knocker(first / "plain.py", 10)
    league = knocklab.tournament("ninecard", folder=first, rounds=200)
    assert (league.attrs["forfeits"], means(league)) == ([], means(presets(33, 10, rounds=200)))
