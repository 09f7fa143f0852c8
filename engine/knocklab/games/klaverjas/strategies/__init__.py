"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.klaverjas.strategies import champion, club, oracle, random, signals

STRATEGIES = (
    random.STRATEGY,
    club.STRATEGY,
    signals.STRATEGY,
    oracle.STRATEGY,
    champion.STRATEGY,
)
