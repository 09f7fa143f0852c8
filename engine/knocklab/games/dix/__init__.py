"""Dix, the game of 10, as refereed by Onze (github.com/matteodelabre/onze).

docs/dix.md has the rules.
"""

from knocklab.games.dix import measures, notation, observation, rules
from knocklab.games.dix.facts import hand_points
from knocklab.games.dix.house_rules import HOUSE_RULES
from knocklab.games.dix.sampling import imagine
from knocklab.games.dix.strategies import STRATEGIES
from knocklab.games.tricks import SEAT_NAMES
from knocklab.games.tricks.reasons import trick_reasons
from knocklab.kit import Curve, Decisions, Showcase
from knocklab.model.game import Game, Standing, StartingHand

GAME = Game(
    name="dix",
    title="Dix",
    version="1",
    package=__name__,
    sides=range(2, 3),
    seats_per_side=2,
    seat_names=SEAT_NAMES,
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
    imagine=imagine,
    reasons=trick_reasons("declarer", "makes its contract", "goes down"),
    scores=lambda states: states["gains"],
    standing=lambda state: Standing(state["seen"]["totals"].tolist(), int(state["seen"]["target"])),
    total_keys=("totals_before",),
    read_position=notation.read_position,
    curve=Curve(measure="points_by_trick", against="lowest"),
    whole_game="game to {target}",
    starting_hand=StartingHand("Card points dealt to the pair", hand_points),
    showcase=Showcase(
        pair=("rules", "rules:daring=10"),
        field=("rules", "highest", "lowest", "random"),
        swept="rules",
        axis="daring=-20:20:5",
        rounds=40_000,
        rivals={"rules": 1, "champion": 400},
        grades=(3, 8, 20),
        samples=1000,
    ),
)
