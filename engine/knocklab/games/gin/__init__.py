"""Gin rummy for two, as in the EAAI 2021 research challenge. docs/gin.md has the rules."""

from knocklab.games.gin import measures, notation, observation, rules
from knocklab.games.gin.house_rules import HOUSE_RULES, oklahoma_proviso
from knocklab.games.gin.positions import read_position
from knocklab.games.gin.reasons import REASONS
from knocklab.games.gin.sampling import imagine
from knocklab.games.gin.strategies import STRATEGIES
from knocklab.games.rummy.actions import DECISIONS, KNOCK
from knocklab.games.rummy.discards import CONTRAST
from knocklab.games.rummy.facts import deadwood
from knocklab.games.rummy.knocks import situation_by_hand
from knocklab.games.rummy.positions import TOTALS, standing
from knocklab.kit import Curve, Decisions, Showcase
from knocklab.model.game import Game, StartingHand
from knocklab.solver.strategy import HANDS, Solvable

GAME = Game(
    name="gin",
    title="Gin rummy",
    version="1",
    package=__name__,
    sides=range(2, 3),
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
        names=DECISIONS,
        at=rules.decision,
        offers={"knock": KNOCK},
        decline=rules.decline,
        offer_again=rules.offer_again,
    ),
    imagine=imagine,
    read_position=read_position,
    reasons=REASONS,
    scores=lambda states: states["payoffs"].clip(min=0),
    standing=standing,
    total_keys=TOTALS,
    why_illegal=notation.why_illegal,
    curve=Curve(
        measure="deadwood_by_turn",
        unit="points",
        full_length_rules={"knocking": False},
        full_length_label="When nobody knocks",
        survivors="the good hands have knocked",
    ),
    whole_game="game to {target}",
    starting_hand=StartingHand("Deadwood dealt", deadwood),
    contrast=CONTRAST,
    knock=Solvable(
        situation=situation_by_hand,
        hands=len(HANDS),
        counting="Count it after your discard.",
        proviso=oklahoma_proviso,
    ),
    showcase=Showcase(
        pair=("thumb", "simple"),
        field=("simple", "simple:knock=5", "simple:knock=0", "thumb"),
        swept="simple",
        axis="knock=0:10:1",
        rounds=50_000,
        games=3_000,
        replier="thumb",
        free=("early",),
        rivals={"simple": 1, "thumb": 1, "champion": 5},
        assumed="simple",
        sound="thumb",
        playing_on="champion",
        waiting="thumb:early=0",
        samples=1_000,
    ),
)
