"""The house rules."""

from knocklab.model.parameters import Choice, Integer, Switch

ACE_RULE = Choice(
    name="aces",
    cases={"low": "aces low", "both": "aces high or low"},
    default="low",
    options=("low", "both"),
    help="A high ace ends a run above the king. Q-K-A is then a run, and K-A-2 is not.",
)

HOUSE_RULES = (
    Integer(
        name="hand_size",
        label="Cards in a hand",
        says="{} cards in a hand",
        default=9,
        low=7,
        high=10,
        help="Cards dealt to each player.",
    ),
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
    Integer(
        name="target",
        label="Points to win a game",
        says="game to {}",
        span="50:300:50",
        default=100,
        low=1,
        high=1000,
        help="The score that wins a game.",
    ),
    Switch(
        name="knocking",
        label="Knocking is allowed",
        cases={"on": "knocking allowed", "off": "no knocking"},
        default=True,
        help="Off: nobody may knock, so the stock runs out.",
    ),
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
