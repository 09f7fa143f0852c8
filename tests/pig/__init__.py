"""The dice game Pig, the example of docs/new-game.md."""

from knocklab.model.game import Curve, Game, Showcase
from knocklab.model.observation import Observation

from . import measures, notation, rules
from .strategies import STRATEGIES

GAME = Game(
    name="pig",
    title="Pig",
    version="1",
    package=__name__,
    sides=range(2, 3),
    unit="points",
    house_rules=rules.HOUSE_RULES,
    rules=rules,
    measuring=measures,
    notation=notation,
    observation=Observation(rules.VIEW),
    actions=range(2),
    strategies=STRATEGIES,
    curve=Curve(measure="score_by_turn"),
    whole_game=None,
    is_open=True,
    showcase=Showcase(
        pair=("hold", "random"),
        field=("hold:at=5", "hold:at=20", "random"),
        swept="hold",
        axis="at=5:25:5",
        rounds=1000,
    ),
)
