"""Finds the champion's weights by SPSA in self-play: `python -m tests.benchmarks.tune_morris`.

Each step plays the weights nudged one way against the weights nudged the other way, and moves
toward the winner. A man stays at 100. Seeds start at 1000, clear of the benchmark's.
"""

import numpy as np

from knocklab.play.executors.executor import play_chunk
from tests.support import experiment

NAMES, START = ("mills", "open_mills", "mobility"), (10.0, 5.0, 30.0)
STEPS, DEALS, NUDGE = 500, 10, 12


def champion(weights):
    pairs = (f"{name}={round(weight)}" for name, weight in zip(NAMES, weights, strict=True))
    return f"champion:nodes=3000,{','.join(pairs)}"


def tuned():
    rng, path = np.random.default_rng(0), [np.array(START)]
    for step in range(STEPS):
        weights, nudge = path[-1], NUDGE * rng.choice([-1, 1], len(NAMES))
        pair = champion(weights + nudge), champion(weights - nudge)
        spec = experiment(*pair, game="morris", rounds=2 * DEALS, seed=1000 + step)
        lead = play_chunk(spec, 0, range(DEALS)).kept["payoff"].mean()
        path.append(weights + lead * nudge * (0.5 if step < STEPS // 2 else 0.2))
    return np.mean(path[STEPS // 2 :], axis=0)


if __name__ == "__main__":
    print(champion(tuned()))
