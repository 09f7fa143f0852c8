"""The champion: the move with the highest learned worth, and exact sums on its last turn."""

from knocklab.games.ninecard.house_rules import HOUSE_RULES
from knocklab.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, may_knock
from knocklab.games.ninecard.strategies.champion.features import (
    mates,
    notice_hand,
    notice_table,
    stock_weight,
    suspects,
)
from knocklab.games.ninecard.strategies.champion.network import (
    IF_DISCARD,
    IF_KNOCK,
    IF_STOCK,
    POINT,
    features_in,
    new_tables,
    think,
    trained_networks,
    worth,
)
from knocklab.games.rummy.melds import best_discards, deadwood, least_deadwood
from knocklab.games.rummy.stock import unseen_by
from knocklab.kit import NOBODY, Real, Record, Strategy, Switch, below, inline, kernel, lowest
from knocklab.kit.cards import EVERY_SUIT
from knocklab.model.parameters import Values, with_defaults

LEANINGS = (
    Real(
        name="boldness",
        only_knock=True,
        span="-10:10:2",
        default=0.0,
        low=-20,
        high=20,
        step=0.5,
        help="Points an opponent added to the worth of a knock. Above 0 it knocks sooner.",
    ),
    Real(
        name="greed",
        span="-5:5:1",
        default=0.0,
        low=-20,
        high=20,
        step=0.5,
        help="Points an opponent added to the worth of the pile. Above 0 it takes more cards.",
    ),
    Real(
        name="noise",
        label="Misjudges by",
        span="0:20:2",
        default=0.0,
        low=0,
        high=50,
        step=0.5,
        help="Misjudges each action by up to this many points, for a gentler opponent.",
    ),
    Switch(
        name="recall",
        label="Remembers the pile",
        cases={"on": "remembers the pile", "off": "forgets the pile"},
        default=True,
        help="Off: it waits for cards that lie buried in the pile.",
    ),
)

NEVER = -(1 << 60)  # the worth of a move that is not allowed
MOST_GIVEN_UP = 8  # a discard that costs more deadwood than this is not considered
DEAR_CARDS = 0x1FC0 * EVERY_SUIT  # sevens and up


@inline
def _hoped_for(view: Record, params: Record) -> int:
    return unseen_by(view) | (0 if params.recall else view.pile)


@inline
def _slip(params: Record, stream: Record) -> int:
    return below(stream, int(params.noise * POINT)) if params.noise else 0


@inline
def _is_tempting(view: Record) -> bool:
    """A dear card with nothing like it in the hand is not worth the time to weigh."""
    alike = mates(view.hand, view.high_aces) | view.hand << 2 | view.hand >> 2
    return bool(view.top & (alike | ~DEAR_CARDS))


@kernel
def weigh_discard(view: Record, hand: int, card: int, unseen: int, tables: Record) -> int:
    """The worth of discarding this card, once the table is noticed."""
    notice_hand(view, hand ^ card, card, unseen, features_in(tables))
    think(tables, view.players)
    return worth(tables, view.players, IF_DISCARD)


@kernel
def pick_discard(view: Record, params: Record, stream: Record, tables: Record) -> tuple[int, int]:
    """The card, as a set, and its worth. Before the draw, this is for taking the pile."""
    hand = view.hand if view.has_drawn else view.hand | view.top
    unseen = _hoped_for(view, params)
    notice_table(view, unseen, features_in(tables))
    limit = least_deadwood(hand, hand, view.high_aces) + MOST_GIVEN_UP
    best, best_worth, best_felt = 0, NEVER, NEVER
    rest = view.hand
    while rest:
        card = rest & -rest
        rest ^= card
        if deadwood(hand ^ card, view.high_aces) <= limit:
            value = weigh_discard(view, hand, card, unseen, tables)
            felt = value + _slip(params, stream)
            if felt > best_felt:
                best, best_worth, best_felt = card, value, felt
    return best, best_worth


@kernel
def weigh_turn(
    view: Record, params: Record, stream: Record, tables: Record
) -> tuple[int, int, int]:
    """The worth of a knock, of the stock and of the pile."""
    pile = pick_discard(view, params, stream, tables)[1] if _is_tempting(view) else NEVER
    unseen = _hoped_for(view, params)
    notice_table(view, unseen, features_in(tables))
    notice_hand(view, view.hand, 0, unseen, features_in(tables))
    think(tables, view.players)
    knock = worth(tables, view.players, IF_KNOCK) if may_knock(view) else NEVER
    return knock, worth(tables, view.players, IF_STOCK), pile


@kernel
def pick_move(knock: int, stock: int, pile: int, params: Record, stream: Record) -> int:
    knock += int(params.boldness * POINT) + _slip(params, stream)
    pile += int(params.greed * POINT) + _slip(params, stream)
    stock += _slip(params, stream)
    if knock > max(stock, pile):
        return KNOCK
    return DRAW_PILE if pile > stock else DRAW_STOCK


@kernel
def _deadwood_with(view: Record, card: int) -> int:
    return least_deadwood(view.hand | card, view.hand | card, view.high_aces)


@kernel
def _last_turn(view: Record, params: Record) -> int:
    """After a knock only the deadwood counts."""
    if view.has_drawn:
        return lowest(best_discards(view.hand, view.hand, view.high_aces))
    if not view.top:
        return DRAW_STOCK
    cheap, fitting = suspects(view)
    from_pile, lead, unseen = _deadwood_with(view, view.top), 0, _hoped_for(view, params)
    while unseen:
        card = unseen & -unseen
        unseen ^= card
        lead += stock_weight(card, cheap, fitting) * (_deadwood_with(view, card) - from_pile)
    return DRAW_PILE if lead > 0 else DRAW_STOCK


@kernel
def choose(view: Record, params: Record, stream: Record, tables: Record) -> int:
    if view.knocker != NOBODY:
        return _last_turn(view, params)
    if view.has_drawn:
        return lowest(pick_discard(view, params, stream, tables)[0])
    knock, stock, pile = weigh_turn(view, params, stream, tables)
    return pick_move(knock, stock, pile, params, stream)


def _untrained(rules: Values) -> tuple[str, ...]:
    later = ("aces", "last_turn", "bonus", "limit")
    usual = with_defaults(HOUSE_RULES, {})
    return tuple(name for name in later if rules[name] != usual[name])


STRATEGY = Strategy(
    name="champion",
    summary="Counts the cards, reads its opponents, and weighs each move by a learned value.",
    version="1",
    parameters=LEANINGS,
    choose=choose,
    tables=lambda _: new_tables(trained_networks()),
    untrained=_untrained,
)
