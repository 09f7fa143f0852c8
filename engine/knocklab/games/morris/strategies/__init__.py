"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.morris.strategies import champion, greedy, minimax, random

STRATEGIES = (
    random.STRATEGY,
    greedy.STRATEGY,
    minimax.STRATEGY,
    champion.STRATEGY,
)
