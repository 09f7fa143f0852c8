"""The house rules."""

from knocklab.model.parameters import Integer, Switch

USUAL_LIMIT, MOST_LIMIT = 10, 30

HOUSE_RULES = (
    Integer(
        name="limit",
        default=USUAL_LIMIT,
        low=0,
        high=MOST_LIMIT,
        help="The most deadwood for a knock. 0 is straight gin.",
    ),
    Switch(
        name="oklahoma",
        default=False,
        help="On: the upcard's value is the limit, and an ace allows gin only.",
    ),
    Integer(name="gin_bonus", default=25, low=0, high=100, help="For a knock with no deadwood."),
    Integer(
        name="undercut_bonus",
        default=25,
        low=0,
        high=100,
        help="For a defender who ends with no more deadwood than the knocker.",
    ),
    Switch(
        name="layoffs", default=True, help="On: the defender may add cards to the knocker's melds."
    ),
    Integer(name="hand_size", default=10, low=7, high=10, help="Cards dealt to each player."),
    Integer(name="target", default=100, low=1, high=1000, help="The score that wins a game."),
    Switch(name="knocking", default=True, help="Off: nobody may knock, so every round is dead."),
)
