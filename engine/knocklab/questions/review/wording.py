"""A review in a player's words."""

import math
from collections import Counter
from collections.abc import Sequence

from knocklab.kit.card_words import with_suits
from knocklab.model.game import Game
from knocklab.model.study import Figure
from knocklab.questions.review.findings import GRADES, Judged, Round
from knocklab.verdicts import words
from knocklab.verdicts.words import counted

# Actions that a player can be too fond of. Of two that meet, the earlier names the habit.
HABITS = {"pile": "take the pile", "pass": "pass", "stock": "draw from the stock"}
SHY = ("too late", "too seldom")  # how the habits end that say no where yes is better
PLURALS = dict(zip(GRADES, ("inaccuracies", "mistakes", "blunders"), strict=True))
NOTHING_FINISHED = "No round of this game is finished yet."


def action_words(decision: str, action: str) -> str:
    if action in HABITS:
        return HABITS[action]
    if action.startswith(decision):
        return with_suits(action).replace(" ", ", discarding ")
    return f"{decision} {with_suits(action)}"


def habit_words(decision: str, played: str, better: str, declined: int) -> str:
    """`declined`: how many more offers the played action turns down than the better one."""
    if declined:
        return f"{decision} too {'late' if declined > 0 else 'early'}"
    for action, phrase in HABITS.items():
        if (played == action) != (better == action):
            return f"{phrase} too {'often' if played == action else 'seldom'}"
    return ""


def chance(payoff: float) -> float:
    """Of a game that is only won, drawn or lost. A draw counts half."""
    return (1 + payoff) / 2


def round_word(game: Game) -> str:
    return "round" if game.whole_game else "game"


def cost(game: Game, judged: Judged) -> str:
    if game.adviser:
        before, after = (chance(judged.worth.value + it) for it in (judged.loss.value, 0))
        doubt = math.ceil(25 * (judged.loss.high - judged.loss.low))  # half of it, in percent
        return f"took your chance from {before:.0%} to {after:.0%}" + f" (± {doubt})" * (doubt > 0)
    return f"lost {words.worth(*judged.loss, game.unit)}"


def remark(game: Game, judged: Judged) -> str:
    """What follows the name of a graded decision."""
    better = f" Better: {judged.better.words}." if judged.better else ""
    excuse = " The champion would have made your play too." * judged.standard
    return f"{cost(game, judged)}.{better} {_why(judged)}".strip() + excuse


def _why(judged: Judged) -> str:
    return f"Why: {judged.reason.rstrip('.')}." * bool(judged.reason)


def drill_verdict(game: Game, judged: Judged) -> tuple[str, str]:
    """A sentence, and what is to be said under it."""
    played = f"“{words.capital(judged.played.words)}”"
    if judged.better is None:
        return f"Right. {played} is the best play.", _why(judged)
    better = f"“{judged.better.words}”"
    if not judged.grade(game):
        return f"Right. {played} is about as good as {better}.", ""
    told = f"{played} {cost(game, judged)}. {_why(judged)}".strip()
    return f"Missed. The best play is {better}.", f"{told} This drill will come back."


def tally(game: Game, rounds: Sequence[Round]) -> str:
    decisions = [each for round in rounds for each in round.decisions]
    grades = Counter(each.grade(game) for each in decisions)
    found = [counted(grades[it], it, PLURALS[it]) for it in reversed(GRADES) if grades[it]]
    return f"{words.listed(found) or 'No mistake'} in {counted(len(decisions), 'decision')}"


def verdict(game: Game, rounds: Sequence[Round]) -> str:
    if not rounds:
        return NOTHING_FINISHED
    graded = [(each, round) for round in rounds for each in round.graded(game)]
    if not graded:
        return f"{tally(game, rounds)}."
    worst, round = max(graded, key=lambda each: each[0].loss.value)
    where = f" in round {round.number + 1}" * (len(rounds) > 1)
    return f"{tally(game, rounds)}. The worst, “{worst.played.words}”{where}, {cost(game, worst)}."


def unit(game: Game) -> str:
    return f"{'wins' if game.adviser else game.unit} a {round_word(game)}"


def in_unit(game: Game, payoff: Figure) -> Figure:
    """From a loss to a win is 2 in payoff."""
    return payoff.times(0.5) if game.adviser else payoff
