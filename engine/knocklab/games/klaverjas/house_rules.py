"""The house rules, and the size of a deal and a match."""

from knocklab.kit import Choice

TRICKS = 8
MATCH_DEALS = 16

VARIANT = Choice(
    name="variant",
    cases={"rotterdam": "Rotterdam", "amsterdam": "Amsterdam"},
    default="rotterdam",
    options=("rotterdam", "amsterdam"),
    help="In Rotterdam a player who cannot follow must trump. In Amsterdam it need not trump "
    "its partner's trick, and under-trumps only with nothing else.",
)
TRUMP = Choice(
    name="trump",
    cases={"choose": "chosen trump", "random": "random trump"},
    default="choose",
    options=("choose", "random"),
    help="The player who leads the first trick names trump, or it is drawn.",
)
HOUSE_RULES = (VARIANT, TRUMP)
