"""Nine Card, a knock rummy for 2 to 5 players, as studied at github.com/bmjoseph/NineCard.

docs/ninecard.md has the rules.
"""

from collections.abc import Sequence

from knocklab.games.ninecard import measures, notation, observation, rules
from knocklab.games.ninecard.house_rules import HOUSE_RULES
from knocklab.games.ninecard.positions import read_position
from knocklab.games.ninecard.sampling import imagine
from knocklab.games.ninecard.strategies import STRATEGIES
from knocklab.games.ninecard.strategies.presets import SCHEDULE
from knocklab.games.rummy.discards import CONTRAST
from knocklab.games.rummy.facts import deadwood
from knocklab.games.rummy.knocks import situation
from knocklab.games.rummy.positions import TOTALS, standing
from knocklab.games.rummy.reasons import REASONS
from knocklab.kit import Curve, Decisions, Showcase
from knocklab.model.experiment import strategy_text
from knocklab.model.game import Game, StartingHand
from knocklab.solver.strategy import Solvable


def learn_schedule(deadwood_by_turn: Sequence[float]) -> str:
    """The study's learned knock: knock with a hand that is better than usual for the turn."""
    schedule = SCHEDULE.read([round(deadwood) for deadwood in deadwood_by_turn])
    return strategy_text("dynamic", {"schedule": schedule})


GAME = Game(
    name="ninecard",
    title="Nine Card",
    version="1",
    package=__name__,
    sides=range(2, 6),
    unit="points",
    house_rules=HOUSE_RULES,
    rules=rules,
    measuring=measures,
    notation=notation,
    observation=observation.OBSERVATION,
    actions=observation.ACTIONS,
    analyze=notation.analyze,
    strategies=STRATEGIES,
    decisions=Decisions(
        names=rules.DECISIONS,
        at=rules.decision,
        offers={"knock": rules.KNOCK},
        decline=rules.decline,
        offer_again=rules.offer_again,
    ),
    imagine=imagine,
    read_position=read_position,
    reasons=REASONS,
    scores=lambda states: states["payoffs"],
    standing=standing,
    total_keys=TOTALS,
    curve=Curve(
        measure="deadwood_by_turn",
        unit="points",
        full_length_rules={"knocking": False},
        full_length_label="When nobody knocks",
        survivors="the good hands have knocked",
        learn=learn_schedule,
        learn_help="The study's idea: knock with a hand that is better than usual for the turn.",
    ),
    whole_game="game to {target}",
    starting_hand=StartingHand("Deadwood dealt", deadwood),
    contrast=CONTRAST,
    knock=Solvable(situation=situation),
    showcase=Showcase(
        pair=("conservative", "conservative:knock=40"),
        field=("conservative", "aggressive", "dynamic", "thumb"),
        swept="conservative",
        axis="knock=0:60:5",
        rounds=100_000,
        replier="dynamic",
        rivals={"thumb": 1, "watchful": 1, "champion": 5},
        sound="thumb",
        playing_on="champion",
        waiting="thumb:knock=0",
        samples=4_000,
    ),
)
