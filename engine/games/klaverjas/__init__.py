"""Klaverjassen, with knowledge and belief after de Keijser and Peterson.

docs/klaverjas.md has the rules.
"""

from engine.games.klaverjas.measures import SLOTS
from engine.games.klaverjas.options import HOUSE_RULES, MATCH_DEALS, STRATEGIES
from engine.model.game import Curve, Game, Showcase

GAME = Game(
    name="klaverjas",
    title="Klaverjassen",
    version="1",
    package=__name__,
    sides=range(2, 3),
    seats_per_side=2,
    unit="points",
    rules=HOUSE_RULES,
    strategies=STRATEGIES,
    own_measures=tuple(SLOTS.measures),
    curve=Curve(measure="points_by_trick", against="random"),
    whole_game=f"match of {MATCH_DEALS} deals",
    showcase=Showcase(
        pair=("signals", "rules"),
        field=("signals", "signals:bluff=0.5", "rules", "random"),
        swept="signals",
        axis="bluff=0:1:0.25",
        rounds=40_000,
        samples=5000,
    ),
)
