"""The rule of thumb, with a knock that heeds two more things. docs/champion.md has it in words."""

from knocklab.games.ninecard.rules import decision
from knocklab.games.ninecard.strategies import thumb
from knocklab.games.ninecard.strategies.presets import CLOCK, KNOCK_BELOW, SCHEDULE, knock_value
from knocklab.games.rummy.actions import KNOCK, TO_KNOCK
from knocklab.games.rummy.melds import ONE_SUIT, dearest, loose_cards, points
from knocklab.kernel.records import DECLINE, DEFER
from knocklab.kit import Integer, Record, Strategy, count, inline, kernel, lowest
from knocklab.model.experiment import Side
from knocklab.model.parameters import with_defaults

CAUTION = Integer(
    name="caution",
    only_knock=True,
    span="0:8:1",
    default=3,
    low=0,
    high=20,
    help="Lowers the knock value by this for each point that the average opponent's cheapest "
    "discard lies below 10.",
)
HASTE = Integer(
    name="haste",
    only_knock=True,
    span="0:8:1",
    default=2,
    low=0,
    high=20,
    help="Raises the knock value by this for each point that your dearest loose card lies "
    "below 10.",
)

TEN = 1 << 9


@inline
def _below_ten(discarded: int) -> int:
    """Whoever throws a cheap card has no dearer one left to throw."""
    ranks = (discarded | discarded >> 16 | discarded >> 32 | discarded >> 48) & ONE_SUIT
    return 9 - lowest(ranks | TEN)


@kernel
def choose(view: Record, params: Record, stream: Record, tables: None) -> int:
    if decision(view) != TO_KNOCK:
        return DEFER
    danger = 0
    for seat in range(view.players):
        if seat != view.seat:
            danger += params.wariness * count(view.taken[seat])
            danger += params.caution * _below_ten(view.discarded[seat])
    settled = 10 - points(dearest(loose_cards(view.hand, view.high_aces)))
    limit = knock_value(view, params) - danger // (view.players - 1) + params.haste * settled
    return KNOCK if view.deadwood < max(limit, 1) else DECLINE


STRATEGY = Strategy(
    name="watchful",
    summary="The rule of thumb, with an eye on how cheap the opponents' discards have become.",
    version="1",
    parameters=(
        KNOCK_BELOW.preset(None),
        SCHEDULE.preset((38, 30, 27, 24, 21, 20)),
        CLOCK.preset("own"),
        thumb.WARINESS,
        CAUTION,
        HASTE,
    ),
    choose=choose,
    decides=("knock",),
    base=Side(
        strategy=thumb.STRATEGY.name,
        version=thumb.STRATEGY.version,
        parameters=with_defaults(thumb.STRATEGY.parameters, {}),
    ),
)
