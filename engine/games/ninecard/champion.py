"""The champion: the move with the highest learned worth, and exact sums on its last turn."""

from engine.games.cards import EVERY_SUIT
from engine.games.ninecard.decisions import best_discards
from engine.games.ninecard.features import (
    least_deadwood,
    mates,
    notice_hand,
    notice_table,
    stock_weight,
    suspects,
)
from engine.games.ninecard.melds import deadwood
from engine.games.ninecard.network import (
    IF_DISCARD,
    IF_KNOCK,
    IF_STOCK,
    POINT,
    features_in,
    think,
    worth,
)
from engine.games.ninecard.rules import DRAW_PILE, DRAW_STOCK, KNOCK, unseen_by
from engine.kernel.bits import lowest
from engine.kernel.jit import inline, kernel
from engine.kernel.records import NOBODY, Record
from engine.kernel.streams import below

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
    alike = mates(view.hand) | view.hand << 2 | view.hand >> 2
    return bool(view.top & (alike | ~DEAR_CARDS))


@kernel
def weigh_discard(view: Record, hand: int, card: int, unseen: int, kit: Record) -> int:
    """The worth of discarding this card, once the table is noticed."""
    notice_hand(view, hand ^ card, card, unseen, features_in(kit))
    think(kit, view.players)
    return worth(kit, view.players, IF_DISCARD)


@kernel
def pick_discard(view: Record, params: Record, stream: Record, kit: Record) -> tuple[int, int]:
    """The card, as a set, and its worth. Before the draw, this is for taking the pile."""
    hand = view.hand if view.has_drawn else view.hand | view.top
    unseen = _hoped_for(view, params)
    notice_table(view, unseen, features_in(kit))
    limit = least_deadwood(hand) + MOST_GIVEN_UP
    best, best_worth, best_felt = 0, NEVER, NEVER
    rest = view.hand
    while rest:
        card = rest & -rest
        rest ^= card
        if deadwood(hand ^ card) <= limit:
            value = weigh_discard(view, hand, card, unseen, kit)
            felt = value + _slip(params, stream)
            if felt > best_felt:
                best, best_worth, best_felt = card, value, felt
    return best, best_worth


@kernel
def weigh_turn(view: Record, params: Record, stream: Record, kit: Record) -> tuple[int, int, int]:
    """The worth of a knock, of the stock and of the pile."""
    pile = pick_discard(view, params, stream, kit)[1] if _is_tempting(view) else NEVER
    unseen = _hoped_for(view, params)
    notice_table(view, unseen, features_in(kit))
    notice_hand(view, view.hand, 0, unseen, features_in(kit))
    think(kit, view.players)
    knock = worth(kit, view.players, IF_KNOCK) if view.knocking else NEVER
    return knock, worth(kit, view.players, IF_STOCK), pile


@kernel
def pick_move(knock: int, stock: int, pile: int, params: Record, stream: Record) -> int:
    knock += int(params.boldness * POINT) + _slip(params, stream)
    pile += int(params.greed * POINT) + _slip(params, stream)
    stock += _slip(params, stream)
    if knock > max(stock, pile):
        return KNOCK
    return DRAW_PILE if pile > stock else DRAW_STOCK


@kernel
def _last_turn(view: Record, params: Record) -> int:
    """After a knock only the deadwood counts."""
    if view.has_drawn:
        return lowest(best_discards(view.hand))
    if not view.top:
        return DRAW_STOCK
    cheap, fitting = suspects(view)
    from_pile, lead, unseen = least_deadwood(view.hand | view.top), 0, _hoped_for(view, params)
    while unseen:
        card = unseen & -unseen
        unseen ^= card
        lead += stock_weight(card, cheap, fitting) * (least_deadwood(view.hand | card) - from_pile)
    return DRAW_PILE if lead > 0 else DRAW_STOCK


@kernel
def champion_action(view: Record, params: Record, stream: Record, kit: Record) -> int:
    if view.knocker != NOBODY:
        return _last_turn(view, params)
    if view.has_drawn:
        return lowest(pick_discard(view, params, stream, kit)[0])
    knock, stock, pile = weigh_turn(view, params, stream, kit)
    return pick_move(knock, stock, pile, params, stream)
