"""Nine Card beside the bare C loop and OpenSpiel, and a match's memory."""

import json
import random
import shutil
import subprocess
import sys
import time

import pyspiel

from knocklab.lab.lab import Lab
from tests.benchmarks.measuring import report, scratch, timed
from tests.support import ROOT, SHARED, experiment

PAIR = "conservative:knock=25", "conservative:knock=20"
ROUNDS = 15_000_000
RUNS = 5


def stored_rate(folder, threads, seed):
    lab = Lab(folder / "speed.duckdb", threads=threads)
    return ROUNDS / timed(lab.run, experiment(*PAIR, rounds=ROUNDS, seed=seed))


def against_bare_c(folder):
    source = SHARED / "baselines/ninecard_bare.c"
    if not (source.exists() and shutil.which("gcc")):
        print("  bare C: skipped, it needs gcc and ../shared")
        return
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", folder / "bare"], check=True)
    runs = []
    for run in range(RUNS):  # in turns, so that all three meet the same noise
        out = subprocess.check_output([folder / "bare", str(ROUNDS), "25", "20"])
        ours = [stored_rate(folder, threads, 2 * run + threads) for threads in (1, 2)]
        runs.append((json.loads(out)["rounds_per_second"], *ours))
    for name, rates in zip(
        ["bare C", "one thread", "two threads"], zip(*runs, strict=True), strict=True
    ):
        report(name, rates, " rounds/s", digits=0)
    report("one thread / bare C", (one / bare for bare, one, _ in runs), target="0.6")
    report("two threads / one", (two / one for _, one, two in runs), target="1.7")


def gin_rummy_rate(seconds=2):
    game, decisions, started = pyspiel.load_game("gin_rummy"), 0, time.perf_counter()
    while time.perf_counter() - started < seconds:
        state = game.new_initial_state()
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
    return decisions / (time.perf_counter() - started)


def decision_rate(seed):
    """Random play, like the peer's. A knock is one decision, and any other turn is two."""
    started = time.perf_counter()
    result = Lab(threads=1).try_out(experiment("random", "random", rounds=3_000_000, seed=seed))
    seconds, row = time.perf_counter() - started, result.matchups.iloc[0]
    return (2 * row["turns"] * row["rounds"] - result.measure("knocked")["count"].sum()) / seconds


MEMORY = """
import re, sys, knocklab
knocklab.match("ninecard", *sys.argv[1:3], rounds=int(sys.argv[3]), db=sys.argv[4])
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""


def run():
    Lab().try_out(experiment(*PAIR, rounds=2))
    with scratch() as folder:
        against_bare_c(folder)

        rates = [(decision_rate(seed), gin_rummy_rate()) for seed in range(3)]
        report("random play", (ours for ours, _ in rates), " decisions/s", digits=0)
        report(
            "OpenSpiel gin_rummy from Python", (its for _, its in rates), " decisions/s", digits=0
        )
        report("ratio", (ours / its for ours, its in rates), digits=0)

        for rounds in (10**6, 10**8):
            line = [sys.executable, "-c", MEMORY, *PAIR, str(rounds), folder / f"{rounds}.duckdb"]
            peak = float(subprocess.check_output(line, cwd=ROOT))
            report(f"peak memory, {rounds:,} rounds", [peak], " MB", "600", digits=0)
