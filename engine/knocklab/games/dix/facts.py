"""What a formula for Dix answers, and what it can name."""

from knocklab.games.dix.rules import unseen, worth
from knocklab.games.tricks import SEATS, facts
from knocklab.kit import Facts, Question, Record, inline
from knocklab.model.facts import COMPILED

QUESTIONS = (
    Question("play", "Scores each legal card. The highest is played, and ties go by lot."),
)
FACTS = Facts(facts.FACTS)


@inline
def _ranked(view: Record, card: int) -> int:
    return card


facts.add_ranking_facts(FACTS, _ranked, unseen)


@FACTS.add()
def points(view: Record, card: int) -> int:
    """10 for an ace or a ten, and 5 for a five."""
    return worth(1 << card)


@FACTS.add()
def trick_points(view: Record) -> int:
    """The points that lie in this trick so far."""
    return worth(view.trick) if view.played % SEATS else 0


@FACTS.add()
def contract(view: Record) -> int:
    """The winning bid."""
    return int(view.contract)


@FACTS.add()
def declaring(view: Record) -> int:
    """1 if your team won the bidding."""
    return int(view.declarer & 1 == view.seat & 1)


@FACTS.add()
def names_trump(view: Record) -> int:
    """1 at the first lead, whose suit becomes trump."""
    return int(view.played == 0)


@FACTS.add(COMPILED)
def hand(view: Record) -> int:
    """Your cards, as bits."""
    return int(view.hand)


@FACTS.add(COMPILED)
def gone(view: Record) -> int:
    """The cards played so far, as bits."""
    return int(view.gone)


@FACTS.add()
def hand_points(view: Record) -> int:
    """The points in your hand."""
    return worth(view.hand)


read = FACTS.reader()
