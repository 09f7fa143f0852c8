"""How often the coach names a simulated player's one flaw within 30 rounds, in both rummies."""

from collections import Counter

from knocklab.games import GAMES
from tests.pupils import judged_rounds, leaks_in

TRIALS, ROUNDS = 3, 30
FIRST_DEAL = 20_000  # the coach was tuned on lower ones
# By game: a pupil, and what the coach should tell it.
PUPILS = {
    "ninecard": {
        "champion:noise=1": None,
        "champion:boldness=-8": "You knock too late",
        "champion:boldness=8": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "marathoner[knock]@champion": "You knock too late",
        "conservative[discard]@champion": "You could discard better",
    },
    "gin": {
        "champion:noise=1": None,
        "simple[knock]@champion": "You knock too early",
        "champion:greed=5": "You take the pile too often",
        "simple[discard]@champion": "You could discard better",
    },
}


def trial(name, pupil, number):
    """On deals of its own, against the opponent that Play opens with."""
    opponent = GAMES[name].showcase.assumed_strategy
    return judged_rounds(pupil, name, opponent, ROUNDS, FIRST_DEAL + number * ROUNDS)


def report(name, pupil, played):
    game, flaw = GAMES[name], PUPILS[name][pupil]
    told = Counter(next((it.told for it in leaks_in(game, each).named), None) for each in played)
    whole = leaks_in(game, [round for each in played for round in each])
    own = "".join(f"{whole.worth(it.lost)}, " for it in whole.by_kind if it.told == flaw)
    print(
        f"  {name}, {pupil}: {flaw or 'no leak'} in {told.pop(flaw, 0)} of {len(played)}, "
        f"otherwise {dict(told)}; {own}in all {whole.worth(whole.lost)}",
        flush=True,
    )


def run():
    for name, pupils in PUPILS.items():
        for pupil in pupils:
            report(name, pupil, [trial(name, pupil, number) for number in range(TRIALS)])
