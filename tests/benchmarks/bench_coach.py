"""How often the coach names a simulated player's one flaw within 30 rounds, in both rummies."""

import time
from collections import Counter

from knocklab.games import GAMES
from tests.pupils import judged_rounds, leaks_in

TRIALS, ROUNDS = 3, 30
FIRST_DEAL = 10_000  # the coach was tuned on lower ones
# By game: a pupil, and what the coach should tell it.
PUPILS = {
    "ninecard": {
        "champion": None,
        "champion:boldness=-8": "You knock too late",
        "champion:boldness=8": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "marathoner[knock]@champion": "You knock too late",
        "conservative[discard]@champion": "You could discard better",
    },
    "gin": {
        "champion": None,
        "simple[knock]@champion": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "simple[discard]@champion": "You could discard better",
    },
}


def trial(name, pupil, number):
    """On deals of its own, against the opponent that Play opens with. With its CPU time."""
    began, opponent = time.process_time(), GAMES[name].showcase.assumed_strategy
    rounds = judged_rounds(pupil, name, opponent, ROUNDS, FIRST_DEAL + number * ROUNDS)
    return rounds, time.process_time() - began


def report(name, pupil, trials):
    game, flaw = GAMES[name], PUPILS[name][pupil]
    played, seconds = zip(*trials, strict=True)
    told = Counter(next((it.told for it in leaks_in(game, each).named), None) for each in played)
    whole = leaks_in(game, [round for each in played for round in each])
    decisions = [it for round in whole.rounds for it in round.decisions]
    graded = sum(bool(it.grade(game)) for it in decisions)
    own = "".join(f"{whole.worth(it.lost)}, " for it in whole.by_kind if it.told == flaw)
    print(
        f"  {name}, {pupil}: {flaw or 'no leak'} in {told.pop(flaw, 0)} of {len(played)}, "
        f"otherwise {dict(told)}; {own}in all {whole.worth(whole.lost)}; {graded} of "
        f"{len(decisions)} decisions graded; {sum(seconds) / len(whole.rounds):.1f} s a round",
        flush=True,
    )


def run():
    for name, pupils in PUPILS.items():
        for pupil in pupils:
            report(name, pupil, [trial(name, pupil, number) for number in range(TRIALS)])
