"""Nine Men's Morris. docs/morris.md has the rules."""

from knocklab.games.morris import measures, notation, observation, rules
from knocklab.games.morris.house_rules import HOUSE_RULES
from knocklab.games.morris.positions import read_position, why_illegal
from knocklab.games.morris.search.adviser import Search
from knocklab.games.morris.strategies import STRATEGIES
from knocklab.games.morris.words import opening_moves
from knocklab.kit import Curve, Decisions, Showcase
from knocklab.model.game import Game

GAME = Game(
    name="morris",
    title="Nine Men's Morris",
    version="1",
    package=__name__,
    sides=range(2, 3),
    seat_names=("White", "Black"),
    unit="points",
    house_rules=HOUSE_RULES,
    rules=rules,
    measuring=measures,
    notation=notation,
    observation=observation.OBSERVATION,
    actions=observation.ACTIONS,
    analyze=notation.analyze,
    strategies=STRATEGIES,
    decisions=Decisions(names=rules.DECISIONS, at=rules.decision),
    adviser=Search,
    read_position=read_position,
    why_illegal=why_illegal,
    dealt_moves=opening_moves,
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
        rivals={"minimax": 1, "champion": 1},
        assumed="minimax:depth=2",
        grades=(0.1, 0.2, 0.4),
    ),
)
