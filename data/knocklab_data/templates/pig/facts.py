"""What a formula answers, and what it can name."""

from knocklab.kit import Facts, Question, Record

from .rules import HOLD

QUESTIONS = [
    Question(
        "play",
        "True holds, where the rules allow it.",
        yes=HOLD,
        starter="pot >= 20",
        shown=("scores", "pot"),
        answers=("rolls", "holds"),
    )
]
FACTS = Facts()


@FACTS.add()
def pot(view: Record) -> int:
    """What this turn's rolls have made so far."""
    return int(view.pot)


@FACTS.add()
def my_score(view: Record) -> int:
    """Your score, without the pot."""
    return int(view.scores[view.seat])


@FACTS.add()
def their_score(view: Record) -> int:
    """The other player's score."""
    return int(view.scores[1 - view.seat])
