"""The baseline of the EAAI 2021 gin rummy challenge, as Todd Neller defined it."""

from knocklab.games.gin.house_rules import MOST_LIMIT
from knocklab.games.gin.rules import draw_action, knock_action, may_knock
from knocklab.games.rummy.melds import in_melds, weigh_discards
from knocklab.kit import Integer, Record, Strategy, any_of, inline

KNOCK_AT = Integer(
    name="knock",
    only_knock=True,
    label="Knock up to",
    says="knock with {} or less",
    cases={"0": "gin only"},
    default=10,
    low=0,
    high=MOST_LIMIT,
    help="Knock as soon as the rules allow and the deadwood is this or less. 0 waits for gin.",
)


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if not view.has_drawn:
        return draw_action(view, in_melds(view.hand | view.top) & view.top != 0)
    allowed = view.hand & ~view.barred
    best, left = weigh_discards(view.hand, allowed & ~view.swapped or allowed)
    card = any_of(stream, best)
    if may_knock(view) and left <= min(params.knock, view.limit):
        return knock_action(view, 1 << card)
    return card


STRATEGY = Strategy(
    name="simple",
    summary="The research baseline: takes the pile only to meld, and knocks as soon as it may.",
    version="1",
    parameters=(KNOCK_AT,),
    choose=choose,
)
