"""Reads the cards of a typed rummy position."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from knocklab.games.rummy.melds import DECK
from knocklab.model.errors import InputError, quoted, unknown


def given_parts(position: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    """Without those that were left blank."""
    for key in position:
        if key not in keys:
            raise unknown("part of a position", key, keys)
    return {key: text for key, text in position.items() if text is not None and str(text).strip()}


def read_cards(given: Mapping[str, Any], keys: tuple[str, ...]) -> list[int]:
    cards = {}
    for key in keys:
        texts = given.get(key, "")
        if not isinstance(texts, str | list | tuple):
            raise InputError(f"`{key}` takes cards like AS 2S TH, not {quoted(texts)}.")
        cards[key] = DECK.cards(texts)
    for one, other in combinations(keys, 2):
        if twice := DECK.names(cards[one] & cards[other]):
            raise InputError(
                f"{twice[0]} is in both `{one}` and `{other}`. Remove it from one of them."
            )
    return list(cards.values())


def check_hand(size: int, hand: int, top: int, taken: int) -> None:
    if hand.bit_count() not in (size, size + 1):
        raise InputError(
            f"`hand` needs {size} cards, or {size + 1} when a discard is due, "
            f"not {hand.bit_count()}."
        )
    if top.bit_count() > 1:
        raise InputError("`top` takes one card. Put the pile's other cards under `seen`.")
    if taken.bit_count() > size:
        raise InputError(f"`taken` has {taken.bit_count()} cards, but a hand holds {size}.")
