"""A one-minute job on two Dask workers beside two local threads, and what a chunk costs."""

import time

import psutil

from engine.lab.lab import Lab
from engine.play import cluster
from tests.benchmarks.measuring import report, scratch, timed
from tests.cluster import farm
from tests.support import experiment, sums

JOB_SECONDS = 60
FIELD = ["champion", "dynamic", "conservative", "aggressive"]


def tournament(rounds, seed=1):
    return experiment(*FIELD, tournament=True, rounds=rounds, seed=seed)


def cpu_seconds(process):
    return sum(psutil.Process(process).cpu_times()[:2])


def run():
    chunks, send = [], cluster.Workers.send
    cluster.Workers.send = lambda *chunk: chunks.append(chunk) or send(*chunk)
    with scratch() as folder, farm("one", "two") as started:
        here = Lab(folder / "here.duckdb", threads=2)
        there = Lab(folder / "there.duckdb", scheduler=started.address)
        for lab in (here, there):
            lab.run(tournament(2000))  # compiles
        rounds = int(20_000 * JOB_SECONDS / timed(here.try_out, tournament(20_000)))
        times, costs = [], []
        for seed in (2, 3):  # each goes first once, since the machine's speed drifts
            spec, seconds = tournament(rounds, seed), {}
            for lab in (here, there) if seed % 2 else (there, here):
                chunks.clear()
                before = time.process_time(), cpu_seconds(started.scheduler.pid)
                seconds[lab] = timed(lab.run, spec)
                after = time.process_time(), cpu_seconds(started.scheduler.pid)
                if lab is there:
                    costs.append(
                        [(b - a) / len(chunks) for a, b in zip(before, after, strict=True)]
                    )
            assert sums(here.result(spec.id)) == sums(there.result(spec.id))
            times.append((seconds[here], seconds[there]))
    report("two local threads", (local for local, _ in times), " s", digits=1)
    report("two workers over that", (far / local for local, far in times), target="1.15")
    for name, each in zip(("coordinator", "scheduler"), zip(*costs, strict=True), strict=True):
        report(f"CPU a chunk, {name}", (1000 * cost for cost in each), " ms", digits=1)
    report("threads that they can feed", (cluster.CHUNK_SECONDS / max(c) for c in costs), digits=0)
