"""How often the coach names a simulated player's one flaw within 30 rounds, in both rummies."""

import time
from collections import Counter

from knocklab.games import GAMES
from tests.pupils import judged_rounds, leaks_in

TRIALS, ROUNDS = 10, 30
FIRST_DEAL = 10_000  # the coach was tuned on lower ones
# By game: a pupil, and what the coach should tell it.
PUPILS = {
    "ninecard": {
        "champion": None,
        "champion:boldness=-8": "You knock too late",
        "champion:boldness=8": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "champion:greed=-5": "You take the pile too seldom",
        "marathoner[knock]@champion": "You knock too late",
        "conservative[discard]@champion": "You could discard better",
    },
    "gin": {
        "champion": None,
        "champion:boldness=-20": "You knock too late",
        "simple[knock]@champion": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "simple[discard]@champion": "You could discard better",
    },
}


def measure(name, pupil, trials=TRIALS, first_deal=FIRST_DEAL):
    """Each trial has deals of its own, against the opponent that Play opens with."""
    game, began = GAMES[name], time.process_time()
    opponent = game.showcase.assumed_strategy
    starts = range(first_deal, first_deal + trials * ROUNDS, ROUNDS)
    played = [judged_rounds(pupil, name, opponent, ROUNDS, start) for start in starts]
    told = Counter(next((it.told for it in leaks_in(game, each).named), None) for each in played)
    whole = leaks_in(game, [round for each in played for round in each])
    decisions = [it for round in whole.rounds for it in round.decisions]
    graded = sum(bool(it.grade(game)) for it in decisions)
    flaw, seconds = PUPILS[name].get(pupil), (time.process_time() - began) / len(whole.rounds)
    own = "".join(f"{whole.worth(it.lost)}, " for it in whole.by_kind if it.told == flaw)
    print(
        f"  {name}, {pupil}: {flaw or 'no leak'} in {told.pop(flaw, 0)} of {trials}, otherwise "
        f"{dict(told)}; {own}in all {whole.worth(whole.lost)}; {graded} of {len(decisions)} "
        f"decisions graded; {seconds:.1f} s a round",
        flush=True,
    )
    return whole


def run():
    for name, pupils in PUPILS.items():
        for pupil in pupils:
            measure(name, pupil)
