"""Gin rummy's strength and speed, on a seed that nothing was trained or tuned on."""

import time

import numpy as np
import pyspiel
from scipy.stats import binomtest, sem

from knocklab.model.study import Figure
from knocklab.play.executors.executor import play_chunk
from knocklab.verdicts.words import percent, signed
from tests.benchmarks.measuring import report
from tests.engine.games.gin import open_spiel
from tests.support import experiment, played

SEED = 20_262
HOUSES = (
    {"oklahoma": True},
    {"limit": 0},
    {"gin_bonus": 20, "undercut_bonus": 10},
    {"layoffs": False},
    {"hand_size": 7},
)


def show(first, second, games, target="", **keys):
    row = played(first, second, game="gin", games=games, seed=SEED, **keys).matchups.iloc[0]
    won, mean = percent(*Figure.of(row, "game_win_rate")), signed(*Figure.of(row))
    print(f"  {first} v {second} {keys or ''}: {won} of {games:,}, {mean}{target}", flush=True)


def rate(first, second, deals):
    spec = experiment(first, second, game="gin", seed=SEED)
    play_chunk(spec, 0, range(1))
    started = time.process_time()
    play_chunk(spec, 0, range(deals))
    return 2 * deals / (time.process_time() - started)


def peer_rate(rounds=300):
    """Whole rounds in OpenSpiel's C++, with one call from Python each."""
    bots, started = open_spiel.new_bots(), time.process_time()
    for seed in range(rounds):
        pyspiel.evaluate_bots(open_spiel.ENGINE.new_initial_state(), bots, seed)
    return rounds / (time.process_time() - started)


def speed():
    rates = [(rate("simple", "simple", 250_000), peer_rate()) for _ in range(3)]
    report("simple v itself", (ours for ours, _ in rates), " rounds/s", "100,000", digits=0)
    report("OpenSpiel's simple bot v itself", (its for _, its in rates), " rounds/s", digits=0)
    report("ratio", (ours / its for ours, its in rates), digits=0)
    for other in ("simple", "champion"):
        rates = (rate("champion", other, 1000) for _ in range(3))
        report(f"champion v {other}", rates, " rounds/s", "1,000", digits=0)


def in_open_spiel(count=1000):
    games = [open_spiel.Game("champion", index % 2, SEED + index) for index in range(count)]
    won = binomtest(sum(game.play() for game in games), count)
    payoffs = np.concatenate([game.payoffs for game in games])
    print(
        f"  champion v OpenSpiel's simple bot, in its engine: "
        f"{percent(won.statistic, *won.proportion_ci())} of {count:,}, "
        f"{signed(*Figure.with_stderr(payoffs.mean(), sem(payoffs)))}; "
        f"{sum(game.moves for game in games):,} moves, all legal"
    )


def run():
    speed()
    show("champion", "simple", 20_000, "; target 80%")
    show("champion", "simple:knock=0", 5000, "; target 69%")
    for other in ("simple:knock=4", "thumb", "thumb:early=6,knock=2,patience=3"):
        show("champion", other, 2000)
    show("champion", "champion:score=off", 5000)
    for first in ("champion", "champion:score=off"):
        show(first, "simple", 4000, rules={"target": 1})
    for other in ("simple", "simple:knock=0"):
        show("thumb", other, 100_000)
    for rules in HOUSES:
        show("champion", "simple", 1000, rules=rules)
    in_open_spiel()
