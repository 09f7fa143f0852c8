"""Dix: random play, the solver beside DDS, the champion's strength, and the bot's clock."""

import random
import subprocess
import time
from functools import partial
from types import SimpleNamespace

import numpy as np
from endplay.dds.solve import SolveMode, solve_board
from endplay.types import Deal, Denom, Player

from knocklab.games.dix.rules import DECK
from knocklab.games.dix.solver.solving import new_searches, value_after
from knocklab.games.tricks.trick import SUITS
from knocklab.kernel.records import NOBODY
from knocklab.kit.cards import members
from knocklab.onze.external_bot import Bot, compile_bot
from knocklab.onze.folder import write_bot
from knocklab.onze.player import warmed_up
from knocklab.onze.referee import plan_match, play_match
from knocklab.verdicts import words
from tests.benchmarks.measuring import cpu_seconds, ratio_text, report, scratch, timed
from tests.support import played

SEED = 2026  # nothing was tuned on it
ONZE_RATE = 4200  # random deals a second in process, as measured elsewhere
GAMES = {"random": 100, "highest": 100, "lowest": 100, "rules": 200}
TARGETS = {"random": "95%", "highest": "95%", "lowest": "95%", "rules": "75%"}
DEALS = 300


def random_play():
    played("random", "random", game="dix", rounds=2)
    keys = {"game": "dix", "rounds": 1_000_000, "threads": 1}
    rates = [1e6 / cpu_seconds(played, "random", "random", seed=s, **keys) for s in range(3)]
    report("random play", rates, " deals/s", "500,000", digits=0)
    report(f"times Onze's {ONZE_RATE:,}", (r / ONZE_RATE for r in rates), target="100", digits=0)


def for_dds(hands, trump):
    """PBN lists the suits from spades down, and so does Denom."""
    holdings = (
        ".".join("".join(card[0] for card in DECK.names(hand & suit)[::-1]) for suit in SUITS[::-1])
        for hand in hands.tolist()
    )
    return Deal("N:" + " ".join(holdings), first=Player.north, trump=Denom(3 - trump))


def solver():
    """Each from an empty table, for the value of the deal. DDS counts tricks, not points."""
    rng, searches, no_cards, times = random.Random(SEED), new_searches(), np.zeros(0, int), []
    for deal in range(DEALS + 1):
        cards = rng.sample(members(DECK.all), 40)
        hands = np.array([sum(1 << card for card in cards[seat::4]) for seat in range(4)])
        searches["table"]["newest"] = searches["table"]["used"] = 0
        trump = deal % 4
        ours = cpu_seconds(value_after, searches, hands, 0, SUITS[trump], NOBODY, no_cards, 50)
        times.append((ours, cpu_seconds(solve_board, for_dds(hands, trump), SolveMode.OptimalOne)))
    times = 1000 * np.array(times[1:])  # the first compiles
    ours, theirs = times.mean(axis=0)
    print(f"  full deal: mean {ours:.1f} ms, median {np.median(times[:, 0]):.1f}; DDS {theirs:.2f}")
    print(f"  solver / DDS: {ratio_text(*times.T, SEED)}; target 15")
    report("solver memory", [searches.nbytes / 2**20], " MiB", digits=0)


class Clocked(Bot):
    """The written bot's player, under its clock, without a process to start for every game."""

    def sit(self, seat):
        player = warmed_up("champion")
        player.hear(f"player {seat}")

        def ask(line, _legal, read):
            started = time.perf_counter()
            reply = player.hear(line)
            self.slowest = max(self.slowest, time.perf_counter() - started)
            return read(reply)

        return SimpleNamespace(tell=player.hear, ask=ask, dismiss=lambda: None)


def strength(opponent):
    entrants = [Clocked(None), opponent]
    match = play_match(plan_match(entrants, GAMES[opponent], SEED), entrants)
    rate, _, low, high = match.win_rate
    print(
        f"  champion v {opponent}: {words.percent(rate, low, high)} of {GAMES[opponent]} games; "
        f"target {TARGETS[opponent]}; slowest reply {1000 * entrants[0].slowest:.0f} ms",
        flush=True,
    )


def gap_to_oracle():
    row = played("champion", "oracle", game="dix", rounds=200, seed=SEED).matchups.iloc[0]
    print(f"  champion v oracle: {words.signed(row['mean'], row['low'], row['high'])} a deal")


def contest(games=4):
    with scratch() as folder:
        write_bot("champion", folder)
        report("compile", [timed(compile_bot, folder)], " s", "600", digits=0)
        subprocess.run(["chmod", "-R", "a-w", folder], check=True)
        starts = [
            timed(partial(subprocess.check_output, input=b""), folder / "run") for _ in range(3)
        ]
        report("start, read-only", starts, " s", "10", digits=1)
        entrants = [Bot(folder), "rules"]
        play_match(plan_match(entrants, games, SEED), entrants)
        report(f"slowest reply in {games} games", [1000 * entrants[0].slowest], " ms", "100", 0)
        print(f"  faults: {dict(entrants[0].faults) or 'none'}", *entrants[0].examples.values())


def run():
    random_play()
    solver()
    contest()
    for opponent in GAMES:
        strength(opponent)
    gap_to_oracle()
