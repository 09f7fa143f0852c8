"""Pig to 30, the example of docs/new-game.md: roll a die until you hold or throw a one."""

from engine.model.game import Curve, Game, Showcase, Strategy
from engine.model.measures import Slots
from engine.model.parameters import Integer

GOAL, MAX_TURNS = 30, 100
PRIZE = 2000  # past the payoff histogram's end
ROLL, HOLD = range(2)
RANDOM, HOLDER = range(2)
AT = Integer(name="at", default=10, low=1, high=GOAL, help="Hold once the turn is worth this.")
SLOTS = Slots()
SCORE_BY_TURN = SLOTS.add(
    "score_by_turn", "Score", "mean", buckets=MAX_TURNS // 2 + 1, bucket_label="Own turn"
)

GAME = Game(
    name="pig",
    title="Pig",
    version="1",
    package=__name__,
    sides=range(2, 3),
    unit="points",
    rules=(),
    strategies=(
        Strategy(name="random", summary="Rolls or holds by lot.", code=RANDOM, version="1"),
        Strategy(
            name="hold", summary="Holds at a sum.", code=HOLDER, version="1", parameters=(AT,)
        ),
    ),
    own_measures=tuple(SLOTS.measures),
    curve=Curve(measure="score_by_turn"),
    whole_game=None,
    showcase=Showcase(
        pair=("hold", "random"),
        field=("hold:at=5", "hold:at=20", "random"),
        swept="hold",
        axis="at=5:25:5",
        rounds=1000,
    ),
)
