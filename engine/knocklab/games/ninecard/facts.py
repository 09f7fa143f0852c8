"""What a formula for Nine Card answers, and what it can name."""

from knocklab.games.rummy import facts
from knocklab.kernel.records import Record
from knocklab.model.facts import Facts

QUESTIONS = facts.QUESTIONS
FACTS = Facts(facts.FACTS)


@FACTS.add()
def penalty(view: Record) -> int:
    """The house rule: what a failed knock costs on top of the difference."""
    return int(view.penalty)


read = FACTS.reader()
