"""A rule of thumb that a person can follow at the table. docs/gin.md has it in words."""

from dataclasses import replace

from knocklab.games.gin.rules import draw_action, may_knock
from knocklab.games.gin.strategies.simple import KNOCK_AT
from knocklab.games.rummy.actions import KNOCK
from knocklab.games.rummy.melds import deadwood, dearest, loose_cards, outs, points
from knocklab.games.rummy.stock import unseen_by
from knocklab.games.rummy.thumb import greatest_burden
from knocklab.kit import Integer, Record, Strategy, Switch, count, kernel, lowest

EARLY = Integer(
    name="early",
    only_knock=True,
    label="Knocks freely up to turn",
    says="knocks freely to turn {}",
    span="0:10:1",
    default=4,
    low=0,
    high=20,
    help="Up to this turn of its own it knocks whenever it may.",
)
LATE_KNOCK = replace(
    KNOCK_AT,
    default=0,
    label="Later, knock up to",
    says="later knocks with {} or less",
    cases={"0": "later gin only"},
    help="Later it knocks with this deadwood or less.",
)
CHEAP = Integer(
    name="cheap",
    label="Takes cards up to",
    says="takes cards up to {}",
    default=0,
    low=0,
    high=10,
    help="It takes a card of so few points from the pile, though it makes no meld.",
)
SPECULATE = Switch(
    name="speculate",
    label="Takes cards on speculation",
    cases={"on": "speculating", "off": "not speculating"},
    default=False,
    help="It also takes a card that gives its loose cards two more live outs.",
)
PATIENCE = Integer(
    name="patience",
    default=2,
    low=0,
    high=10,
    help="A loose card counts this much less for each live card that would meld it. "
    "0 throws high cards first.",
)


@kernel
def _takes(view: Record, params: Record) -> bool:
    offered, loose = points(view.top), loose_cards(view.hand)
    melds = deadwood(view.hand | view.top) < view.deadwood + offered
    cheap = offered <= params.cheap and offered < points(dearest(loose))
    new_outs = outs(loose | view.top) & ~outs(loose) & unseen_by(view)
    return bool(melds or cheap or (params.speculate and count(new_outs) >= 2))


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if not view.has_drawn:
        return draw_action(view, _takes(view, params))
    if may_knock(view) and (view.own_turn <= params.early or view.deadwood <= params.knock):
        return KNOCK
    return lowest(greatest_burden(view, params.patience))


STRATEGY = Strategy(
    name="thumb",
    summary="A rule of thumb for people: keep live pairs, knock early or not before gin.",
    version="1",
    parameters=(LATE_KNOCK, EARLY, CHEAP, SPECULATE, PATIENCE),
    choose=choose,
)
