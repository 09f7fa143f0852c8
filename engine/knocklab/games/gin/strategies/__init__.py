"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.gin import rules
from knocklab.games.gin.strategies import champion, random, simple, thumb
from knocklab.games.rummy.solver.strategy import GROUPS, solved_strategy

STRATEGIES = (
    simple.STRATEGY,
    random.STRATEGY,
    thumb.STRATEGY,
    champion.STRATEGY,
    solved_strategy(rules, simple.STRATEGY, [(10,)] * GROUPS, sees_loose=True),
)
