"""The house rules."""

from knocklab.model.parameters import Choice, Integer, Switch

ACE_RULE = Choice(
    name="aces",
    default="low",
    options=("low", "both"),
    help="both: an ace also ends a run above the king. Q-K-A is then a run, and K-A-2 is not.",
)

HOUSE_RULES = (
    Integer(name="hand_size", default=9, low=7, high=10, help="Cards dealt to each player."),
    Switch(name="upcard", default=False, help="On: the deal turns a first card face up."),
    Integer(
        name="penalty",
        default=0,
        low=0,
        high=100,
        help="Extra points that the knocker pays each opponent who ends with less deadwood.",
    ),
    Integer(name="target", default=100, low=1, high=1000, help="The score that wins a game."),
    Switch(name="knocking", default=True, help="Off: nobody may knock, so the stock runs out."),
    ACE_RULE,
    Switch(name="last_turn", default=True, help="Off: a knock ends the round at once."),
    Integer(
        name="bonus",
        default=0,
        low=0,
        high=100,
        help="Extra points that each opponent pays a player who knocks with no deadwood.",
    ),
    Integer(
        name="limit",
        default=100,
        low=0,
        high=100,
        help="The most deadwood for a knock. 100 allows any hand.",
    ),
)
