"""The house rules."""

from knocklab.games.rummy.house_rules import TARGET, hand_size, knocking
from knocklab.kit import Integer, Switch
from knocklab.model.parameters import Values

USUAL_LIMIT, MOST_LIMIT = 10, 30

HOUSE_RULES = (
    Integer(
        name="limit",
        label="Most deadwood for a knock",
        says="knock limit {}",
        cases={"0": "straight gin"},
        span="0:20:2",
        default=USUAL_LIMIT,
        low=0,
        high=MOST_LIMIT,
        help="The most deadwood for a knock. 0 is straight gin.",
    ),
    Switch(
        name="oklahoma",
        cases={"on": "Oklahoma", "off": "no Oklahoma"},
        default=False,
        help="On: the upcard's value is the limit, and an ace allows gin only.",
    ),
    Integer(
        name="gin_bonus",
        label="Bonus for gin",
        says="gin bonus {}",
        span="0:50:5",
        default=25,
        low=0,
        high=100,
        help="For a knock with no deadwood.",
    ),
    Integer(
        name="undercut_bonus",
        label="Bonus for an undercut",
        says="undercut bonus {}",
        span="0:50:5",
        default=25,
        low=0,
        high=100,
        help="For a defender who ends with no more deadwood than the knocker.",
    ),
    Switch(
        name="layoffs",
        label="Laying off",
        cases={"on": "laying off", "off": "no laying off"},
        default=True,
        help="On: the defender may add cards to the knocker's melds.",
    ),
    hand_size(10),
    TARGET,
    knocking("every round is dead"),
)


def oklahoma_proviso(rules: Values) -> str:
    if not rules.get("oklahoma"):
        return ""
    return "Oklahoma: never knock with more than the first upcard's value. After an ace, gin only."
