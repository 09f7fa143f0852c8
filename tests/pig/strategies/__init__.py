"""The built-in strategies, a line each. The first melts into the play loop."""

from . import hold, random

STRATEGIES = (
    random.STRATEGY,
    hold.STRATEGY,
)
