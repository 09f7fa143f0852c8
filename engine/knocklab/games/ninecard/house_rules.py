"""The house rules."""

from knocklab.games.rummy.house_rules import TARGET, hand_size, knocking
from knocklab.kit import Choice, Integer, Switch

ACE_RULE = Choice(
    name="aces",
    cases={"low": "aces low", "both": "aces high or low"},
    default="low",
    options=("low", "both"),
    help="A high ace ends a run above the king. Q-K-A is then a run, and K-A-2 is not.",
)

HOUSE_RULES = (
    hand_size(9),
    Switch(
        name="upcard",
        label="A first card face up",
        cases={"on": "a first card face up", "off": "no card face up"},
        default=False,
        help="On: the deal turns a first card face up.",
    ),
    Integer(
        name="penalty",
        label="Penalty for a failed knock",
        says="penalty {}",
        span="0:10:1",
        default=0,
        low=0,
        high=100,
        help="Extra points that the knocker pays each opponent who ends with less deadwood.",
    ),
    TARGET,
    knocking("the stock runs out"),
    ACE_RULE,
    Switch(
        name="last_turn",
        label="A last turn after the knock",
        cases={"on": "a last turn", "off": "no last turn"},
        default=True,
        help="Off: a knock ends the round at once.",
    ),
    Integer(
        name="bonus",
        label="Bonus for gin",
        says="gin bonus {}",
        span="0:50:5",
        default=0,
        low=0,
        high=100,
        help="Extra points that each opponent pays a player who knocks with no deadwood.",
    ),
    Integer(
        name="limit",
        label="Most deadwood for a knock",
        says="knock limit {}",
        span="0:50:5",
        default=100,
        low=0,
        high=100,
        help="The most deadwood for a knock. 100 allows any hand.",
    ),
)
