"""The built-in strategies, a line each. The first melts into the play loop."""

from knocklab.games.ninecard import rules
from knocklab.games.ninecard.strategies import champion, presets, thumb, watchful
from knocklab.games.rummy.actions import KNOCK, TO_KNOCK
from knocklab.games.rummy.knocks import cell
from knocklab.solver.strategy import solved_strategy

# Rounded from `knocklab solve ninecard conservative --equilibrium`.
SOLVED_LIMITS = ((38, 35, 35, 33, 32, 30, 29, 28, 28, 25, 25, 23, 23, 20), (14,), (10,), (7,))

STRATEGIES = (
    *presets.PRESETS,
    champion.STRATEGY,
    thumb.STRATEGY,
    watchful.STRATEGY,
    solved_strategy(
        rules, (rules.decision, TO_KNOCK, KNOCK), cell, presets.PRESETS[0], SOLVED_LIMITS
    ),
)
