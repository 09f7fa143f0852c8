"""`make wheel`: Knocklab as it reaches a user, in a clean environment outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

import knocklab
from knocklab.lab.lab import Lab
from tests.browser.harness import CHROMIUM, button, chromium, lead, new_page, serving
from tests.support import ROOT, read_only, unprivileged

SHIPPED = ("engine", "dashboard", "data")


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def pip(*words):
    output(sys.executable, "-m", "pip", "--quiet", *words)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def source(home):
    """A clean clone of the working tree: a build folder left over would hide a missing file."""
    git = ["git", "--git-dir", home / "all.git", "--work-tree", ROOT]
    output("git", "init", "--quiet", "--bare", home / "all.git")
    output(*git, "add", "--all")
    output(*git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All")
    output("git", "clone", "--quiet", home / "all.git", home / "source")
    return home / "source"


@pytest.fixture(scope="module")
def wheel(home, source):
    pip("wheel", "--no-deps", "--wheel-dir", home, source)
    return next(home.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(home, wheel):
    output(sys.executable, "-m", "venv", "--without-pip", home / "env")
    pip("--python", home / "env/bin/python", "install", "--no-compile", wheel)
    output(
        home / "env/bin/python", "-c", "import knocklab.api, numba, streamlit"
    )  # byte code, for speed
    return home / "env/bin"


def test_the_wheel_holds_every_source_and_data_file(wheel, source):
    packed = set(ZipFile(wheel).namelist())
    assert all(name.startswith("knocklab") for name in packed)
    for folder in SHIPPED:
        names = output("git", "ls-files", folder, cwd=source).splitlines()
        assert names
        assert {name.removeprefix(f"{folder}/") for name in names} <= packed


def test_a_read_only_install_plays_and_serves(home, programs, db):
    settings = {"NUMBA_CACHE_DIR": str(home / "cache")}
    knocklab = unprivileged(programs / "knocklab")
    with read_only(home / "env"):
        line = ["match", "ninecard", "dynamic", "conservative", "--rounds", "1000", "--json"]
        played = json.loads(output(*knocklab, *line, cwd=home, env=os.environ | settings))
        assert played["matchups"][0]["rounds"] == 1000
        compiled = " ".join(map(str, (home / "cache").rglob("*.nbi")))
        assert ("ninecard" in compiled, "dix" in compiled or "morris" in compiled) == (True, False)

        if CHROMIUM is None:
            pytest.skip("needs Chromium on the PATH, or its path in CHROMIUM")
        command = [*knocklab, "--no-browser", "--port"]
        with chromium() as browser, serving(db, command=command, cwd=home, **settings) as site:
            page = new_page(browser, f"{site}/compare?id={played['id']}")
            expect(lead(page)).to_contain_text("Dynamic beats")
            page.goto(f"{site}/study")  # its claims are shipped data
            theme = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())["theme"]
            colour = tuple(bytes.fromhex(theme["light"]["primaryColor"][1:]))
            expect(button(page, "Check the claims")).to_have_css("background-color", f"rgb{colour}")


def test_a_game_is_installed_as_a_package_of_its_own(home, programs, tmp_path):
    """By the last commands of docs/new-game.md."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(home / "cache")}

    def run(program, *words):
        if program == "pip":
            line = [sys.executable, "-m", "pip", "--quiet", "--python", programs / "python"]
        else:
            line = [programs / program]
        return output(*line, *words, cwd=tmp_path, env=environment)

    steps = (ROOT / "docs/new-game.md").read_text().rpartition("```console")[2]
    *_, played = [run(*line.split()) for line in re.findall(r"(?m)^\$ (.*)", steps)]
    assert "Greedy beats Random" in played
    same = run("knocklab", "match", "scat", "greedy", "random", "--plugin", "scat")
    assert same.split()[0] == played.split()[0]  # the id, and so the version
    shutil.rmtree(tmp_path / "scat")
    solving = run("knocklab", "solve", "scat", "greedy", "--against", "greedy", "--rounds", "2e4")
    assert "deadwood" not in solving

    [rules] = (home / "env").glob("lib/*/site-packages/knocklab_scat_game/rules.py")
    rules.write_text("1 / 0")
    assert "conservative" in run("knocklab", "strategies")
    line = [programs / "knocklab", "match", "scat", "greedy", "random"]
    broken = subprocess.run(line, capture_output=True, text=True)
    assert "rules.py, line 1: ZeroDivisionError" in broken.stderr

    run("pip", "uninstall", "--yes", "knocklab_scat_game")
    assert run("knocklab", "show", played.split()[0]).splitlines()[1] == played.splitlines()[1]


def test_a_git_url_plays_beside_a_users_own_engine_py(home, programs, source):
    pip("--python", programs / "python", "uninstall", "--yes", "knocklab")
    pip("--python", programs / "python", "install", "--no-deps", f"git+{source.as_uri()}")
    for name in ("engine", "dashboard", "data"):
        (home / f"{name}.py").write_text("raise SystemExit('imported by mistake')")
    script = "import knocklab\n"
    script += "print(len(knocklab.sweep('ninecard', *['conservative'] * 2, 'knock=0,25')))"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(home / "cache")}
    assert output(programs / "python", "-c", script, cwd=home, env=environment) == "2\n"


@pytest.mark.parametrize("version", ["1.4", "1.5"])
def test_an_older_duckdb_reads_every_view(tmp_path, db, version):
    with ZipFile(ROOT / "tests/release/first/store.zip") as packed:
        db.write_bytes(packed.read("store.duckdb"))
    views = Lab(db).sql_views()  # upgrades it
    pip("install", "--target", tmp_path / "old", f"duckdb=={version}.*")
    script = (
        "import duckdb, sys; store = duckdb.connect(sys.argv[1], read_only=True)\n"
        "print(duckdb.__version__, *(len(store.sql(f'FROM {v}').fetchall()) for v in sys.argv[2:]))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "old")}
    theirs, *rows = output(sys.executable, "-c", script, db, *views, env=environment).split()
    assert theirs.startswith(version)
    assert rows == [str(knocklab.sql(f"SELECT count(*) FROM {view}").iloc[0, 0]) for view in views]
