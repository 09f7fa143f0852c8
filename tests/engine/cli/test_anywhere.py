"""It starts anywhere, and says what is wrong."""

import json
import os
import resource
import subprocess
import sys

import pytest
from typer.main import get_command

import knocklab
from knocklab.cli.main import SWITCHES, app
from knocklab.cli.serve import streamlit_flags
from tests.release.pinned import HERE, put_store, read
from tests.support import KNOCKLAB, ROOT

FEW = "ninecard dynamic random --rounds 100"


def ran(line, limit=None, **environment):
    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    return subprocess.run(
        [*KNOCKLAB, *(line.split() if isinstance(line, str) else line)],
        capture_output=True,
        env=os.environ | environment,
        preexec_fn=limited if limit else None,
    )


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_tournament_prints_in_a_small_character_set(encoding):
    done = ran(f"tournament {FEW} --title 日本", PYTHONIOENCODING=encoding)
    assert (done.returncode, b"* tied for best" in done.stdout) == (0, True)


def test_flags_may_come_before_the_command(cli, tmp_path):
    other = tmp_path / "list"
    id = cli(f"--json --db {other} match {FEW}").json["id"]
    assert [each["id"] for each in cli(f"--db {other} list --json").json] == [id]
    assert cli("list --json").json == []


def test_no_switch_before_the_command_takes_the_command_for_its_value():
    options = (it for command in get_command(app).commands.values() for it in command.params)
    switches = (it for it in options if getattr(it, "is_flag", False))
    assert {word for it in switches for word in (*it.opts, *it.secondary_opts)} == set(SWITCHES)


def test_a_failed_export_leaves_the_file_that_was_there(cli, tmp_path):
    id, out = cli(f"match {FEW} --json").json["id"], tmp_path / "out/report.html"
    out.parent.mkdir()
    out.write_text("yesterday's")
    failed = ran(f"export {id} --out {out}", limit=1_000_000)
    assert (failed.returncode, b"Cannot write" in failed.stderr) == (2, True)
    assert [each.read_text() for each in out.parent.iterdir()] == ["yesterday's"]


def test_created_is_now_in_any_time_zone(cli):
    cli(f"match {FEW}")
    query = "SELECT abs(epoch(now() - created)) < 600 AS near FROM experiments"
    for zone in ("Asia/Tokyo", "America/Chicago"):
        assert json.loads(ran(["sql", query, "--json"], TZ=zone).stdout) == [{"near": True}]


@pytest.mark.parametrize("kept", [0.001, 0.02, 0.5, 0.9])
def test_a_store_that_is_cut_short_is_called_that(cli, db, kept):
    id = cli(f"match {FEW} --json").json["id"]
    os.truncate(db, int(kept * db.stat().st_size))
    assert "cut short" in cli(f"export {id} --out {db}.zip").err


@pytest.mark.parametrize("read_only", [False, True])
def test_a_busy_store_is_called_that(cli, db, read_only):
    cli(f"match {FEW}")
    hold = f"import duckdb; held = duckdb.connect({str(db)!r}, {read_only})"
    hold += "; print(flush=True); input()"
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(knocklab.StoreError, match="is busy"):
            knocklab.match("ninecard", "random", "random", rounds=10)
        holder.communicate(b"\n")


@pytest.mark.parametrize("host", [None, "0.0.0.0"])
def test_allowing_one_name_keeps_the_guard_for_all_others(host):
    flags = streamlit_flags(host, ["lab.example.org"], None, False)
    allowed = {flag.partition("=")[2] for flag in flags if "allowedHosts" in flag}
    assert allowed == {"127.0.0.1", "localhost", "lab.example.org"}


def test_browsing_a_store_loads_no_compiler():
    script = "import knocklab, sys; knocklab.list_experiments(); knocklab.strategies()\n"
    subprocess.run([sys.executable, "-c", f"{script}assert 'numba' not in sys.modules"], check=True)


def test_in_a_first_start_another_process_compiles_the_first_game(tmp_path):
    script = """
from numba.core.event import install_recorder
from knocklab.cli.first_start import FirstStart
from tests.support import played

with install_recorder("numba:compile") as compiled:
    FirstStart(plays=True).get_ready()
    played("conservative", "conservative", x="knock=10,20,30", rounds=10)
    played("conservative", "conservative:knock=20", rounds=10)
print(*{event.data["dispatcher"].py_func.__qualname__ for _, event in compiled.buffer}, end="")
"""
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, env=settings, cwd=ROOT, text=True) == ""
    assert list(tmp_path.glob("cache/kernels/**/*.nbc"))


@pytest.mark.parametrize("flags", ["--title", "--tag", "--rule", "--until"])
def test_a_byte_that_is_not_utf8_is_named(cli, db, flags):
    ran = cli(f"match ninecard dynamic random --rounds 10 {flags}", os.fsdecode(b"caf\xe9"))
    assert (ran.code, "not UTF-8" in ran.err, db.exists()) == (2, True, False)
    with pytest.raises(knocklab.InputError, match="not UTF-8"):
        knocklab.match("ninecard", "dynamic", "random", title="caf\udce9")


# Ctrl-C comes while DuckDB is at work, at a step of the import or of the upgrade.
INTERRUPTING = """
import os, signal, threading
from knocklab.cli.main import main
from knocklab.store import upgrades, writing

def interrupted(connection, *_):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    connection.execute("SELECT sum(hash(i)) FROM range(1e14::BIGINT) t(i)").fetchall()

signal.signal(signal.SIGINT, signal.default_int_handler)
writing.extend = upgrades.STEPS[3] = interrupted
main()
"""


@pytest.mark.parametrize("during", ["import", "upgrade"])
def test_ctrl_c_inside_the_store_stops_quietly_and_changes_nothing(cli, db, during):
    if during == "upgrade":
        put_store("second", db)
    line = [sys.executable, "-c", INTERRUPTING, "import", HERE / "first/bundle.zip"]
    ran = subprocess.run(line, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (130, "Stopped.\n")
    listed = {row["id"] for row in cli("list --json").json}
    before = read("second", "answers")["list"] if during == "upgrade" else []
    assert listed >= {row["id"] for row in before}
    assert read("first", "answers")["program"]["match"][0]["id"] not in listed
