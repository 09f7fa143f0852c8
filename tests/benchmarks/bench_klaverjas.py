"""Klaverjassen: random play and the solver beside colver, and the strategies' strength."""

import random
import time

import colver
import numpy as np

from knocklab.games.klaverjas.house_rules import TRICKS
from knocklab.games.klaverjas.positions import read_deal
from knocklab.games.klaverjas.solver.values import new_searches, value_of
from knocklab.play.table.stepping import Table, whole_state
from knocklab.verdicts import words
from tests.benchmarks.measuring import cpu_seconds, ratio_text, report
from tests.support import experiment, played

SEED = 2026  # nothing was tuned on it
RULES = {"variant": "rotterdam", "trump": "random"}
COLVER_DECK = [rank + suit for suit in "SHDC" for rank in "789JQKTA"]
DEALS = 60  # each with all four trumps
MOVES = 16  # of one team in a deal
MATCHES = [
    ("rules", "random", 1_000_000, "30"),
    ("champion", "rules", 1200, "25"),
    ("oracle", "rules", 1200, "none"),
    ("champion", "random", 10_000, "85"),
]


def playing(*strategies, **keys):
    return played(*strategies, game="klaverjas", rules=RULES, threads=1, **keys)


def random_play(deals=1_000_000):
    """colver plays on from one dealt position. Ours shuffles, and keeps its measures too."""
    playing("random", "random", rounds=2)
    rates = []
    for seed in range(5):
        theirs = colver.Env.deal(3, seed)
        theirs.set_contract(seed % 4, 80, 0, 0)
        theirs.set_phase_playing()
        ours = cpu_seconds(playing, "random", "random", rounds=deals, seed=seed)
        rates.append((deals / ours, deals / cpu_seconds(theirs.rollout, deals)))
    report("random play", (ours for ours, _ in rates), " deals/s", digits=0)
    report("colver's", (theirs for _, theirs in rates), " deals/s", digits=0)
    report("ours / colver's", (ours / theirs for ours, theirs in rates), target="1 or more")


def for_card_points():
    """The value of a deal. colver's quickest way to that solves all four trumps in one call."""
    rng, searches, times = random.Random(SEED), new_searches(), []
    for _ in range(DEALS + 1):
        cards = rng.sample(range(32), 32)
        hands = [cards[seat::4] for seat in range(4)]
        named = [[COLVER_DECK[card] for card in hand] for hand in hands]
        row = [cpu_seconds(colver.Env.deal_with_hands(3, hands).solve_all_suits)]
        for variant in ("rotterdam", "amsterdam"):
            states = (read_deal({"hands": named, "trump": t, "variant": variant}) for t in "CDHS")
            row.append(sum(cpu_seconds(value_of, searches, state, True) for state in states))
        times.append(row)
    theirs, *ours = 1000 / 4 * np.array(times[1:]).T  # the first compiles
    print(f"  full deal for card points: colver {theirs.mean():.1f} ms")
    for variant, own in zip(("Rotterdam", "Amsterdam"), ours, strict=True):
        ratio = ratio_text(own, theirs, SEED, digits=2)
        print(f"  {variant}: {own.mean():.1f} ms; over colver {ratio}; target 1 or less")


def with_roem(deals=240):
    spec, searches = experiment("rules", "rules", game="klaverjas", rules=RULES), new_searches()
    times = np.zeros((deals, TRICKS))
    for deal in range(deals):
        table = Table(spec, deal=deal)
        for trick in range(TRICKS):
            times[deal, trick] = 1000 * cpu_seconds(value_of, searches, whole_state(table), False)
            for _ in range(4):
                table.play()
    for trick, spent in enumerate(times.T):
        half = 1.96 * spent.std(ddof=1) / deals**0.5
        print(
            f"  with roem, {4 * (TRICKS - trick)} cards left: mean {spent.mean():.3f} ± {half:.3f} "
            f"ms, median {np.median(spent):.3f}, most {spent.max():.2f}"
        )


def strength(first, second, rounds, target):
    playing(first, second, rounds=2)
    started = time.process_time()
    row = playing(first, second, rounds=rounds, seed=SEED).matchups.iloc[0]
    a_move = 1000 * (time.process_time() - started) / rounds / MOVES
    margin = words.signed(row["mean"], row["low"], row["high"])
    print(
        f"  {first} v {second}: {margin} points a deal over {rounds:,}; target {target}. "
        f"{a_move:.2g} ms a move; target 50",
        flush=True,
    )


def run():
    random_play()
    for_card_points()
    with_roem()
    for match in MATCHES:
        strength(*match)
