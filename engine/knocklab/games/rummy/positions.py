"""A rummy position as a player at a real table would type it. That player has seat 0.

The state holds what was typed. Its other cards are stand-ins until `imagine` replaces them.
"""

import re
from collections.abc import Mapping
from itertools import combinations
from typing import Any, NamedTuple

from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.melds import ALL_CARDS, DECK, deadwood
from knocklab.games.rummy.sampling.layouts import turns_had
from knocklab.kit import InputError, Integer, Record, members
from knocklab.model.errors import quoted
from knocklab.model.game import Standing
from knocklab.model.positions import check_advice_keys

TURN = Integer(name="turn", default=None, low=1, high=MAX_TURNS, help="The table turn.")
TOTALS = ("my_total", "their_total")
MOST_TOTAL = 100_000
ME = 0


class Typed(NamedTuple):
    hand: int
    top: int
    seen: int
    discarded: int  # by the previous player, wherever those cards are now
    taken: int  # by the next player

    @property
    def pile(self) -> int:
        return (self.top | self.seen | self.discarded) & ~(self.hand | self.taken)


KEYS = (*Typed._fields, TURN.name, *TOTALS)


def given_parts(position: Mapping[str, Any], *more_keys: str) -> dict[str, Any]:
    """Without those that were left blank."""
    check_advice_keys(position, (*KEYS, *more_keys))
    return {key: text for key, text in position.items() if text is not None and str(text).strip()}


def cards_under(given: Mapping[str, Any], key: str) -> int:
    if not isinstance(texts := given.get(key, ""), str | list | tuple):
        raise InputError(f"`{key}` takes cards like AS 2S TH, not {quoted(texts)}.")
    return DECK.cards(texts)


def read_cards(given: Mapping[str, Any], size: int) -> Typed:
    """A card of the pile may be named twice, and a discard may since have been taken."""
    cards = {key: cards_under(given, key) for key in Typed._fields}
    for one, other in combinations(("hand", "top", "seen", "taken"), 2):
        if (one, other) != ("top", "seen") and (twice := DECK.names(cards[one] & cards[other])):
            raise InputError(
                f"{twice[0]} is in both `{one}` and `{other}`. Remove it from one of them."
            )
    typed = Typed(**cards)
    if (held := typed.hand.bit_count()) not in (size, size + 1):
        raise InputError(
            f"`hand` needs {size} cards, or {size + 1} when a discard is due, not {held}."
        )
    if typed.top.bit_count() > 1:
        raise InputError("`top` takes one card. Put the pile's other cards under `seen`.")
    if typed.taken.bit_count() > size:
        raise InputError(f"`taken` has {typed.taken.bit_count()} cards, but a hand holds {size}.")
    return typed


def read_totals(given: Mapping[str, Any], view: Record, least: int, most: int) -> None:
    """`their_total` has a number for each opponent, in the order of play."""
    players, theirs = int(view["players"]), given.get("their_total")
    if theirs is None:
        theirs = [0] * (players - 1)
    elif not isinstance(theirs, list | tuple):
        theirs = re.split(r"[\s,;]+", str(theirs).strip())
    if len(theirs) != players - 1:
        raise InputError(
            f"`their_total` takes a number for each opponent, so {players - 1}, not {len(theirs)}."
        )
    for seat, total in enumerate([given.get("my_total", 0), *theirs]):
        kind = Integer(name=TOTALS[seat != ME], default=0, low=least, high=most, help="")
        view["totals"][seat] = kind.read(total)


def read_turn(given: Mapping[str, Any], state: Record, *earliest: tuple[int, str]) -> int:
    """Of these first possible turns, each with its reason, the latest counts."""
    first, reason = max(earliest)
    turn = int(str(TURN.read(given.get("turn", first))))
    if turn < first:
        raise InputError(f"`turn` {turn} is too early for {reason}: it must be {first} or later.")
    state["recalled"], state["any_turn"] = True, "turn" not in given
    state["seen"]["table_turn"] = turn
    return turn


def set_up(state: Record, typed: Typed, size: int, least_stock: int) -> None:
    view, rest = state["seen"], members(ALL_CARDS & ~(typed.hand | typed.pile | typed.taken))
    players, turn = int(view["players"]), int(view["table_turn"])
    if len(rest) + typed.taken.bit_count() - size * (players - 1) < least_stock:
        raise InputError(
            f"With {typed.pile.bit_count()} cards in the pile the stock is used up, and the round "
            "is over."
        )
    view["pile"], view["top"], view["upcard"] = typed.pile, typed.top, 0
    view["taken"][:] = view["discarded"][:] = 0
    view["taken"][ME + 1], view["discarded"][players - 1] = typed.taken, typed.discarded
    for seat in range(players):
        held = int(view["taken"][seat]) if seat != ME else typed.hand
        while held.bit_count() < size:
            held |= 1 << rest.pop()
        state["hands"][seat] = held
        state["deadwood"][seat] = state["dealt_deadwood"][seat] = deadwood(held, view["high_aces"])
        state["own_turns"][seat] = turns_had(turn, players, seat)
    state["stock"][: len(rest)], view["stock_left"] = rest, len(rest)
    state["seat"], state["first_seat"] = ME, (1 - turn) % players


def standing(state: Record) -> Standing:
    view = state["seen"]
    return Standing(view["totals"][: view["players"]].tolist(), int(view["target"]))
