"""Nine Men's Morris. docs/morris.md has the rules."""

from engine.games.morris.measures import SLOTS
from engine.games.morris.options import HOUSE_RULES, STRATEGIES
from engine.model.game import Curve, Game, Showcase

GAME = Game(
    name="morris",
    title="Nine Men's Morris",
    version="1",
    package=__name__,
    sides=range(2, 3),
    unit="points",
    rules=HOUSE_RULES,
    strategies=STRATEGIES,
    own_measures=tuple(SLOTS.measures),
    outcomes=("wins", "draws", "losses"),
    curve=Curve(measure="lead_by_turn", against="greedy"),
    whole_game=None,
    showcase=Showcase(
        pair=("minimax:depth=3", "minimax:depth=2"),
        field=("minimax:depth=3", "minimax:depth=1", "greedy", "random"),
        swept="minimax",
        axis="depth=1:4:1",
        rounds=200,
        play_rules=("opening=0",),
        replier="minimax:depth=2",
        free=("mills", "open_mills", "mobility"),
        assumed="minimax:depth=2",
    ),
)
