"""Solving the knock, and where the Nine Card champion's edge comes from."""

import json
import os
import subprocess
import time

import knocklab
from knocklab.games import GAMES
from knocklab.play.probes.noted_play import ScoutedOnce, Watched
from knocklab.play.progress import Progress
from knocklab.questions.scouting import NEVER, scouted_rounds
from knocklab.solver.strategy import solved_text
from knocklab.verdicts.words import signed
from tests.benchmarks.measuring import cpu_seconds, report, scratch
from tests.support import KNOCKLAB, experiment

SOLVE = ["solve", "ninecard", "conservative", "--json"]
UNSEEN_SEED = 777


def figure(keys):
    return signed(keys["mean"], keys["low"], keys["high"])


def solved(*flags):
    """The whole command on an empty store: its answer, its seconds and its CPU seconds."""
    with scratch() as folder:
        started, before = time.perf_counter(), os.times()
        printed = subprocess.check_output([*KNOCKLAB, *SOLVE, *flags, "--db", folder / "store"])
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        return json.loads(printed), (time.perf_counter() - started, cpu)


def report_times(what, runs, target):
    report(what, (clock for _, (clock, _) in runs), " s", target)
    report("  in CPU seconds", (cpu for _, (_, cpu) in runs))


def report_pass(equilibrium):
    """One step's scouting, on one thread."""
    match = experiment(solved_text(NEVER, "conservative"), equilibrium, rounds=500_000)
    arguments = match, "knock", GAMES["ninecard"].knock.situation, 1, Progress()
    runs = [
        [cpu_seconds(scouted_rounds, *arguments, kind) for kind in (ScoutedOnce, Watched)]
        for _ in range(6)
    ]
    report("a step's scouting, in one pass / seat by seat", (a / b for a, b in runs[1:]))


def run():
    solved("--equilibrium", "--rounds", "1000")  # compiles
    replies = [solved("--against", "conservative", "--seed", str(seed)) for seed in (1, 2, 3)]
    report_times("a best reply", replies, "5")
    print("  it wins", *(figure(found) for found, _ in replies), "; target 0.95", sep="  ")
    equilibria = [solved("--equilibrium", "--seed", str(seed)) for seed in (1, 2, 3)]
    report_times("the equilibrium", equilibria, "20")
    for found, _ in equilibria:
        print(f"  its best reply wins {figure(found['exploitability'])}, step {found['steps']}")
    report_pass(equilibria[0][0]["strategy"])

    with scratch() as folder:
        keys, equilibrium = {"db": folder / "store"}, equilibria[0][0]["strategy"]
        for start in ("dynamic", "dynamic:clock=own,schedule=39/33/30/28/26/23/21/19/17/15"):
            tuned = knocklab.tune("ninecard", start, against=equilibrium, free="schedule", **keys)
            print(f"  the tuner's schedule from {start}: {figure(tuned.iloc[0])}; target 0.03")
        keys |= {"seed": UNSEEN_SEED, "rounds": 200_000}
        for pair in [
            ("champion", "conservative"),
            ("thumb", "conservative"),
            ("champion", "thumb"),
        ]:
            parts = knocklab.explain("ninecard", *pair, costliest=0, **keys)
            shares = (f"{part['decision']} {figure(part)}" for _, part in parts.iterrows())
            print(f"  {' v '.join(pair)}: {figure(parts.attrs)};", ", ".join(shares))
        for other in ("conservative", "dynamic", "aggressive", "marathoner", "thumb", "champion"):
            for players in (2, 4) if other == "conservative" else (2,):
                pair = [
                    knocklab.match("ninecard", first, other, players=players, **keys).iloc[0]
                    for first in ("watchful", "thumb")
                ]
                print(f"  watchful and thumb v {other}, {players} players:", *map(figure, pair))
