"""A position as a player at a real table would type it, set up as a state."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from knocklab.games.cards import members
from knocklab.games.rummy.actions import MAX_TURNS
from knocklab.games.rummy.melds import ALL_CARDS, deadwood
from knocklab.games.rummy.positions import check_hand, given_parts, read_cards
from knocklab.kernel.records import NOBODY, Record
from knocklab.model.errors import InputError
from knocklab.model.parameters import Integer, Switch

CARD_KEYS = ("hand", "top", "seen", "taken")
TURN = Integer(name="turn", default=None, low=1, high=MAX_TURNS, help="The table turn.")
KNOCKED = Switch(name="knocked", default=False, help="The previous player has knocked.")
KEYS = (*CARD_KEYS, TURN.name, KNOCKED.name)
TURNS_PER_TAKE = 6  # about one turn in so many takes the pile and leaves the stock alone


def _earliest_turn(state: Record, pile: int, taken: int, knocked: bool) -> tuple[int, str]:
    """The first table turn at which all this can be so, and the reason."""
    players, upcard = int(state["seen"]["players"]), int(state["upcard"])
    # The next player last moved players - 1 turns ago. Without an upcard turn 1 offers no pile.
    takes = taken.bit_count() + (knocked and players == 2)
    return max(
        (1 + pile.bit_count() - upcard + taken.bit_count() + knocked, "the cards discarded so far"),
        (takes * players + 1 - upcard if taken else 1, "the cards that were taken"),
        (1 + knocked, "a knock"),
    )


def _stock_left(state: Record, turn: int, pile: int, taken: int, knocked: bool, drawn: bool) -> int:
    """Between turns every card that has left the stock has made the pile one card higher."""
    dealt, upcard = int(state["seen"]["stock_dealt"]), int(state["upcard"])
    listed = pile.bit_count() - upcard
    if listed >= dealt:
        raise InputError(
            f"With {pile.bit_count()} cards in the pile the stock is empty and the round is over."
        )
    draws = turn - 1 - knocked
    likely = draws - max(taken.bit_count(), draws // TURNS_PER_TAKE)
    # A list that is nearly long enough is taken to be complete.
    complete = listed > 0 and 3 * listed >= 2 * (draws - taken.bit_count())
    return max(dealt - (listed if complete else max(listed, likely)), 1) - drawn


def read_position(position: Mapping[str, Any], state: Record) -> None:
    """Set up a freshly dealt state, with the position's player to act.

    The other hands are stand-ins until `imagine` replaces them. Discards that the position leaves
    out are in no hand, nor in the pile or the stock.
    """
    given = given_parts(position, KEYS)
    hand, top, under, taken = read_cards(given, CARD_KEYS)
    check_hand(int(state["hand_size"]), hand, top, taken)
    seen, pile = state["seen"], top | under
    players, size = int(seen["players"]), int(state["hand_size"])
    knocked = bool(KNOCKED.read(given.get("knocked", False)))
    if knocked and not seen["knocking"]:
        raise InputError("Nobody can have knocked: the house rules have knocking off.")
    if knocked and not seen["last_turn"]:
        raise InputError("The round is over: the house rules give no last turn after a knock.")
    earliest, reason = _earliest_turn(state, pile, taken, knocked)
    turn = int(str(TURN.read(given.get("turn", earliest))))
    if turn < earliest:
        raise InputError(
            f"Table turn {turn} is too early for {reason}: it must be {earliest} or later."
        )
    drawn = hand.bit_count() > size
    stock_left = _stock_left(state, turn, pile, taken, knocked, drawn)

    seat = (turn - 1) % players
    previous, following = (seat - 1) % players, (seat + 1) % players
    state["first_seat"], state["seat"] = 0, seat
    state["knock_turn"] = turn - 1 if knocked else 0
    seen["knocker"] = previous if knocked else NOBODY
    seen["table_turn"], seen["has_drawn"], seen["stock_left"] = turn, drawn, stock_left
    seen["pile"], seen["top"], seen["upcard"] = pile, top, 0
    seen["taken"][:] = seen["discarded"][:] = 0
    seen["taken"][following] = taken
    # Who discarded what is not asked, so the pile is shared out backwards from its top.
    backwards = cycle((previous - knocked - step) % players for step in range(players))
    if turn > 1 + knocked:
        for card in members(top) + sorted(members(under), key=lambda card: card % 16):
            seen["discarded"][next(backwards)] |= 1 << card

    high_aces = int(seen["high_aces"])
    rest = members(ALL_CARDS & ~(hand | pile | taken))
    for other in range(players):
        held = hand if other == seat else int(seen["taken"][other])
        while held.bit_count() < size:
            held |= 1 << rest.pop()
        state["hands"][other] = held
        state["deadwood"][other] = state["dealt_deadwood"][other] = deadwood(held, high_aces)
        state["own_turns"][other] = len(range(other + 1, turn, players))
    state["stock"][: len(rest)] = rest
