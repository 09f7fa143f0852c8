"""What a formula for Nine Card answers, and what it can name."""

from knocklab.games.rummy import facts, melds
from knocklab.kit import Facts, Record

QUESTIONS = facts.QUESTIONS
FACTS = Facts(facts.FACTS)


@FACTS.add(corrected_in="discard")
def deadwood(view: Record) -> int:
    """The points of your cards that lie in no set or run, with the drawn card if you hold one."""
    return melds.deadwood(view.hand, view.high_aces) if view.has_drawn else int(view.deadwood)


@FACTS.add()
def penalty(view: Record) -> int:
    """The house rule: what a failed knock costs on top of the difference."""
    return int(view.penalty)


read = FACTS.reader()
