import contextlib
import json
import os
import subprocess
import sys
from importlib.resources import files

import pytest

from knocklab.cli.serve import streamlit_flags
from knocklab.exchange.files import read_experiment
from knocklab.lab.planning import planned
from tests.support import KNOCKLAB, ROOT

MATCH = "match ninecard dynamic conservative"
SWEEP = "sweep ninecard conservative conservative"


def test_match_show_and_list_agree(cli):
    ran = cli(f"{MATCH} --rounds 20000 --json")
    [matchup] = ran.json["matchups"]
    assert (ran.json["status"], ran.err) == ("done", "")
    assert (matchup["strategies"], matchup["rounds"]) == (["dynamic", "conservative"], 20000)
    assert matchup["low"] < matchup["mean"] < matchup["high"]
    assert {"stderr", "win_rate", "turns"} <= matchup.keys()
    assert cli("show --json", ran.json["id"]).json == ran.json
    assert [(row["id"], row["status"]) for row in cli("list --json").json] == [
        (ran.json["id"], "done")
    ]
    assert "Dynamic beats Conservative by 0." in cli("show", ran.json["id"]).out
    assert "Dynamic v Conservative" in cli("list").out


def test_one_deal_gives_valid_json_without_an_interval(cli):
    [matchup] = cli(f"{MATCH} --rounds 1 --json").json["matchups"]
    assert (matchup["rounds"], matchup["stderr"], matchup["low"]) == (2, None, None)


def test_a_sweep_names_the_best_value(cli):
    assert "Knock under 25 is best" in cli(f"{SWEEP} --x knock=5,25,45 --y knock=5,25,45").out
    curve = cli("sweep ninecard conservative marathoner --x knock=0:30:10")
    assert "Knock under 10 is best: it scores +2.9" in curve.out


def test_whole_games(cli):
    [matchup] = cli("match ninecard conservative random --games 100 --json").json["matchups"]
    assert (matchup["games"], matchup["game_win_rate"]) == (100, 1)
    assert matchup["game_win_rate_low"] < 0.97


def test_an_experiment_file_equals_its_command(cli, tmp_path):
    path = tmp_path / "saved by Notepad.toml"
    lines = ['Game = "NineCard"', "", 'STRATEGIES = ["dynamic", "conservative"]', "rounds = 500"]
    path.write_bytes("\r\n".join([*lines, "[Rules]", "Penalty = 5"]).encode("utf-8-sig"))
    assert cli("run --json", path).json == cli(f"{MATCH} --rounds 500 --rule penalty=5 --json").json
    assert cli("run --json --seed 4 --rule penalty=1", path).json == (
        cli(f"{MATCH} --rounds 500 --seed 4 --rule penalty=1 --json").json
    )


@pytest.mark.parametrize(
    "path", list((files("knocklab_data") / "examples").iterdir()), ids=lambda p: p.name
)
def test_shipped_examples_are_valid(path):

    request, notes = read_experiment(path)
    assert planned(request).matchups
    assert notes.title


def test_strategies(cli):
    rows = {row["name"]: row for row in cli("strategies ninecard --json").json}
    assert rows["marathoner"]["parameters"][0]["default"] == 0
    assert "hand_size" in cli("strategies").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("match nincard dynamic random", "Did you mean 'ninecard'?"),
        ("match ninecard conservativ random", "Did you mean 'conservative'?"),
        ("match ninecard dynamic:knok=3 random", "Did you mean 'knock'?"),
        ("match ninecard dynamic:draw=meld random", "Did you mean 'melds'?"),
        (
            "match ninecard dynamic:knock=101 random",
            "knock cannot be 101: it takes a whole number from 0 to 100",
        ),
        ("match ninecard dynamic:knock=2.5 random", "knock cannot be '2.5'"),
        ("match ninecard dynamic:knock=__import__('os') random", "knock cannot be"),
        ("match ninecard dynamic:knock=1,knock=2 random", "given twice"),
        ("match ninecard dynamic:knock=1,schedule=2 random", "not both"),
        ("match ninecard dynamic:schedule random", "a list as key=45/40/36"),
        (f"match ninecard dynamic:schedule={'1/' * 50}1 random", "1 to 50 whole numbers"),
        ("match ninecard dynamic", "takes 2 to 5 strategies, not 1"),
        (f"{MATCH} --players 6", "takes 2 to 5 strategies, not 6"),
        (f"{MATCH} --rounds 0", "rounds must be from 1"),
        (f"{MATCH} --rounds 99999999999999999999", "rounds must be from 1"),
        (f"{MATCH} --rounds many", "Invalid value for '--rounds'"),
        (f"{MATCH} --rounds 5 --games 5", "not both"),
        (f"{MATCH} --seed -1", "seed must be from 0"),
        (f"{MATCH} --threads 0", "threads must be from 1"),
        (f"{MATCH} --rule handsize=8", "Did you mean 'hand_size'?"),
        (f"{MATCH} --rule hand_size=11", "from 7 to 10"),
        (f"{MATCH} --rule upcard", "write key=value"),
        (f"{MATCH} --until soon", "until"),
        (f"{MATCH} --title {'x' * 201}", "at most 200 characters"),
        (
            f"{SWEEP} --x knock=0:100:1 --y until=1:102:1",
            "10,302 matchups, and the limit is 10,201",
        ),
        (f"{SWEEP} --x knock=0:1e99:1", "limit of 201 values"),
        (f"{SWEEP} --x knock=0:60:0", "step must be above 0"),
        (f"{SWEEP} --x knock=60:0:5", "end not below the start"),
        (f"{SWEEP} --x knock=0:120:20", "knock cannot be 120"),
        (f"{SWEEP} --x knock=1,2 --y knock=1 --together", "equal lengths"),
        (f"{SWEEP} --x knock=0:60:1 --rounds 10000000000", "rounds in all"),
        ("show 0123456789ab", "no answer '0123456789ab'"),
        ("run missing.toml", "Cannot read missing.toml"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(cli, db, line, message):
    ran = cli(line)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err
    assert not db.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"My experiment\ngame = 'ninecard'", "line 1"),
        (b"game = 'ninecard'\nstrategy = ['dynamic']", "Did you mean 'strategies'?"),
        (b"game = 'ninecard'", "'strategies' is missing"),
        ("game = 'ninecard'".encode("utf-16"), "Save it as UTF-8"),
        (b"#" * (10**6 + 1), "larger than the limit"),
    ],
    ids=range(5),
)
def test_a_bad_experiment_file(cli, tmp_path, text, message):
    (tmp_path / "bad.toml").write_bytes(text)
    ran = cli("run", tmp_path / "bad.toml")
    assert (ran.code, message in ran.err) == (2, True)


def test_positions_as_people_save_them(cli):
    text = '\ufeff{"Hand": ["as", "2S", "3♠", "10h"]}\r\n\r\n{"position": {"hand": "KC, KD"}}\r\n'
    out = cli("analyze ninecard", stdin=text.encode()).out
    assert [json.loads(line)["deadwood"] for line in out.splitlines()] == [10, 20]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"hand": ["TH", "10h"]}', "Duplicate card: TH"),
        ('{"hand": ["1S"]}', "'1S' is not a card"),
        ('{"hand": [7]}', "7 is not a card"),
        ('{"hand": []}', "1 to 11 cards"),
        ('{"cards": ["AS"]}', "needs a hand"),
        ("[1]", "a JSON object"),
        ("My hands", "not JSON"),
    ],
)
def test_a_bad_position_names_its_line(cli, line, message):
    ran = cli("analyze ninecard", stdin=f'{{"hand": ["AS"]}}\n{line}'.encode())
    assert (ran.code, "Line 2: " in ran.err, message in ran.err) == (2, True, True)


def test_a_title_cannot_steer_the_terminal(cli):
    shown = cli(f"{MATCH} --rounds 2 --title", "[red]a\x1b[2Jb").out + cli("list").out
    assert (shown.count("[red]a [2Jb"), "\x1b" in shown) == (2, False)


def test_a_terminal_gets_a_progress_bar():
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    line = [*KNOCKLAB, *f"{MATCH} --rounds 1000000 --json".split()]
    environment = {**os.environ, "TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=terminal, cwd=ROOT, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
            while part := file.read(4096):
                shown += part
        assert json.load(process.stdout)["status"] == "done"
    assert b"Playing" in shown


def test_help_loads_no_heavy_library():
    code = "import sys, knocklab.cli.main\n"
    code += "print({'numba', 'pandas', 'streamlit'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


def test_the_server_is_private_unless_told_otherwise():
    flags = streamlit_flags(None, [], None, browser=True)
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=False"} <= set(flags)
    assert [flag.partition("=")[2] for flag in flags if "allowedHosts" in flag] == [
        "127.0.0.1",
        "localhost",
    ]
    assert "--server.allowedHosts=lab.example" in streamlit_flags(
        "lab.example", [], None, browser=True
    )


@pytest.mark.parametrize("count", ["1000", "1,000", "1_000", "1e3", "1E3"])
def test_a_count_as_people_type_it(cli, count):
    played = cli("match ninecard dynamic random --json --rounds", count).json
    assert played["matchups"][0]["rounds"] == 1000


@pytest.mark.parametrize("count", ["1,5", "1.000", "1e999", "many"])
def test_a_count_that_is_none_or_ambiguous_is_refused(cli, count):
    ran = cli("match ninecard dynamic random --rounds", count)
    assert (ran.code, "write a whole number" in ran.err) == (2, True)
