"""The study's ways to knock, draw and discard. Every named preset combines these."""

from dataclasses import replace

import numpy as np

from knocklab.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, may_knock
from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.melds import (
    best_discards,
    in_melds,
    of_highest_rank,
    of_most_points,
    with_company,
)
from knocklab.kernel.records import DECLINE
from knocklab.kit import (
    NOBODY,
    Choice,
    Integer,
    IntegerList,
    Record,
    Strategy,
    any_of,
    below,
    inline,
    kernel,
)
from knocklab.model.parameters import Parameter, Value

KNOCK_BELOW = Integer(
    name="knock",
    only_knock=True,
    label="Knock under",
    cases={"0": "gin only", "random": "knock at random"},
    default=25,
    low=0,
    high=100,
    rival="schedule",
    help="Knock when deadwood is strictly below this, or is 0.",
)
KNOCK_OR_RANDOM = replace(KNOCK_BELOW, words=("random",), default="random")
SCHEDULE = IntegerList(
    name="schedule",
    only_knock=True,
    label="Knock under, turn by turn",
    says="knock under {}",
    default=None,
    low=0,
    high=100,
    rival="knock",
    help="A knock value for each turn, in place of knock. The last repeats.",
)
CLOCK = Choice(
    name="clock",
    only_knock=True,
    label="Turns that count",
    cases={"table": "counting everybody's turns", "own": "counting its own turns"},
    default="table",
    options=("table", "own"),
    help="What indexes the schedule: everybody's turns, or the player's own.",
)
DRAW = Choice(
    name="draw",
    label="Takes the pile",
    cases={
        "stock": "never takes the pile",
        "pile": "always takes the pile",
        "melds": "takes to meld",
        "near": "takes pairs and neighbours",
        "random": "draws at random",
    },
    default="melds",
    options=("stock", "pile", "melds", "near", "random"),
    help="When to take the pile. melds: if its card would lie in a set or run. "
    "near: early on, if the hand has its rank or a neighbour in its suit.",
)
DISCARD = Choice(
    name="discard",
    label="Throws",
    cases={
        "loose": "throws high loose cards",
        "near": "keeps pairs and neighbours",
        "best": "throws for least deadwood",
        "random": "throws at random",
    },
    default="loose",
    options=("loose", "near", "best", "random"),
    help="loose: the dearest card in no set or run. near: early on, the highest card with no "
    "rank mate or suit neighbour. best: the card that leaves the least deadwood.",
)
UNTIL = Integer(
    name="until",
    label="Collects pairs until turn",
    span="2:24:2",
    cases={"half": "collects pairs for half the stock"},
    default="half",
    low=1,
    high=MAX_TURNS,
    words=("half",),
    help="How long near counts as early: while over half of the stock remains, "
    "or before this table turn while nobody has knocked.",
)
PARAMETERS = (KNOCK_BELOW, SCHEDULE, CLOCK, DRAW, DISCARD, UNTIL)

KNOCK_AT_RANDOM = KNOCK_OR_RANDOM.code("random")
OWN_CLOCK = CLOCK.code("own")
UNTIL_HALF = UNTIL.code("half")
TAKE_ALWAYS, TAKE_MELDS, TAKE_NEAR, TAKE_AT_RANDOM = map(
    DRAW.code, ("pile", "melds", "near", "random")
)
DROP_NEAR, DROP_BEST, DROP_AT_RANDOM = map(DISCARD.code, ("near", "best", "random"))


@inline
def _is_early(view: Record, params: Record) -> bool:
    if params.until == UNTIL_HALF:
        return bool(2 * view.stock_left > view.stock_dealt)
    return bool(view.table_turn < params.until and view.knocker == NOBODY)


@inline
def knock_value(view: Record, params: Record) -> int:
    if params.schedule_length:
        turn = view.own_turn if params.clock == OWN_CLOCK else view.table_turn
        return int(np.int64(params.schedule[np.uint64(min(turn, params.schedule_length) - 1)]))
    return int(params.knock)


@inline
def _knocks(view: Record, params: Record, stream: Record) -> bool:
    threshold = knock_value(view, params)
    if threshold == KNOCK_AT_RANDOM:
        return below(stream, 3 if view.top else 2) == 0
    return bool(view.deadwood < max(threshold, 1))


@inline
def _takes_pile(view: Record, params: Record, stream: Record) -> bool:
    if params.draw == TAKE_NEAR and _is_early(view, params):
        return bool(with_company(view.hand | view.top, view.high_aces) & view.top)
    if params.draw == TAKE_MELDS or params.draw == TAKE_NEAR:
        return bool(in_melds(view.hand | view.top, view.high_aces) & view.top)
    if params.draw == TAKE_AT_RANDOM:
        return bool(view.top and below(stream, 2))
    return bool(view.top and params.draw == TAKE_ALWAYS)


@inline
def _discards(view: Record, params: Record) -> int:
    """The cards that the rule likes equally. None means that any will do."""
    hand = view.hand
    if params.discard == DROP_BEST:
        return best_discards(hand, hand, view.high_aces)
    if params.discard == DROP_AT_RANDOM:
        return 0
    if params.discard == DROP_NEAR and _is_early(view, params):
        return of_highest_rank(hand & ~with_company(hand, view.high_aces))
    return of_most_points(hand & ~in_melds(hand, view.high_aces))


@inline
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if view.has_drawn:
        return any_of(stream, _discards(view, params) or view.hand)
    if may_knock(view) and _knocks(view, params, stream):
        return KNOCK
    return DRAW_PILE if _takes_pile(view, params, stream) else DRAW_STOCK


@kernel
def knock_or_decline(view: Record, params: Record, stream: Record, tables: None) -> int:
    return KNOCK if _knocks(view, params, stream) else DECLINE


def _preset(name: str, summary: str, knock: Parameter = KNOCK_BELOW, **defaults: Value) -> Strategy:
    parameters = tuple(
        each.preset(defaults.get(each.name, each.default)) for each in (knock, *PARAMETERS[1:])
    )
    return Strategy(
        name=name,
        summary=summary,
        version="1",
        parameters=parameters,
        choose=choose,
        knock=knock_or_decline,
    )


PRESETS = (
    _preset("conservative", "Takes the pile only to meld, and by default knocks below 25."),
    _preset("marathoner", "Knocks only with no deadwood at all.", KNOCK_BELOW.preset(0)),
    _preset(
        "aggressive",
        "Collects pairs and neighbours until half of the stock is gone.",
        draw="near",
        discard="near",
    ),
    _preset(
        "dynamic",
        "The study's learned knock: the threshold falls as the turns pass.",
        KNOCK_BELOW.preset(None),
        schedule=(45, 40, 36, 32, 30, 28, 26, 26, 25),
    ),
    _preset(
        "random", "Any legal action, uniformly.", KNOCK_OR_RANDOM, draw="random", discard="random"
    ),
)
