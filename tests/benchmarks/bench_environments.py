"""Gin rummy's environments beside OpenSpiel's and PettingZoo's, in CPU time on one core.

A step is one decision of the agent's: its observation, its mask, a random legal action, the move.
"""

import random
import subprocess
import sys
import time

import numpy as np
import pyspiel

import knocklab
from tests.benchmarks.measuring import report, scratch

RUNS, TABLES = 5, 1024
WITH_GIN = "pettingzoo==1.26.1"  # the last release that has gin rummy


def vector_rate(opponent, calls=300):
    """Neither the opponent's moves nor the steps that only deal again are counted."""
    env, rng = knocklab.vector_env("gin", opponent=opponent, size=TABLES), np.random.default_rng(1)
    (seen, _), over, steps = env.reset(seed=1), np.zeros(TABLES, bool), 0
    started = time.process_time()
    for _ in range(calls):
        masks = seen["action_mask"]
        steps += TABLES - over.sum()
        seen, _, over, _, _ = env.step((masks + rng.random(masks.shape, np.float32)).argmax(1))
    return steps / (time.process_time() - started)


def open_spiel_rate(rounds=300):
    game, rng, steps = pyspiel.load_game("gin_rummy"), random.Random(1), 0
    started = time.process_time()
    for _ in range(rounds):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                state.legal_actions_mask()
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))  # every card is as likely
    return steps / (time.process_time() - started)


def single_rate(env, rounds):
    rng, steps = random.Random(1), 0
    env.reset(seed=1)
    started = time.process_time()
    for _ in range(rounds):
        env.reset()
        for _ in env.agent_iter():
            seen, _, over, cut_short, _ = env.last()
            ended = over or cut_short
            env.step(None if ended else rng.choice(seen["action_mask"].nonzero()[0]))
            steps += not ended
    return steps / (time.process_time() - started)


def compare(ours, theirs, pairs, target=""):
    report(ours, (rate for rate, _ in pairs), " steps/s", digits=0)
    report(theirs, (rate for _, rate in pairs), " steps/s", digits=0)
    report("ratio", (first / second for first, second in pairs), target=target, digits=1)


def run():
    for opponent in ("random", "simple"):
        vector_rate(opponent, 1)
    pairs = [(vector_rate("random"), open_spiel_rate()) for _ in range(RUNS)]
    compare(f"vector_env, {TABLES:,} tables", "OpenSpiel from Python", pairs, "10")
    rates = (vector_rate("simple") for _ in range(RUNS))
    report("vector_env against simple", rates, " steps/s", digits=0)
    with scratch() as folder:
        install = "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, WITH_GIN
        subprocess.run([sys.executable, *install], check=True)
        sys.path.insert(0, str(folder))
        from pettingzoo.classic import gin_rummy_v4

        ours, theirs = knocklab.env("gin"), gin_rummy_v4.env()
        single_rate(ours, 1)
        pairs = [(single_rate(ours, 200), single_rate(theirs, 30)) for _ in range(RUNS)]
    compare("env", "PettingZoo's gin rummy", pairs)
