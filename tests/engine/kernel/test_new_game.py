"""docs/new-game.md, followed to the letter in a copy of the source, and the compile cache on it."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import KNOCKLAB, ROOT, read_only, unprivileged

MATCH = ["match", "pig", "hold", "random", "--rounds", "200", "--json"]
PAGES = """
from streamlit.testing.v1 import AppTest
from knocklab_dashboard.navigation.places import script_of
for page in ("compare", "replay", "play"):
    app = AppTest.from_file("streamlit_app.py", default_timeout=300)
    app.switch_page(str(script_of(page))).query_params["game"] = "pig"
    assert not app.run().exception and not app.error
assert any("roll" in str(table.proto) for table in app.get("bidi_component"))
"""


@pytest.fixture
def copy(tmp_path):
    for folder in ("engine", "dashboard", "tests/pig"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__py*"))
    shutil.copy(ROOT / "streamlit_app.py", tmp_path)
    steps = re.search(r"```console\n(.*?)```", (ROOT / "docs/new-game.md").read_text(), re.S)[1]
    subprocess.run(steps.replace("$ ", ""), shell=True, check=True, cwd=tmp_path)
    games = tmp_path / "engine/knocklab/games/__init__.py"
    games.write_text(games.read_text().replace('    "morris",\n', '    "morris",\n    "pig",\n'))
    return tmp_path


def run(copy, *command, **settings):
    path = os.pathsep.join(str(copy / folder) for folder in ("engine", "dashboard"))
    settings |= {"PYTHONPATH": path, "NUMBA_CACHE_DIR": str(copy / "cache")}
    return subprocess.check_output(command, cwd=copy, env=os.environ | settings, text=True)


@pytest.mark.exhaustive
def test_pig_plays_and_its_cache_follows_edits_and_mends_itself(copy, db):
    def play(*before):
        """Its mean, and whether it compiled."""
        db.unlink(missing_ok=True)
        said = run(copy, *before, *KNOCKLAB, *MATCH, NUMBA_DEBUG_CACHE="1")
        return json.loads(said.splitlines()[-1])["matchups"][0]["mean"], "data saved" in said

    def cached(pattern):
        return list((copy / "cache").rglob(pattern))

    mean, compiled = play()
    assert (mean > 0, compiled) == (True, True)
    assert play() == (mean, False)
    run(copy, sys.executable, "-c", PAGES)

    for pattern, kept in [("*.nbi", 0), ("*.nbc", 0.5)]:
        for file in cached(pattern):
            os.truncate(file, int(kept * file.stat().st_size))
        assert play() == (mean, True)
    assert play() == (mean, False)

    for file in cached("*.nbi"):
        os.truncate(file, 9)
    with read_only(copy / "cache"):
        assert play(*unprivileged()) == (mean, False)

    # A callee in another file than the cached loop: Numba alone would keep the old code.
    rules = copy / "engine/knocklab/games/pig/rules.py"
    rules.write_text(rules.read_text().replace("PRIZE = 2000", "PRIZE = 4000"))
    assert play() == (2 * mean, True)


@pytest.mark.exhaustive
def test_an_edit_to_a_game_outside_the_engine_is_noticed(copy):
    script = (
        "import knocklab; from knocklab.games import GAMES; from tests.pig import GAME\n"
        "GAMES['pig'] = GAME\n"
        "print(knocklab.match('pig', 'hold', 'random', db=str(GAME.rules.PRIZE))['mean'][0])"
    )
    mean = float(run(copy, sys.executable, "-c", script))
    rules = copy / "tests/pig/rules.py"
    rules.write_text(rules.read_text().replace("PRIZE = 2000", "PRIZE = 40000"))
    assert float(run(copy, sys.executable, "-c", script)) == pytest.approx(20 * mean)
