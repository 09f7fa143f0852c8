import os
import re
import threading

import pytest

import knocklab
from knocklab.play.executors import processes
from knocklab.user_strategies import folders
from tests.engine.user_strategies.bots import bot, knocker, means, presets
from tests.support import played, sums, wait_until


def is_reproduced(cause):
    """Whether the round that a forfeit names comes to the view that it names."""
    where = {key: int(n) for key, n in re.findall(r"(seed|deal|rotation) (\d+),", cause)}
    *names, view = re.search(r"The matchup: (\S+) v (\S+)\. Its view: (.*)", cause).groups()
    table = knocklab.table("ninecard", *names, **where)
    while table.seat is not None and str(table.view()) != view:
        table.play()
    return table.seat is not None


@pytest.mark.exhaustive
def test_each_kind_of_bad_bot_forfeits_and_the_rest_are_ranked(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOAD_SECONDS", 4)
    folder = tmp_path / "class"
    knocker(folder / "ann.py", 25, "bot")
    bot(folder / "bob.py", "return print('hi') or view.deadwood < shy.N", "bot", "import shy")
    (folder / "shy.py").write_text("N = 10")
    (folder / "cy.toml").write_text('game = "ninecard"\nknock = "deadwood < 40"')
    (folder / "pyproject.toml").write_text("[project]")
    knocker(folder / "dee" / "main.py", 30, "dee")
    causes = {
        "broken": ("return ((", "SyntaxError"),
        "cheat": ("return 'yes'", "takes True or False"),
        "crash": ("import ctypes; ctypes.string_at(0)", "Segmentation fault (crash.py, line 5)"),
        "late": ("return 1 / (view.deadwood - 3) > 9", "ZeroDivisionError"),
        "loop": ("while view.deadwood == 17: pass", "time limit of 2 s for one decision (loop.py"),
        "stuck": ("return 10**10**10 > 1", "time limit of 2 s"),
    }
    for name, (body, _) in causes.items():
        bot(folder / f"{name}.py", body)
    bot(folder / "asleep.py", "pass", top="import time; time.sleep(600)")
    bot(folder / "typo.py", "return view.dedwood < 9", keys=", compiled=True")
    (folder / "lost.toml").write_text('game = "gin"\nknock = "deadwood < 5"')

    league = cli("tournament ninecard --rounds 200 --time-limit 2 --json --strategies", folder).json
    found = {each["strategy"]: each["cause"] for each in league["forfeits"]}
    assert "longer than the limit of 4 s (asleep.py, line 2)" in found.pop("asleep")
    assert "did you mean deadwood?" in found.pop("typo")
    assert found.pop("lost") == "It is written for gin."
    assert found.keys() == causes.keys(), found
    for name, (_, said) in causes.items():
        assert said in found[name]
    assert "deadwood=17" in found["loop"]
    assert [is_reproduced(found[name]) for name in ("cheat", "crash", "late", "loop")] == [True] * 4
    assert {row["strategy"] for row in league["ranking"]} == {"ann.bot", "bob.bot", "cy", "dee"}
    assert len(knocklab.list_experiments()) == 1
    assert [row["mean"] for row in league["matchups"]] == means(presets(25, 10, 40, 30, rounds=200))


def test_a_list_in_place_of_the_names_is_explained():
    with pytest.raises(knocklab.InputError, match="a list of them, unpack it"):
        knocklab.tournament("ninecard", ["thumb", "dynamic"])


def test_a_league_from_python_with_named_entries_and_too_few_left(tmp_path, cli):
    knocker(tmp_path / "bots" / "ann.py", 25)
    bot(tmp_path / "bots" / "b.py", "return ((", "bob")
    bot(tmp_path / "bots" / "unnamed.py", "return ((")
    league = knocklab.tournament(
        "ninecard", "ann", "bob", "random", folder=tmp_path / "bots", rounds=20
    )
    assert league["strategies"].tolist() == [["ann", "random"]]
    assert [each["strategy"] for each in league.attrs["forfeits"]] == ["bob"]
    ran = cli("tournament ninecard --strategies", tmp_path / "bots")
    assert (ran.code, "and has 1.\nb forfeits: b.py cannot be loaded" in ran.err) == (2, True)
    knocker(tmp_path / "bots" / "b.py", 5, "bob")
    (tmp_path / "bots" / "unnamed.py").unlink()
    assert (
        knocklab.tournament("ninecard", folder=tmp_path / "bots", rounds=20).attrs["forfeits"] == []
    )


def test_a_bot_may_set_up_tables_of_its_own(tmp_path):
    practice = "knocklab.table('ninecard', 'random', 'random', deal=9)"
    body = f"{practice}.play()\n    return view.deadwood < 25"
    bot(tmp_path / "bots" / "ann.py", body, top=f"TABLE = {practice}")
    knocker(tmp_path / "bots" / "bob.py", 10)
    league = knocklab.tournament("ninecard", folder=tmp_path / "bots", rounds=20)
    assert means(league) == means(presets(25, 10, rounds=20))


def test_a_file_that_is_named_by_itself_still_stops_a_tournament(cli, tmp_path):
    file = bot(tmp_path / "bad.py", "return 1 / 0")
    ran = cli("tournament ninecard bad random dynamic --rounds 20 --strategies", file)
    assert (ran.code, "ZeroDivisionError" in ran.err) == (2, True)


@pytest.mark.parametrize("suffix", ["py", "toml"])
def test_yesterdays_bot_meets_todays_and_a_gate_judges(cli, tmp_path, suffix):
    for day, limit in ("new", 25), ("old", 90):
        file = knocker(tmp_path / day / f"mine.{suffix}", limit)
        if suffix == "toml":
            file.write_text(f'game = "ninecard"\nknock = "deadwood < {limit}"')
    files = [
        word for day in ("new", "old") for word in ("--strategies", tmp_path / day / file.name)
    ]
    match = cli("match ninecard mine mine --rounds 400 --json --require better", *files).json
    assert (match["matchups"][0]["strategies"], match["met"]) == (["new.mine", "old.mine"], True)
    assert [match["matchups"][0]["mean"]] == means(presets(25, 90, rounds=400))
    ran = cli("match ninecard old.mine new.mine --rounds 400 --require no-worse", *files)
    assert (ran.code, "Not met" in ran.out) == (1, True)


@pytest.mark.parametrize(
    ("second", "codes"),
    [
        ("conservative --rounds 100", [1, 0]),
        ("random --rounds 2", [1, 1]),  # one deal has no interval
        ("conservative:knock=24 --rounds 400 --until decided --margin 0.0001", [1, 1]),
    ],
)
def test_a_gate_without_a_clear_lead(cli, second, codes):
    line = f"match ninecard conservative {second} --require"
    assert [cli(line, kind).code for kind in ("better", "no-worse")] == codes


def test_cpu_time_counts_thinking_and_not_waiting(cli, tmp_path):
    spin = "end = time.thread_time() + 0.002\n    while time.thread_time() < end: pass"
    bot(tmp_path / "busy.py", spin, top="import time")
    bot(tmp_path / "idle.py", "time.sleep(0.002)", top="import time")
    files = [
        word for name in ("busy", "idle") for word in ("--strategies", tmp_path / f"{name}.py")
    ]
    busy, idle = cli("match ninecard busy idle --rounds 6 --json", *files).json["cpu_per_decision"]
    assert busy["mean"] > 0.002 > idle["mean"]


def test_a_larger_table_ranks_alike_in_any_order(cli):
    def league(names):
        return cli(f"tournament ninecard {names} --players 3 --rounds 600 --json").json

    one, other = league("conservative aggressive random"), league("random aggressive conservative")
    alone = {tuple(row["strategies"]): row["mean"] for row in one["matchups"]}
    match = knocklab.match("ninecard", "random", "aggressive", players=3, rounds=600)
    assert (len(alone), alone["random", "aggressive", "aggressive"]) == (
        6,
        pytest.approx(match["mean"][0]),
    )
    scores = [{row["strategy"]: row["score"] for row in each["ranking"]} for each in (one, other)]
    assert scores[0] == pytest.approx(scores[1])
    ups = [mean for names, mean in alone.items() if names[0] == "random"]
    downs = [mean for names, mean in alone.items() if names[1] == "random"]
    assert scores[0]["random"] == pytest.approx((sum(ups) - sum(downs)) / 4)
    assert one["command"].endswith("--players 3")


def test_standings_come_first_and_pairs_on_request(cli):
    line = "tournament ninecard conservative random --rounds 100"
    assert "Conservative v Random" not in cli(line).out
    out = cli(line, "--pairs").out
    assert out.index("Rank") < out.index("Conservative v Random")


@pytest.fixture
def helped(monkeypatch):
    """The chunks that workers played. The thread here waits until a worker has had its chance."""
    chunks, tried = [], []
    run, close = processes.Assignment.run, processes.Assignment.close

    def noting(worker, work, *arguments):
        answer = run(worker, work, *arguments)
        chunks.extend(arguments[1:])
        return answer

    def call_workers(executor, *given, call=processes.ProcessExecutor._call_workers):
        before = len(threading.enumerate())
        call(executor, *given)
        if len(threading.enumerate()) > before:
            wait_until(lambda: len(chunks) > 1 or tried)

    monkeypatch.setattr(processes, "HEAD_START_SECONDS", 0)
    monkeypatch.setattr(processes.Assignment, "run", noting)
    monkeypatch.setattr(
        processes.Assignment,
        "close",
        lambda worker, **keys: (close(worker, **keys), tried.append(1)),
    )
    monkeypatch.setattr(processes.ProcessExecutor, "_call_workers", call_workers)
    return lambda: chunks[1:]  # the first is the test of its play


def test_workers_give_the_same_numbers(helped, tmp_path):
    limit = 33

    @knocklab.strategy("ninecard", decides="knock")
    def in_script(view, random):
        return view.deadwood < limit + random.randrange(3)

    knocklab.load_strategies(knocker(tmp_path / "filed.py", 20))
    both = played("in_script", "filed", rounds=600, threads=2)
    assert helped()
    alone = played("in_script", "filed", rounds=600, threads=1)
    assert (sums(both), both.kept.equals(alone.kept)) == (sums(alone), True)


def test_a_strategy_that_notes_what_it_sees_stays_in_this_process(helped):
    seen = []

    @knocklab.strategy("ninecard", decides="knock")
    def noting(view):
        seen.append(view.deadwood)

    played("noting", "random", rounds=200, threads=2)
    with_two = len(seen)
    played("noting", "random", rounds=200, threads=1)
    assert (helped(), len(seen)) == ([], 2 * with_two)


def test_one_that_counts_in_its_file_stays_in_this_process_and_is_refused(helped, tmp_path):
    body = "global calls; calls += 1; return view.deadwood < (25 if calls < 2000 else 5)"
    knocklab.load_strategies(bot(tmp_path / "learner.py", body, top="calls = 0"))
    with pytest.raises(knocklab.StrategyError, match=r"learner does not repeat.* changes calls"):
        played("learner", "conservative", rounds=600, threads=2)
    assert helped() == []


def test_a_worker_that_plays_otherwise_is_sent_away(helped, tmp_path):
    body = f"return view.deadwood < (25 if os.getpid() == {os.getpid()} else 90)"
    knocklab.load_strategies(bot(tmp_path / "moody.py", body, top="import os"))
    result = played("moody", "random", rounds=200, threads=2)
    assert (helped(), sums(result)) == (
        [],
        sums(played("conservative:knock=25", "random", rounds=200)),
    )
