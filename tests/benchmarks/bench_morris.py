"""Morris beside OpenSpiel: random play, search, strength and the tables. Times are CPU time."""

import os
import random
import subprocess
import sys
import time
from collections import Counter

import pyspiel
from scipy.stats import binomtest

from knocklab.games.morris.board import POINTS
from knocklab.games.morris.search.alphabeta import UNSETTLED, search, slots_for
from knocklab.games.morris.search.analysis import prepared
from knocklab.games.morris.words import turn_points
from knocklab.play.executors.executor import play_chunk, warm_up
from knocklab.play.table.stepping import Table, whole_state
from knocklab.verdicts import words
from tests.benchmarks.measuring import report, scratch
from tests.support import ROOT, experiment, played

PEER = pyspiel.load_game("nine_mens_morris")
PEER_RULES = {"repetition": False, "opening": 0}
PEER_POINTS = sorted(POINTS, key=lambda point: (-int(point[1]), point[0]))
RUNS = 7


def cpu_timed(work, *arguments):
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def peer_draws(games):
    draws = 0
    for _ in range(games):
        state = PEER.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        draws += state.returns()[0] == 0
    return draws


def share(count, total):
    interval = binomtest(count, total).proportion_ci()
    return words.percent(count / total, interval.low, interval.high)


def random_games(ours=100_000, theirs=2000):
    spec = experiment("random", "random", game="morris", rules=PEER_RULES, rounds=ours)
    warm_up(spec)
    rates, draws = [], 0
    for _ in range(RUNS):  # in turns, so that both meet the same noise
        drawn, seconds = cpu_timed(peer_draws, theirs)
        rates.append((ours / cpu_timed(play_chunk, spec, 0, range(ours // 2))[1], theirs / seconds))
        draws += drawn
    report("random play", (rate for rate, _ in rates), " games/s", digits=0)
    report("OpenSpiel from Python", (rate for _, rate in rates), " games/s", digits=0)
    report("ratio", (mine / its for mine, its in rates), target="50", digits=0)
    result = played("random", "random", game="morris", rules=PEER_RULES, rounds=ours, threads=1)
    print(f"  draws: {figure(result, 'draws')}; OpenSpiel {share(draws, RUNS * theirs)}")


def figure(result, measure):
    return words.percent(*result.measure(measure).iloc[0][["mean", "low", "high"]])


def positions():
    """Every fifth of ten games between searchers."""
    spec = experiment("minimax", "minimax:depth=3", game="morris")
    for deal in range(10):
        table = Table(spec, deal=deal)
        while table.seat is not None:
            if len(table.moves) % 5 == 0:
                yield whole_state(table)["seen"]
            table.play()


def search_speed(budget=200_000):
    """A node is a turn made in the search, leaves too, each time that it is made."""

    def nodes(views, slots, table_men):
        total = 0
        for view in views:
            desk = prepared(view, table_men=table_men, slots=slots)
            desk.searches["budget"] = budget
            for depth in range(1, 30):
                if search(desk, depth) == UNSETTLED:
                    break
            total += int(desk.searches["nodes"][0])
        return total

    views = list(positions())
    for name, *setting in [("alpha-beta", 0, 0), ("with both tables", slots_for(budget), 4)]:
        nodes(views[:1], *setting)
        runs = (cpu_timed(nodes, views, *setting) for _ in range(3))
        report(name, (count / seconds / 1e6 for count, seconds in runs), "M nodes/s", "10", 1)


def strength():
    for first, second, rounds, target in [
        ("minimax:depth=4", "random", 10_000, "; target 98% wins"),
        ("champion", "random", 1000, "; target no loss"),
        ("champion", "minimax:depth=4", 400, ""),
        ("champion", "champion:mills=10,open_mills=20,mobility=5", 400, ""),
    ]:
        result = played(first, second, game="morris", rounds=rounds, threads=1)
        shares = ", ".join(f"{name} {figure(result, name)}" for name in ("wins", "draws", "losses"))
        print(f"  {first} v {second}, {rounds:,} games: {shares}{target}", flush=True)


def peer_actions(turn):
    origin, target, taken = (name and PEER_POINTS.index(name) for name in turn_points(turn))
    move = target if origin is None else 24 + 24 * origin + target
    return (move,) if taken is None else (move, taken)


def game_against_mcts(spec, game, simulations, spent):
    """Its two steps for a capture each get a whole budget. Returns the champion's payoff."""
    rollouts = pyspiel.RandomRolloutEvaluator(1, game)
    bot = pyspiel.MCTSBot(PEER, rollouts, 2, simulations, 1000, True, game, False)
    table, state, mine = Table(spec, deal=game), PEER.new_initial_state(), game % 2
    while table.seat is not None:
        started, mover = time.process_time(), table.seat
        if mover == mine:
            for action in peer_actions(table.play().action):
                state.apply_action(action)
        else:
            turns, actions = {peer_actions(turn): turn for turn in table.legal()}, ()
            started = time.process_time()
            while actions not in turns:
                actions += (bot.step(state),)
                state.apply_action(actions[-1])
        side = "champion" if mover == mine else "mcts"
        spent.update({side: time.process_time() - started, f"{side} turns": 1})
        if mover != mine:
            table.play(turns[actions])
    assert tuple(state.returns()) == table.payoffs
    return table.payoffs[mine]


def against_mcts(nodes, games):
    spec = experiment(*[f"champion:nodes={nodes}"] * 2, game="morris", rules=PEER_RULES)
    warm_up(spec)
    simulations, payoffs, spent = nodes // 1000, Counter(), Counter()

    def milliseconds(side):
        return 1000 * spent[side] / spent[f"{side} turns"]

    for trial in range(2):  # to find the simulations that take as long as the champion's turn
        game_against_mcts(spec, games + trial, simulations, spent)
    simulations = round(1.1 * simulations * milliseconds("champion") / milliseconds("mcts"))
    spent.clear()
    payoffs.update(game_against_mcts(spec, game, simulations, spent) for game in range(games))
    print(
        f"  champion:nodes={nodes} ({milliseconds('champion'):.1f} ms a turn) v MCTS with "
        f"{simulations} simulations ({milliseconds('mcts'):.1f} ms): wins "
        f"{share(payoffs[1], games)}, {payoffs[0]} draws and {payoffs[-1]} losses in {games}; "
        "target a score of 90%",
        flush=True,
    )


BUILD = """
import re, sys, time
from knocklab.games.morris.endgames.tables import endgame_tables
endgame_tables(int(sys.argv[1]))
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time(), int(peak) / 1024)
"""


def tables(men):
    """In a new process with an empty cache, so starting and compiling count too."""
    with scratch() as folder:
        line, fresh = [sys.executable, "-c", BUILD, str(men)], {"NUMBA_CACHE_DIR": str(folder)}
        out = subprocess.check_output(line, cwd=ROOT, env=os.environ | fresh)
    seconds, peak = map(float, out.split())
    report(f"tables through {men} v {men}", [seconds], " s", "10" * (men == 4), 1)
    report("their peak memory", [peak], " MB", "500" * (men == 4), 0)


def run():
    random_games()
    search_speed()
    strength()
    against_mcts(20_000, 200)
    against_mcts(1_000_000, 40)
    tables(4)
    tables(5)
