"""A position as a player at a real table would type it, set up as a state."""

from collections.abc import Mapping
from typing import Any

from knocklab.games.cards import SUIT_BITS, members
from knocklab.games.gin.rules import DEAD_STOCK, limit_under, pick_up
from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.melds import ALL_CARDS, deadwood, outs
from knocklab.games.rummy.positions import check_hand, given_parts, read_cards
from knocklab.kernel.records import Record
from knocklab.model.errors import InputError
from knocklab.model.parameters import Integer

CARD_KEYS = ("hand", "top", "seen", "discarded", "taken")
TURN = Integer(name="turn", default=None, low=1, high=MAX_TURNS, help="The table turn.")
TOTALS = ("my_total", "their_total")
KEYS = (*CARD_KEYS, "took", "upcard", TURN.name, *TOTALS)
ME = 0  # the seat of the position's player


def _one_card(given: Mapping[str, Any], key: str) -> int:
    [cards] = read_cards(given, (key,))
    if cards.bit_count() > 1:
        raise InputError(f"`{key}` takes one card.")
    return cards


def _dearest_first(cards: int) -> list[int]:
    return sorted(members(cards), key=lambda card: -(card % SUIT_BITS))


def _likely_discards(free: int, awaited: int) -> list[int]:
    """High cards of mixed ranks come first, and those that the player waits for last."""

    def order(card: int) -> tuple[int, ...]:
        suit, rank = divmod(card, SUIT_BITS)
        return awaited >> card & 1, 4 * ((suit + rank) % 4) - rank

    return sorted(members(free), key=order)


def _turn(given: Mapping[str, Any], seen: int, discarded: int, taken: int) -> int:
    earliest = max(
        1 + (seen | discarded | taken).bit_count(),
        2 * taken.bit_count(),
        2 * discarded.bit_count() + 2 * bool(discarded),
    )
    turn = int(str(TURN.read(given.get("turn", earliest))))
    if turn < earliest:
        raise InputError(
            f"`turn` {turn} is too early for those cards: it must be {earliest} or later."
        )
    return turn


def _pile_order(turns: int, others: int, discarded: int, taken: int) -> list[int]:
    """The card that lay on top before each past turn. The last of those was the opponent's."""
    offered, theirs = range(turns - 1, -1, -2), range(turns - 2, 0, -2)
    apart = len(offered) // max(taken.bit_count(), 1)  # the turns of the takes are not asked for
    order = dict(zip(offered[apart // 2 :: apart or 1], members(taken), strict=False))
    order |= zip(theirs, reversed(_dearest_first(discarded)), strict=False)
    rest = iter(_dearest_first(others))
    return [order[turn] if turn in order else next(rest) for turn in range(turns)]


def _replay(state: Record, tops: list[int], taken: int) -> None:
    """Write the past turns, from the card on top before each and after the last."""
    view, turns = state["seen"], len(tops) - 1
    view["passed"][:] = view["discarded"][:] = state["own_turns"][:] = 0
    for turn in range(turns):
        seat, offered, discard = (turns - turn) % 2, 1 << tops[turn], tops[turn + 1]
        view["turns"][turn], state["drawn"][turn] = (seat, bool(offered & taken), discard), discard
        view["passed"][seat] |= offered & ~taken
        view["discarded"][seat] |= 1 << discard
        state["own_turns"][seat] += 1
    view["table_turn"], view["upcard"], state["first_seat"] = turns + 1, 1 << tops[0], turns % 2
    view["pile"] = sum(1 << card for card in tops) & ~taken


def read_position(position: Mapping[str, Any], state: Record) -> None:
    """Set up a freshly dealt state, with the position's player to act at seat 0.

    The other hand is a stand-in until `imagine` replaces it. Discards that the position leaves out
    are taken to be high cards that the player is not waiting for.
    """
    given, view, rules = given_parts(position, KEYS), state["seen"], state["rules"]
    hand, top, seen, discarded, taken = read_cards(given, CARD_KEYS)
    size, took, upcard = (
        int(rules["hand_size"]),
        _one_card(given, "took"),
        _one_card(given, "upcard"),
    )
    check_hand(size, hand, top, taken)
    drawn = hand.bit_count() > size
    if took and not (drawn and took & hand):
        raise InputError(
            "`took` is the card just taken from the pile, so it must be in `hand`, and `hand` must "
            f"have {size + 1} cards."
        )
    if not (top or drawn):
        raise InputError("Before a draw the pile has a card to take. Give it as `top`.")
    if took:
        seen, top = seen | top, 0
    for seat, name in enumerate(TOTALS):
        total = Integer(name=name, default=0, low=0, high=int(view["target"]) - 1, help="")
        view["totals"][seat] = total.read(given.get(name, 0))
    turn = _turn(given, seen, discarded, taken)
    if rules["oklahoma"] and not (upcard or (turn == 1 and top | took)):
        raise InputError("Under Oklahoma the deal's upcard sets the limit. Give it as `upcard`.")

    free = _likely_discards(ALL_CARDS & ~(hand | top | seen | discarded | taken), outs(hand | top))
    last = took or top or 1 << free.pop(0)
    unlisted, hidden = turn - 1 - (seen | discarded | taken).bit_count(), size - taken.bit_count()
    spare = len(free) - hidden + (drawn and not took) - DEAD_STOCK - 1
    if spare < 0 or unlisted > spare + turn // 3:  # about one turn in three takes the pile
        raise InputError(
            f"By `turn` {turn}, with that pile, the stock is used up. Give an earlier `turn`, or "
            "fewer cards in the pile."
        )
    turn -= max(unlisted - spare, 0)
    unlisted = min(unlisted, spare)
    seen |= sum(1 << free.pop(0) for _ in range(unlisted))
    _replay(state, _pile_order(turn - 1, seen, discarded, taken) + members(last), taken | took)

    held = taken | sum(1 << free.pop() for _ in range(hidden))
    state["hands"][:], view["taken"][:], state["seat"] = (hand, held), (took, taken), ME
    state["deadwood"][:] = state["dealt_deadwood"][:] = deadwood(hand), deadwood(held)
    state["stock"][: len(free)], view["stock_left"] = free, len(free)
    view["limit"] = limit_under(rules, upcard or last)
    view["offering"], view["top"], view["barred"] = turn == 1, 0 if drawn else top, took
    if drawn:
        view["passed"][ME] |= last & ~took
        pick_up(state, took or hand & -hand)
