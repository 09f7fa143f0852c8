"""A position as a player at a real table would type it, set up as a state."""

from collections.abc import Mapping
from typing import Any

from knocklab.games.ninecard.rules import game_over
from knocklab.games.rummy.positions import (
    MOST_TOTAL,
    given_parts,
    read_cards,
    read_totals,
    read_turn,
    set_up,
)
from knocklab.kit import NOBODY, InputError, Integer, Record, Switch

KNOCKED = Switch(name="knocked", default=False, help="Somebody has knocked.")


def read_position(position: Mapping[str, Any], state: Record) -> None:
    given, seen = given_parts(position, KNOCKED.name, "since_knock"), state["seen"]
    players, size, upcard = int(seen["players"]), int(state["hand_size"]), int(state["upcard"])
    typed, knocked = read_cards(given, size), bool(KNOCKED.read(given.get("knocked", False)))
    if knocked and not seen["knocking"]:
        raise InputError("Nobody can have knocked: the house rules have knocking off.")
    if knocked and not seen["last_turn"]:
        raise InputError("The round is over: the house rules give no last turn after a knock.")
    later = Integer(name="since_knock", default=0, low=0, high=(players - 2) * knocked, help="")
    since = int(str(later.read(given.get(later.name, 0))))
    knocker = players - 1 - since if knocked else NOBODY
    read_totals(given, seen, -MOST_TOTAL, MOST_TOTAL)
    if game_over(state):
        raise InputError(f"With those scores the game to {seen['target']} is over.")

    # The next player last moved players - 1 turns ago. Without an upcard turn 1 offers no pile.
    takes = typed.taken.bit_count() + (knocker == 1)
    moves = typed.discarded.bit_count() + (knocker == players - 1)  # of the previous player
    thrown = (typed.pile | typed.taken | typed.discarded).bit_count() - upcard
    turn = read_turn(
        given,
        state,
        ((2 + since) * knocked, "that knock"),
        (1 + thrown + knocked, "the cards discarded so far"),
        (takes * players + 1 - upcard if typed.taken else 1, "the cards that were taken"),
        (moves * players + 2 - players, "that player's discards"),
    )
    drawn = typed.hand.bit_count() > size
    if turn > 1 and knocker != players - 1:
        typed = typed._replace(discarded=typed.discarded | typed.top)
    set_up(state, typed, size, int(not drawn))
    seen["has_drawn"], seen["knocker"] = drawn, knocker
