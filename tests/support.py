"""Helpers for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from knocklab.exchange import bundles
from knocklab.exchange.imported_results import tournament_of
from knocklab.exchange.result_files.reading import read_games, table_of
from knocklab.exchange.result_files.roles import Choices
from knocklab.games.templates import write_game
from knocklab.lab import asking
from knocklab.lab.lab import Lab
from knocklab.lab.planning import planned
from knocklab.model.request import Request
from knocklab.questions.kinds import kind_named, playing
from knocklab.store.entries import Entry
from knocklab.user_strategies.loading import up_to_date

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
KNOCKLAB = [sys.executable, "-m", "knocklab.cli"]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs ../shared/{name}")
    return SHARED / name


def check_cases(cli, game, name):
    """Every case of a file in ../shared/cases, through `knocklab analyze`."""
    cases = [json.loads(line) for line in shared(f"cases/{name}").read_text().splitlines()]
    ran = cli(f"analyze {game}", stdin="\n".join(json.dumps(c["position"]) for c in cases).encode())
    assert ran.code == 0, ran.err
    assert cases
    for case, line in zip(cases, ran.out.splitlines(), strict=True):
        answer = json.loads(line)
        for key, expected in case["expect"].items():
            order = sorted if key == "legal" else lambda value: value
            assert order(answer[key]) == order(expected), case


def experiment(*strategies, game="ninecard", **keys):
    up_to_date(game, strategies)
    return planned(Request.of(game=game, strategies=strategies, **keys))


def template(place, name, copy_of=None, *, only=(), **edits):
    """The folder of a new game. An edit is the old text of the file that it names, and the new."""
    folder = write_game(place / name, copy_of or name)
    for file in folder.glob("*.py") if only else ():
        if file.stem not in only:
            file.unlink()
    for stem, (old, new) in edits.items():
        edit(folder / f"{stem}.py", old, new)
    return folder


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def played(*strategies, threads=None, **keys):
    """A result that is stored nowhere."""
    return Lab(threads=threads).try_out(experiment(*strategies, **keys))


def started(lab, spec, notes=None):
    return asking.start(lab, playing(spec), notes)


def unstored(result):
    """The answer that a result in memory would be."""
    kind, entry = kind_named(result.experiment.kind), Entry.of_experiment(result.experiment)
    entry = replace(entry, done=result.status == "done", body=result.body)
    return kind.answer_type(Lab(), entry, kind, None, {result.id: result})


def packed(result):
    return bundles.pack(unstored(result))


def sums(result):
    """A result's exact tallies, in a form that compares."""
    table = result.tallies.astype({"measure": str})
    return sorted(table.itertuples(index=False, name=None))


def playing_threads():
    return [each for each in threading.enumerate() if each.name.startswith("knocklab")]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


@contextmanager
def read_only(folder):
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)


def unprivileged(*command):
    """Root would write to a read-only folder all the same."""
    with tempfile.NamedTemporaryFile() as probe:
        Path(probe.name).chmod(0o444)
        writes_anyway = os.access(probe.name, os.W_OK)
    return ["setpriv", "--bounding-set=-dac_override", *command] if writes_anyway else command


def ranked(text, **choices):
    """What `import --json` gives for a file of results, with no store."""
    data, choices = text.encode() if isinstance(text, str) else text, Choices(**choices)
    games, read = read_games(table_of(data, choices), choices)
    return unstored(tournament_of(games, "league", read)).as_json()
