"""Klaverjassen, with knowledge and belief after de Keijser and Peterson.

docs/klaverjas.md has the rules.
"""

from knocklab.games.klaverjas import measures, notation, observation, rules
from knocklab.games.klaverjas.facts import hand_points
from knocklab.games.klaverjas.house_rules import HOUSE_RULES, MATCH_DEALS
from knocklab.games.klaverjas.sampling import imagine
from knocklab.games.klaverjas.strategies import STRATEGIES
from knocklab.games.tricks import SEAT_NAMES
from knocklab.games.tricks.reasons import trick_reasons
from knocklab.kit import Curve, Decisions, Showcase
from knocklab.model.game import Game, Standing, StartingHand

GAME = Game(
    name="klaverjas",
    title="Klaverjassen",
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
    reasons=trick_reasons("maker", "makes the deal", "goes wet"),
    scores=lambda states: states["gains"],
    standing=lambda state: Standing(
        state["seen"]["totals"].tolist(), rounds_left=MATCH_DEALS - 1 - int(state["seen"]["deal"])
    ),
    read_position=notation.read_position,
    why_illegal=notation.why_illegal,
    curve=Curve(measure="points_by_trick", against="random"),
    whole_game=f"match of {MATCH_DEALS} deals",
    starting_hand=StartingHand("Card points dealt to the pair", hand_points),
    showcase=Showcase(
        pair=("signals", "rules"),
        field=("signals", "signals:bluff=0.5", "rules", "random"),
        swept="signals",
        axis="bluff=0:1:0.25",
        rounds=40_000,
        rivals={"rules": 1, "signals": 1, "champion": 400},
        grades=(3, 8, 20),
        samples=5000,
    ),
)
