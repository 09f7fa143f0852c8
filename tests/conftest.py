import io
import json
import sys
from dataclasses import replace
from typing import NamedTuple

import pytest
from hypothesis import settings

from knocklab.cli.main import main
from knocklab.games import GAMES, PLUGINS
from knocklab.lab.lab import Lab

# The first example may have to compile, and a test must pass or fail alike every time.
settings.register_profile("knocklab", deadline=None, derandomize=True, database=None)
settings.load_profile("knocklab")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"--no-skips: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def db(tmp_path, monkeypatch):
    """No test touches the user's own store."""
    path = tmp_path / "store.duckdb"
    monkeypatch.setenv("KNOCKLAB_DB", str(path))
    return path


@pytest.fixture(autouse=True)
def _forget_strategies():
    before = dict(GAMES)
    yield
    GAMES.update(before)
    for name in GAMES.keys() - before.keys():
        del GAMES[name]
        PLUGINS.pop(name, None)


@pytest.fixture
def plug_in():
    def add(game, strategy):
        GAMES[game] = replace(GAMES[game], strategies=(*GAMES[game].strategies, strategy))

    return add


@pytest.fixture
def lab(db):
    return Lab(db)


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs `knocklab` in this process. One text is split at its spaces."""

    def run(line, *more, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *map(str, more)])
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run
