"""Knock grids in one pass, beside one matchup and the C trial, and the tuner. On one thread."""

import json
import shutil
import subprocess
import sys
from itertools import count
from math import inf
from unittest.mock import patch

import knocklab
from knocklab.lab.lab import Lab
from knocklab.play import passes
from knocklab.questions.tuning import question
from tests.benchmarks.measuring import report, scratch, timed
from tests.support import ROOT, SHARED, experiment

ROUNDS, RUNS = 100_000, 5
FORMULA = (
    '{name="sloping", knock="deadwood < a - b * own_turn", '
    'parameters="a = 35 from 0 to 60\\nb = 2 from 0 to 20"}'
)
ITS_AXES = "a=20:60:2", "first.b=0:20:1"
COARSE, FINE, GIN = "knock=0:60:5", "knock=0:60:1", "knock=0:10:1"
# Game, strategies, x, y, target in matchups, and the C trial's step.
GRIDS = {
    "13 x 13": ("ninecard", ("conservative", "conservative"), COARSE, COARSE, 10, 5),
    "61 x 61": ("ninecard", ("conservative", "conservative"), FINE, FINE, 25, 1),
    "formula, 21 x 21": ("ninecard", (FORMULA, "conservative"), *ITS_AXES, 40, None),
    "gin, 11 x 11": ("gin", ("simple", "simple"), GIN, GIN, 10, None),
}
seeds = count(1)  # so that the store has nothing to reuse

MEMORY = """
import re, sys, knocklab
axes = {"x": "knock=0:60:1", "y": "knock=0:60:1", "rounds": int(sys.argv[1]), "db": sys.argv[2]}
knocklab.sweep("ninecard", "conservative", "conservative", **axes)
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""


def seconds(play, game, strategies, rounds=ROUNDS, **axes):
    """From the request to the figures of every cell."""
    keys = {"game": game, "rounds": rounds, "seed": next(seeds), **axes}
    return timed(lambda: play(experiment(*strategies, **keys)).matchups)


def c_trial(folder):
    source = SHARED / "baselines/knock_grid.c"
    if not (source.exists() and shutil.which("gcc")):
        print("  the C trial: skipped, it needs gcc and ../shared")
        return None
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", folder / "grid"], check=True)
    return lambda step: json.loads(
        subprocess.check_output([folder / "grid", str(ROUNDS // 2), str(step)])
    )["seconds"]


def grids(lab, in_c):
    for name, (game, strategies, x, y, target, step) in GRIDS.items():
        seconds(lab.run, game, strategies, 100, x=x, y=y), seconds(lab.run, game, strategies, 100)
        runs = [  # in turns, so that all meet the same noise
            [
                seconds(play, game, strategies, **axes)
                for play in (lab.run, lab.try_out)
                for axes in ({"x": x, "y": y}, {})
            ]
            + [in_c(step) if in_c and step else None]
            for _ in range(RUNS)
        ]
        stored, unit, unsaved, unsaved_unit, bare = zip(*runs, strict=True)
        print(f"  {name}")
        report("  stored", stored, " s")
        report("  one matchup, stored", unit, " s", digits=3)
        report("  ratio", ratios(stored, unit), " matchups", str(target), 1)
        report("  not stored", unsaved, " s")
        report("  ratio with neither stored", ratios(unsaved, unsaved_unit), " matchups", digits=1)
        report("  stored / a matchup not stored", ratios(stored, unsaved_unit), digits=1)
        if all(bare):
            report("  the C trial", bare, " s", digits=3)
            report("  stored / C", ratios(stored, bare), digits=1)
            report("  not stored / C", ratios(unsaved, bare), digits=1)


def ratios(ours, theirs):
    return [one / other for one, other in zip(ours, theirs, strict=True)]


def cell_by_cell(lab):
    game, strategies, x, y, *_ = GRIDS["13 x 13"]
    with patch.object(passes, "FEWEST", inf):
        runs = [
            [seconds(lab.run, game, strategies, x=x, y=y)]
            + [seconds(play, game, strategies) for play in (lab.run, lab.try_out)]
            for _ in range(3)
        ]
    stored, unit, unsaved_unit = zip(*runs, strict=True)
    report("13 x 13 cell by cell, stored", stored, " s")
    report("  ratio", ratios(stored, unit), " matchups", digits=1)
    report("  stored / a matchup not stored", ratios(stored, unsaved_unit), digits=1)


def tuned(db, seed, **keys):
    found = []
    keys |= {"against": "conservative", "seed": seed, "threads": 1, "db": db}
    took = timed(lambda: found.append(knocklab.tune("ninecard", "dynamic", **keys)))
    return took, found[0]


def tuner(folder):
    stores, runs = [folder / "slow.duckdb", folder / "quick.duckdb"], []
    for db in stores:
        tuned(db, 0, trials=20, rounds=100)
    for seed in range(101, 101 + RUNS):
        with patch.object(question, "FEWEST_FOR_BATCHES", inf):
            slow = tuned(stores[0], seed)
        runs.append((slow, tuned(stores[1], seed)))
    print("  tuning the schedule of dynamic")
    for name, own in zip(["trial by trial", "in passes"], zip(*runs, strict=True), strict=True):
        report(f"  {name}", (took for took, _ in own), " s")
        report("    its gain on fresh deals", (it["gain_mean"][0] for _, it in own), digits=3)
    report("  ratio", (quick[0] / slow[0] for slow, quick in runs), target="0.2")


def run():
    with scratch() as folder:
        lab = Lab(folder / "grids.duckdb", threads=1)
        grids(lab, c_trial(folder))
        cell_by_cell(lab)
        tuner(folder)
        for rounds in (10**5, 10**7):
            line = [sys.executable, "-c", MEMORY, str(rounds), folder / f"{rounds}.duckdb"]
            peak = float(subprocess.check_output(line, cwd=ROOT))
            report(f"peak memory of 61 x 61, {rounds:,} rounds", [peak], " MB", digits=0)
