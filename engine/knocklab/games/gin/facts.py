"""What a formula for gin rummy answers, and what it can name."""

from knocklab.games.rummy import facts
from knocklab.kit import Facts, Record

QUESTIONS = facts.QUESTIONS
FACTS = Facts(facts.FACTS)


@FACTS.add()
def knock_limit(view: Record) -> int:
    """The most deadwood with which one may knock in this round."""
    return int(view.limit)


@FACTS.add()
def undercut_bonus(view: Record) -> int:
    """The house rule: what a defender who undercuts gets on top of the difference."""
    return int(view.undercut_bonus)


@FACTS.add()
def gin_bonus(view: Record) -> int:
    """The house rule: what gin brings on top of the opponent's deadwood."""
    return int(view.gin_bonus)


read = FACTS.reader()
