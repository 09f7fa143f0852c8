"""A bot that loops, crashes or shouts harms no command."""

import subprocess
from contextlib import suppress

import psutil
import pytest

import knocklab
from knocklab.user_strategies import folders
from tests.engine.user_strategies.bots import bot, knocker, means
from tests.support import KNOCKLAB, wait_until

FAULTS = {
    "loop": ("while True: pass", "time limit of 0.5 s for one decision (bad.py, line 5)"),
    "crash": ("import ctypes; ctypes.string_at(0)", "Segmentation fault (bad.py, line 5)"),
}
COMMANDS = [
    "solve ninecard conservative --against bad --rounds 1000",
    pytest.param("solve ninecard random --against bad --players 3", marks=pytest.mark.exhaustive),
    pytest.param("explain ninecard bad dynamic", marks=pytest.mark.exhaustive),
    pytest.param("tune ninecard conservative --against bad", marks=pytest.mark.exhaustive),
    pytest.param("curves ninecard bad", marks=pytest.mark.exhaustive),
]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_stops_with_the_bots_name_and_line(cli, tmp_path, command, fault):
    body, said = FAULTS[fault]
    ran = cli(command, "--time-limit", 0.5, "--strategies", bot(tmp_path / "bad.py", body))
    assert (ran.code, "bad failed at" in ran.err, said in ran.err) == (2, True, True), ran.err


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
def test_a_bot_that_hangs_only_in_a_branch_of_the_solver_is_stopped(tmp_path, compiled):
    """It meets a knock only where the solver tries one out."""
    body = "n = 1\n    while view.knocked and n: n = n % 7 + 1\n    return n < 0"
    file = bot(tmp_path / "bots" / "bad.py", body, keys=f", compiled={compiled}")
    file.write_text(file.read_text().replace('"knock"', '"draw"'))
    knocklab.load_strategies(file.parent)
    with pytest.raises(knocklab.StrategyError, match=r"bad failed at .*time limit of 0\.5 s"):
        knocklab.solve("ninecard", "conservative", against="bad", rounds=1000, time_limit=0.5)


@pytest.mark.exhaustive
def test_guarded_work_gives_the_numbers_of_unguarded_work(tmp_path):
    knocklab.load_strategies(knocker(tmp_path / "mine.py", 30).parent)

    def answers(name):
        explained = knocklab.explain("ninecard", name, "dynamic", rounds=60, costliest=1)
        solved = knocklab.solve("ninecard", "conservative", against=name, rounds=1000)
        decided = knocklab.decisions(knocklab.match("ninecard", name, "dynamic", rounds=20))
        return means(explained), means(solved), decided["action"].tolist()

    assert answers("mine") == answers("conservative:knock=30")


def test_decisions_are_guarded_too(cli, tmp_path, monkeypatch):
    file = bot(tmp_path / "mine.py", "while os.getenv('HANG'): pass", top="import os")
    id = cli("match ninecard mine dynamic --rounds 2 --json --strategies", file).json["id"]
    monkeypatch.setenv("HANG", "1")
    ran = cli(f"decisions {id} --time-limit 0.5 --out", tmp_path / "d.csv", "--strategies", file)
    assert (ran.code, "time limit of 0.5 s" in ran.err) == (2, True)


def test_a_time_limit_covers_the_loading_of_a_named_file(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "LOAD_SECONDS", 0.5)
    file = bot(tmp_path / "bad.py", "pass", top="while True: pass")
    ran = cli("match ninecard bad dynamic --strategies", file, "--time-limit", 1)
    assert (ran.code, "limit of 0.5 s (bad.py, line 2)" in ran.err) == (2, True)


@pytest.mark.parametrize("end", ["kill", pytest.param("terminate", marks=pytest.mark.exhaustive)])
def test_no_worker_outlives_its_command(tmp_path, end):
    bot(tmp_path / "bots" / "loop.py", f"open({str(tmp_path / 'in')!r}, 'w'); 10 ** 10 ** 10")
    line = "match ninecard loop random --time-limit 600 --threads 1 --strategies"
    with subprocess.Popen([*KNOCKLAB, *line.split(), tmp_path / "bots"]) as command:
        try:
            wait_until((tmp_path / "in").exists)
            workers = psutil.Process(command.pid).children()
        finally:
            getattr(command, end)()

    def is_gone(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    assert workers
    wait_until(lambda: all(map(is_gone, workers)))


def test_no_escape_of_a_bots_reaches_the_terminal(tmp_path):
    red, folder = "\x1b[31m\x9b\x07", tmp_path / "class"
    bot(folder / f"a{red}.py", f"raise ValueError({red!r} + '\\nForfeits')", "shouts", top="1 is 1")
    bot(folder / f"b{red}.py", "return ((", "broken")
    knocker(folder / f"c{red}.py.txt", 5, "unread")
    knocker(folder / f"d{red}.py", 25, "dee")
    knocker(folder / "eve.py", 30)
    for line in ("tournament ninecard", "match ninecard shouts dee"):
        command = [*KNOCKLAB, *line.split(), "--rounds", "20", "--strategies", folder]
        said = subprocess.run(command, capture_output=True, text=True)
        output = said.stdout + said.stderr
        assert ("ValueError" in output, set(red) & set(output) - set("[31m")) == (True, set()), (
            output
        )
