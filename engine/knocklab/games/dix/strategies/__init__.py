"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.dix.strategies import champion, club, highest, lowest, oracle, random

STRATEGIES = (
    random.STRATEGY,
    highest.STRATEGY,
    lowest.STRATEGY,
    club.STRATEGY,
    oracle.STRATEGY,
    champion.STRATEGY,
)
