"""A one-minute job on two Dask workers beside two local threads, and what a chunk costs."""

import time
from unittest.mock import patch

import numpy as np
import psutil

from knocklab.lab.lab import Lab
from knocklab.play.executors import cluster
from knocklab.play.executors.cluster import DaskExecutor
from tests.benchmarks.measuring import report, scratch, timed
from tests.cluster import farm
from tests.support import experiment, sums

JOB_SECONDS = 60
SEND = DaskExecutor.send
FIELD = ["champion", "dynamic", "conservative", "aggressive"]


def tournament(rounds, seed=1):
    return experiment(*FIELD, tournament=True, rounds=rounds, seed=seed)


def cpu_seconds(process):
    return sum(psutil.Process(process).cpu_times()[:2])


def on_workers(spec, db):
    """Seconds, and the CPU a chunk. The cluster runs only now, so as not to slow the threads."""
    with farm("one", "two") as started, patch.object(DaskExecutor, "send", autospec=True) as send:
        send.side_effect = SEND
        lab = Lab(db, scheduler=started.address)
        lab.run(tournament(2000, spec.seed + 10))  # the workers load the compiled game
        send.reset_mock()
        before = np.array([time.process_time(), cpu_seconds(started.scheduler.pid)])
        seconds = timed(lab.run, spec)
        after = np.array([time.process_time(), cpu_seconds(started.scheduler.pid)])
        cluster.cluster_at(started.address).client.close()
    return seconds, (after - before) / send.call_count


def run():
    times, costs = [], []
    with scratch() as folder:
        here, there = Lab(folder / "here.duckdb", threads=2), Lab(folder / "there.duckdb")
        here.run(tournament(2000))  # compiles
        rounds = int(40_000 * JOB_SECONDS / timed(here.try_out, tournament(40_000)))
        for seed in (2, 3):  # each goes first once, since the machine's speed drifts
            spec = tournament(rounds, seed)
            local = timed(here.run, spec) if seed % 2 else None
            far, cost = on_workers(spec, there.database.path)
            times.append((local or timed(here.run, spec), far))
            costs.append(cost)
            assert sums(here.result(spec.id)) == sums(there.result(spec.id))
    report("two local threads", (local for local, _ in times), " s", digits=1)
    report("two workers over that", (far / local for local, far in times), target="1.15")
    for name, each in zip(("coordinator", "scheduler"), zip(*costs, strict=True), strict=True):
        report(f"CPU a chunk, {name}", (1000 * cost for cost in each), " ms", digits=1)
    report("threads that they can feed", (cluster.CHUNK_SECONDS / max(c) for c in costs), digits=0)
