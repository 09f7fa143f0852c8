"""Dix, the game of 10, as refereed by Onze (github.com/matteodelabre/onze).

docs/dix.md has the rules.
"""

from engine.games.dix.measures import SLOTS
from engine.games.dix.options import HOUSE_RULES, STRATEGIES
from engine.model.game import Curve, Game, Showcase

GAME = Game(
    name="dix",
    title="Dix",
    version="1",
    package=__name__,
    sides=range(2, 3),
    seats_per_side=2,
    unit="points",
    rules=HOUSE_RULES,
    strategies=STRATEGIES,
    own_measures=tuple(SLOTS.measures),
    curve=Curve(measure="points_by_trick", against="lowest"),
    whole_game="game to {target}",
    showcase=Showcase(
        pair=("rules", "rules:daring=10"),
        field=("rules", "highest", "lowest", "random"),
        swept="rules",
        axis="daring=-20:20:5",
        rounds=40_000,
        samples=1000,
    ),
)
