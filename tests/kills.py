"""Kills a run at random moments and resumes it, for a test and a benchmark."""

import random
import subprocess
import sys
import time
from collections import Counter

from knocklab.lab.lab import Lab
from tests.engine.play.test_one_pass import cell_by_cell
from tests.support import ROOT, experiment, sums, wait_until

# Four cells share a pass, and those of the random knock are played one by one.
AXES = {"x": "knock=random,30,45", "y": "knock=15,30"}
# With no rest between its writes, most kills fall inside a transaction.
RESTLESS = """from knocklab.lab import playing
playing.WRITE_SECONDS = 0
from knocklab.cli.main import main
main()"""


def stored_deals(lab, spec):
    return lab.result(spec.id, brief=True).deals if lab.find(spec.id) else [0] * len(spec.matchups)


def kill_once(lab, spec, line, seconds):
    """`seconds` into its play. Returns what the kill left."""
    before = stored_deals(lab, spec)
    command = [sys.executable, "-c", RESTLESS, *line, "--db", lab.database.path]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(lambda: process.poll() is not None or stored_deals(lab, spec) != before)
        seen = stored_deals(lab, spec)
        time.sleep(seconds)
        process.kill()
    in_log = lab.database.path.with_suffix(".duckdb.wal").exists()
    result = lab.result(spec.id, brief=True)
    assert all(now >= then for now, then in zip(result.deals, seen, strict=True))
    if result.status == "done":
        return "too late"
    assert result.status == "interrupted"
    return "with a write in the log" if in_log else "between commits"


def survive_kills(db, count, rounds):
    """Each experiment is resumed after every kill, and must end as an unbroken run does."""
    lab, rng, kills, seed = Lab(db), random.Random(count), Counter(), 0
    while kills.total() - kills["too late"] < count:
        seed += 1
        assert seed <= 2 * count, "the runs end before they can be killed"
        spec = experiment("random", "conservative", rounds=rounds, seed=seed, **AXES)
        line = f"sweep ninecard random conservative --rounds {rounds} --seed {seed}".split()
        line += ["--x", AXES["x"], "--y", AXES["y"]]
        left = None
        while left != "too late" and kills.total() - kills["too late"] < count:
            kills[left := kill_once(lab, spec, line, 0.3 * rng.random())] += 1
            line = ["resume", spec.id]
        resumed = lab.run(spec)
        assert (resumed.status, len(resumed.lacking)) == ("done", 4)
        with cell_by_cell():
            unbroken = lab.try_out(spec)
        assert sums(lab.result(spec.id)) == sums(unbroken)
        kept = unbroken.kept.sort_values(["matchup", "deal", "rotation"])
        assert lab.rounds(spec.id).to_numpy().tolist() == kept.to_numpy().tolist()
    return kills
