"""The house rules, and the game's sizes."""

from knocklab.kit import Integer, Switch

MEN = 9
FEWEST_MEN = 3  # with these a player flies, and with fewer has lost
MAX_TURNS = 200
LONGEST_OPENING = 12
MOST_TABLE_MEN = 5

HOUSE_RULES = (
    Switch(
        name="flying",
        label="Flying with three men",
        cases={"on": "flying", "off": "no flying"},
        default=True,
        help="On: a player with three men may move to any point.",
    ),
    Switch(
        name="repetition",
        label="Draw by repetition",
        cases={"on": "draw by repetition", "off": "no draw by repetition"},
        default=True,
        help="On: a position's third occurrence is a draw.",
    ),
    Integer(
        name="opening",
        label="Random opening turns",
        says="{} random opening turns",
        cases={"0": "no random opening"},
        default=4,
        low=0,
        high=LONGEST_OPENING,
        help="Turns played at random before the strategies take over. "
        "Both colours get the same opening.",
    ),
)
