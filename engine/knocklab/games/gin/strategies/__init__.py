"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.gin import rules
from knocklab.games.gin.strategies import champion, random, simple, thumb
from knocklab.games.rummy.actions import KNOCK, TO_KNOCK
from knocklab.games.rummy.knocks import cell_by_hand
from knocklab.solver.strategy import GROUPS, solved_strategy

OFFER = rules.decision, TO_KNOCK, KNOCK
STRATEGIES = (
    simple.STRATEGY,
    random.STRATEGY,
    thumb.STRATEGY,
    champion.STRATEGY,
    solved_strategy(rules, OFFER, cell_by_hand, simple.STRATEGY, [(10,)] * GROUPS, sees_loose=True),
)
