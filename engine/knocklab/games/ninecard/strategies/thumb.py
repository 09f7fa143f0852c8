"""A rule of thumb that a person can follow at the table. docs/champion.md has it in words."""

from knocklab.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, may_knock
from knocklab.games.ninecard.strategies.presets import CLOCK, KNOCK_BELOW, SCHEDULE, knock_value
from knocklab.games.rummy.melds import deadwood, dearest, loose_cards, points
from knocklab.games.rummy.thumb import greatest_burden
from knocklab.kernel.records import DECLINE
from knocklab.kit import NOBODY, Integer, Record, Strategy, count, inline, kernel, lowest

WARINESS = Integer(
    name="wariness",
    only_knock=True,
    span="0:24:2",
    default=12,
    low=0,
    high=100,
    help="Lowers the knock value by this for each pile card that the average opponent holds.",
)

CHEAP = 3  # a card of so few points is worth taking for itself
POINTS_AN_OUT = 2


@inline
def _knocks(view: Record, params: Record) -> bool:
    taken = -count(view.taken[view.seat])
    for seat in range(view.players):
        taken += count(view.taken[seat])
    limit = knock_value(view, params) - params.wariness * taken // (view.players - 1)
    return bool(view.deadwood < max(limit, 1))


@kernel
def knock_or_decline(view: Record, params: Record, stream: Record, tables: None) -> int:
    return KNOCK if _knocks(view, params) else DECLINE


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if view.has_drawn:
        return lowest(greatest_burden(view, POINTS_AN_OUT if view.knocker == NOBODY else 0))

    if may_knock(view) and _knocks(view, params):
        return KNOCK
    aces = view.high_aces
    offered = points(view.top)
    melds = deadwood(view.hand | view.top, aces) < view.deadwood + offered
    cheap = 0 < offered <= CHEAP and offered < points(dearest(loose_cards(view.hand, aces)))
    return DRAW_PILE if melds or cheap else DRAW_STOCK


STRATEGY = Strategy(
    name="thumb",
    summary="A rule of thumb for people: take low cards, keep live pairs, knock early.",
    version="1",
    parameters=(
        KNOCK_BELOW.preset(None),
        SCHEDULE.preset((35, 30, 28, 26, 24, 22, 20, 18)),
        CLOCK.preset("own"),
        WARINESS,
    ),
    choose=choose,
    knock=knock_or_decline,
)
