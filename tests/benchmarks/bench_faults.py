"""Thirty kills at random moments, Cancel inside the slowest searches, and the time of --help."""

import subprocess
import time

from knocklab.lab.lab import Lab
from tests.benchmarks.measuring import report, scratch, timed
from tests.contract.harness import SLOW
from tests.kills import survive_kills
from tests.support import KNOCKLAB, ROOT, experiment, playing_threads, started as job_of, wait_until


def cancel(lab, game, seed):
    """Seconds until the result is stored as interrupted and the cores are free."""
    job = job_of(lab, experiment(SLOW[game], SLOW[game], game=game, rounds=10_000, seed=seed))
    wait_until(playing_threads, seconds=300)
    time.sleep(1 + seed / 3)
    started = time.perf_counter()
    job.cancel()
    assert job.result().status == "interrupted"
    wait_until(lambda: not playing_threads())
    return time.perf_counter() - started


def run():
    def ask_for_help():
        subprocess.check_output([*KNOCKLAB, "--help"], cwd=ROOT)

    report("knocklab --help", (timed(ask_for_help) for _ in range(5)), " s", "0.5")
    with scratch() as folder:
        for game, strategy in SLOW.items():
            seconds = (cancel(Lab(folder / "slow.duckdb"), game, seed) for seed in range(3))
            report(f"Cancel, {game} {strategy}", seconds, " s", "2")
        kills = survive_kills(folder / "killed.duckdb", count=30, rounds=3_000_000)
    print(f"  every resumed run equals the unbroken one; kills: {dict(kills)}")
