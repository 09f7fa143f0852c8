"""For advice: a guess at the hidden cards, and a position that a person has typed."""

from collections.abc import Mapping
from typing import Any

from knocklab.kit import (
    NOBODY,
    InputError,
    Integer,
    Record,
    Switch,
    any_of,
    below,
    count,
    inline,
    lowest,
    members,
)

from .rules import ALL_CARDS, BEST, DECK, MAX_TURNS, best_discard, value, value_with
from .strategies import USUAL_KNOCK

TRIES = 300
CARD_KEYS = ("hand", "top", "seen", "taken", "barred")
KEYS = (*CARD_KEYS, "turn", "knocked", "since_knock")


@inline
def _any_hand(state: Record, seat: int, turns: int, stream: Record) -> int:
    """A turn shows a player two cards. Those that a typed position leaves out are drawn here."""
    seen = state.seen
    hand = taken = seen.taken[seat]
    while count(hand) < 3:
        hand |= 1 << any_of(stream, state.stock)
    for _ in range(2 * turns - count(taken) if not seen.refused[seat] else 0):
        hand |= 1 << any_of(stream, state.stock)
        if count(hand) == 4:
            hand ^= 1 << best_discard(seen, hand, taken)
    return int(hand)


@inline
def _doubts(view: Record, seat: int, turns: int, hand: int, stream: Record) -> int:
    """How much speaks against this hand, if that seat plays like `greedy`."""
    worth, shown = value(view, hand), view.refused[seat] | view.taken[seat]
    doubts = 100 * (worth == BEST)
    if seat == view.knocker:
        doubts += 10 * (worth < USUAL_KNOCK)
    elif worth >= USUAL_KNOCK:  # it would have knocked, unless its last card made the hand
        doubts += below(stream, turns + 3) >= 3
    while shown:
        card = 1 << lowest(shown)
        if card & hand:  # it was taken, so it should count
            doubts += value(view, hand ^ card) == worth
        else:
            doubts += value_with(view, hand, card) > worth
        shown ^= card
    return int(doubts)


@inline
def imagine(state: Record, seat: int, stream: Record) -> None:
    """Deals anew the cards that this seat has not seen. Each hand is the least doubtful of many."""
    seen = state.seen
    for other in range(seen.players):
        if other != seat:
            state.stock |= state.hands[other] & ~seen.taken[other]
    for before in range(1, seen.players):
        other, least = (seat - before) % seen.players, 1000
        turns = (seen.turn - 1 - before) // seen.players + 1 - (other == seen.knocker)
        for _ in range(TRIES):
            hand = _any_hand(state, other, turns, stream)
            doubts = _doubts(seen, other, turns, hand, stream)
            if doubts < least:
                least, state.hands[other] = doubts, hand
            if least == 0:
                break
        state.stock &= ~state.hands[other]


def _number(given: Mapping[str, Any], key: str, low: int, high: int) -> int:
    kind = Integer(name=key, default=low, low=low, high=high, help="")
    return int(str(kind.read(given.get(key, low))))


def read_position(position: Mapping[str, Any], state: Record) -> None:
    """Its player has the first seat. The others hold any cards, until `imagine` replaces them."""
    if unknown := [key for key in position if key not in KEYS]:
        raise InputError(f"Advice does not use the key {unknown[0]!r}. It takes {', '.join(KEYS)}.")
    given = {key: it for key, it in position.items() if it not in (None, "")}
    hand, top, pile, taken, barred = (DECK.cards(given.get(key, "")) for key in CARD_KEYS)
    seen, pile = state["seen"], pile | top
    players, rest = int(seen["players"]), members(ALL_CARDS & ~(hand | pile | taken))
    knocked = Switch(name="knocked", default=False, help="").read(given.get("knocked", False))
    since = _number(given, "since_knock", 0, players - 2)
    for is_wrong, why in [
        (twice := hand & pile | hand & taken | pile & taken, f"{_named(twice)} is given twice."),
        (hand.bit_count() not in (3, 4), "`hand` needs 3 cards, or 4 when a discard is due."),
        (top.bit_count() > 1 or (hand.bit_count() == 3 and not top), "`top` needs one card."),
        (barred and (hand & ~barred).bit_count() != 3, "`barred` is one of your four cards."),
        (barred & ~hand, "`barred` is one of your four cards."),
        (taken.bit_count() > 3, "`taken` has more cards than a hand holds."),
        (len(rest) <= 3 * (players - 1) - taken.bit_count(), "`seen` leaves no stock."),
        (since and not knocked, "`since_knock` needs `knocked`."),
        (hand.bit_count() == 3 and value(seen, hand) == BEST, "With 31 the round is over."),
        (taken.bit_count() == 3 and value(seen, taken) == BEST, "With 31 the round is over."),
    ]:
        if is_wrong:
            raise InputError(why)
    seen["pile"], seen["top"], seen["barred"], seen["taken"][:2] = (
        pile,
        top,
        barred,
        (barred, taken),
    )
    seen["knocker"] = players - 1 - since if knocked else NOBODY
    seen["turn"] = _number(given, "turn", since + 2 if knocked else 1, MAX_TURNS)
    state["to_act"], state["hands"][:2] = 0, (hand, taken)
    for other in range(1, players):
        held = taken if other == 1 else 0
        state["hands"][other] = held + sum(1 << rest.pop() for _ in range(3 - held.bit_count()))
    state["stock"], seen["stock_left"] = sum(1 << card for card in rest), len(rest)


def _named(cards: int) -> str:
    return " ".join(DECK.names(cards))
