"""A position as a player at a real table would type it, set up as a state."""

from collections.abc import Mapping
from typing import Any

from knocklab.games.gin.rules import DEAD_STOCK, limit_under, pick_up
from knocklab.games.rummy.positions import (
    ME,
    cards_under,
    given_parts,
    read_cards,
    read_totals,
    read_turn,
    set_up,
)
from knocklab.kit import SUIT_BITS, InputError, Record

NO_CARD = SUIT_BITS - 1  # as a past turn's discard


def _one_card(given: Mapping[str, Any], key: str) -> int:
    if (cards := cards_under(given, key)).bit_count() > 1:
        raise InputError(f"`{key}` takes one card.")
    return cards


def read_position(position: Mapping[str, Any], state: Record) -> None:
    given, view, rules = given_parts(position, "took", "upcard"), state["seen"], state["rules"]
    typed = read_cards(given, size := int(rules["hand_size"]))
    took, upcard = _one_card(given, "took"), _one_card(given, "upcard")
    drawn = typed.hand.bit_count() > size
    if took and not (drawn and took & typed.hand):
        raise InputError(
            "`took` is the card just taken from the pile, so it must be in `hand`, and `hand` must "
            f"have {size + 1} cards."
        )
    read_totals(given, view, 0, int(view["target"]) - 1)
    if not upcard & (typed.hand | typed.taken):  # what is taken from the pile stays in sight
        typed = typed._replace(seen=typed.seen | upcard)

    last = took or typed.top
    turn = read_turn(
        given,
        state,
        (1 + ("turn" not in given), "a round"),
        ((typed.pile | typed.taken | typed.discarded | took).bit_count(), "that pile"),
        (2 * typed.taken.bit_count(), "the cards that were taken"),
        (2 * typed.discarded.bit_count(), "the opponent's discards"),
    )
    if not (last or drawn or turn == 1):  # at turn 1, both may have passed the upcard
        raise InputError("Before a draw the pile has a card to take. Give it as `top`.")
    upcard = upcard or (typed.pile | took) * (turn == 1)
    if rules["oklahoma"] and not upcard:
        raise InputError("Under Oklahoma the deal's upcard sets the limit. Give it as `upcard`.")

    typed = typed._replace(discarded=typed.discarded | last * (turn > 1))
    set_up(state, typed, size, DEAD_STOCK + (not drawn or bool(took)))
    view["turns"]["discard"][: turn - 1] = (last or 1 << NO_CARD).bit_length() - 1
    view["upcard"], view["limit"] = upcard, limit_under(rules, upcard)
    view["offering"], view["barred"], view["taken"][ME] = turn == 1 and bool(last), took, took
    if drawn:
        view["top"] = 0
        pick_up(state, took or typed.hand & -typed.hand)
