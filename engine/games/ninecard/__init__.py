"""Nine Card, a knock rummy for 2 to 5 players, as studied at github.com/bmjoseph/NineCard.

docs/ninecard.md has the rules.
"""

from collections.abc import Sequence

from engine.games.ninecard.measures import SLOTS
from engine.games.ninecard.options import HOUSE_RULES, SCHEDULE, STRATEGIES
from engine.model.experiment import strategy_text
from engine.model.game import Curve, Game, Showcase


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
    rules=HOUSE_RULES,
    strategies=STRATEGIES,
    own_measures=tuple(SLOTS.measures),
    curve=Curve(
        measure="deadwood_by_turn",
        unit="points",
        full_length_rules={"knocking": False},
        full_length_label="When nobody knocks",
        learn=learn_schedule,
        learn_help="The study's idea: knock with a hand that is better than usual for the turn.",
    ),
    whole_game="game to {target}",
    showcase=Showcase(
        pair=("conservative", "conservative:knock=40"),
        field=("conservative", "aggressive", "dynamic", "thumb"),
        swept="conservative",
        axis="knock=0:60:5",
        rounds=100_000,
        replier="dynamic",
        playing_on="thumb",
        samples=10_000,
    ),
)
