"""The house rules, and the limits of a bid."""

from knocklab.kit import Integer

LOWEST_BID, BID_STEP, ALL_POINTS, GAME_BID = 50, 5, 100, 105

TARGET = Integer(
    name="target",
    label="Points to win a game",
    says="game to {}",
    span="200:1000:100",
    default=500,
    low=200,
    high=1000,
    help="The score that wins a game. Defenders stop scoring 100 short of it.",
)
HOUSE_RULES = (TARGET,)
